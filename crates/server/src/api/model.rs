//! How responses show a model.

use std::collections::HashMap;
use std::time::SystemTime;

use akin3d_formats::Format;
use akin3d_library::{Content, ModelPath, Orientation, ReadModel, Summary, THUMBNAIL_VERSION};
use axum::Json;
use axum::extract::Path;
use serde::Serialize;
use utoipa::ToSchema;

use super::id::{Id, One, in_millimetres};
use super::schemas::{Axis, Failures};
use crate::problem::Answer;
use crate::state::{App, Shared};
use crate::uploads::key_of;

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
