//! How requests name a model, and how responses show one.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use akin3d_formats::Format;
use akin3d_library::{
    Content, Found, ModelId, ModelPath, Orientation, ReadModel, Summary, THUMBNAIL_VERSION, Target,
    Verdict,
};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::schemas::{Axis, Failures};
use crate::problem::{Answer, Problem};
use crate::state::{App, Queue, Shared};
use crate::uploads::key_of;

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

fn in_millimetres(model: &ReadModel) -> Mesh {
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

/// A model of the library, or a dropped file.
#[derive(Clone, Serialize, ToSchema)]
pub struct Model {
    /// It follows the model's file through renames, moves and saves. A dropped file's starts with `upload-`.
    pub id: String,
    /// The last part of its path.
    name: String,
    /// Absent for a dropped file. A byte that is not UTF-8 is written `\xNN`.
    path: Option<String>,
    /// Equal for byte copies, and new whenever the file changes.
    content: String,
    /// Empty for an imported row.
    format: String,
    /// Its length, uncompressed and without side files.
    bytes: u64,
    /// How many triangles it has, every instance counted.
    triangles: u64,
    /// The sides of its box along the file's x, y and z, in millimetres.
    extents: [f64; 3],
    /// Whether its format states a unit. If not, its numbers are taken as millimetres.
    has_unit: bool,
    /// The way up that the user has chosen.
    chosen_up: Option<Axis>,
    /// In a folded list, how many copies and re-exports it stands for, itself included.
    copies: u32,
    /// Whether some of its faces could not be meshed.
    partial: bool,
    /// Its label.
    class: Option<String>,
    /// The address of its picture; absent for an imported row, which has no geometry.
    thumbnail: Option<String>,
}

/// A model with its date, which takes a look at the disk.
#[derive(Serialize, ToSchema)]
pub struct DatedModel {
    #[serde(flatten)]
    model: Model,
    /// When its file or archive was last written, in seconds since 1970; absent if it is out of reach.
    modified: Option<u64>,
}

impl From<Summary> for DatedModel {
    fn from(summary: Summary) -> Self {
        Self { modified: summary.modified().map(unix_time), model: summary.into() }
    }
}

pub fn unix_time(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}

impl Model {
    pub fn standing_for(self, copies: u32) -> Self {
        Self { copies, ..self }
    }
}

/// What makes the address of a thumbnail change with the picture.
pub fn version_of(content: Content, orientation: Orientation) -> String {
    format!("{}-{THUMBNAIL_VERSION}{}", content.hex(8), orientation.suffix())
}

pub fn name_of(path: &ModelPath) -> String {
    let name = path.file_name().map_or(&**path, std::path::Path::new);
    ModelPath::from(name).to_string()
}

fn thumbnail(id: &str, content: Content, orientation: Orientation) -> String {
    format!("/api/models/{id}/thumbnail?version={}", version_of(content, orientation))
}

impl From<Summary> for Model {
    fn from(Summary { model, content, measures, orientation, class }: Summary) -> Self {
        let id = Id::Member(model.id).to_string();
        Self {
            name: name_of(&model.path),
            path: Some(model.path.to_string()),
            thumbnail: model.has_geometry().then(|| thumbnail(&id, content, orientation)),
            content: content.hex(8),
            has_unit: Format::ALL.iter().any(|it| it.name() == model.format && it.declares_unit()),
            chosen_up: orientation.chosen.map(Axis::from),
            copies: 1,
            format: model.format,
            bytes: model.bytes,
            triangles: measures.triangles,
            extents: measures.extents,
            partial: measures.partial,
            class,
            id,
        }
    }
}

impl From<&ReadModel> for Model {
    fn from(upload: &ReadModel) -> Self {
        let id = Id::Upload(key_of(upload)).to_string();
        Self {
            name: name_of(&upload.path),
            path: None,
            content: upload.content.hex(8),
            has_unit: upload.format.declares_unit(),
            chosen_up: None,
            copies: 1,
            format: if upload.points.is_some() { "points" } else { upload.format.name() }.into(),
            bytes: upload.bytes,
            triangles: upload.scene.triangle_count(),
            extents: in_millimetres(upload).extents().as_dvec3().into(),
            partial: upload.scene.partial,
            class: None,
            thumbnail: Some(thumbnail(&id, upload.content, Orientation::default())),
            id,
        }
    }
}

/// The models at the paths that a library call gave. A scan may since have removed some.
pub struct Models(HashMap<ModelPath, Model>);

impl Models {
    pub fn at<'a>(shared: &Shared, paths: impl IntoIterator<Item = &'a ModelPath>) -> Answer<Self> {
        let found = shared.library.summaries(paths)?.into_iter();
        Ok(Self(found.map(|summary| (summary.model.path.clone(), summary.into())).collect()))
    }

    pub fn get(&self, path: &ModelPath) -> Option<Model> {
        self.0.get(path).cloned()
    }
}

/// Show one model
#[utoipa::path(get, path = "/api/models/{id}", params(One),
    responses((status = 200, description = "The model", body = DatedModel), Failures))]
pub async fn get_model(app: App, Path(One { id }): Path<One>) -> Answer<Json<DatedModel>> {
    app.run(Id::queue([&id]), move |shared| {
        Ok(Json(match id {
            Id::Member(id) => shared.library.summary(id)?.into(),
            Id::Upload(key) => {
                DatedModel { model: Model::from(&*shared.uploads.get(&key)?), modified: None }
            }
        }))
    })
    .await
}
