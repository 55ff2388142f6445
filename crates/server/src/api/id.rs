//! How a request names a model, and what that name leads to.

use std::fmt;
use std::sync::Arc;

use akin3d_library::{Found, ModelId, ModelPath, Orientation, ReadModel, Target, Verdict};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::problem::{Answer, Problem};
use crate::state::{Queue, Shared};

const UPLOAD_PREFIX: &str = "upload-";

/// A model of the library, or a dropped file. No request can name one by its path.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub enum Id {
    Member(ModelId),
    Upload(String),
}

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let upload = text.strip_prefix(UPLOAD_PREFIX).map(|key| Self::Upload(key.into()));
        let member = || text.parse().ok().map(|number| Self::Member(ModelId(number)));
        upload.or_else(member).ok_or_else(|| format!("\"{text}\" is not the id of a model"))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Member(ModelId(number)) => number.fmt(out),
            Self::Upload(key) => write!(out, "{UPLOAD_PREFIX}{key}"),
        }
    }
}

impl Id {
    pub fn member(&self) -> Answer<ModelId> {
        match self {
            Self::Member(id) => Ok(*id),
            Self::Upload(_) => Err(Problem::bad_request("a dropped file is not in the library")),
        }
    }

    pub fn path(&self, shared: &Shared) -> Answer<ModelPath> {
        Ok(shared.library.summary(self.member()?)?.model.path)
    }

    pub fn read(&self, shared: &Shared) -> Answer<ReadModel> {
        match self {
            Self::Member(id) => Ok(shared.library.read_member(*id)?),
            Self::Upload(key) => shared.uploads.get(key).map(Arc::unwrap_or_clone),
        }
    }

    pub fn orientation(&self, shared: &Shared) -> Answer<Orientation> {
        match self {
            Self::Member(id) => Ok(shared.library.summary(*id)?.orientation),
            Self::Upload(_) => Ok(Orientation::default()),
        }
    }

    pub fn target(&self, shared: &Shared) -> Answer<Target> {
        match self {
            Self::Member(id) => Ok(Target::Model(*id)),
            Self::Upload(key) => {
                let upload = shared.uploads.get(key)?;
                Ok(upload
                    .points
                    .clone()
                    .map_or_else(|| Target::Mesh(in_millimetres(&upload)), Target::Points))
            }
        }
    }

    /// A search sees only a dropped file's mesh, so this tells it which results have its very bytes.
    pub fn recognise_copies(&self, shared: &Shared, results: &mut [Found]) {
        let Self::Upload(key) = self else { return };
        let Ok(upload) = shared.uploads.get(key) else { return };
        results.sort_by_key(|found| found.summary.content != upload.content);
        for Found { score, .. } in
            results.iter_mut().take_while(|it| it.summary.content == upload.content)
        {
            (score.verdict, score.shared) = (Some(Verdict::Identical), Some([1.0; 2]));
            (score.distance, score.similarity, score.mirrored) = (0.0, 1.0, false);
        }
    }

    /// Where work on the vectors or measures of these waits: a dropped file has only its mesh.
    pub fn queue<'a>(ids: impl IntoIterator<Item = &'a Self>) -> Queue {
        let has_upload = ids.into_iter().any(|id| matches!(id, Self::Upload(_)));
        if has_upload { Queue::Meshes } else { Queue::Records }
    }
}

pub fn in_millimetres(model: &ReadModel) -> Mesh {
    let scale = DVec3::splat(model.scene.unit.in_millimetres());
    model.scene.to_mesh().transformed(DAffine3::from_scale(scale))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct One {
    /// A model's id.
    #[param(value_type = String, pattern = "^([0-9]+|upload-[0-9a-f]+)$", example = "1")]
    pub id: Id,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Two {
    /// The first model's id.
    #[param(value_type = String, pattern = "^([0-9]+|upload-[0-9a-f]+)$", example = "1")]
    pub a: Id,
    /// The second model's id.
    #[param(value_type = String, pattern = "^([0-9]+|upload-[0-9a-f]+)$", example = "2")]
    pub b: Id,
}
