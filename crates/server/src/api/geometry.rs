//! Pictures and meshes of models, alone and one over another.

use std::sync::Arc;

use akin3d_library::{
    Comparison, DisplayMesh, DisplayOverlay, Observer, Orientation, Progress, ReadModel, Summary,
    compare_and_draw, compare_models, thumbnail_of,
};
use akin3d_mesh::Unit;
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::id::{Id, One, Two};
use super::model::version_of;
use super::parameters::Leniency;
use super::schemas::{Binary, Failures};
use crate::page::FOR_EVER;
use crate::problem::Answer;
use crate::state::{App, Queue, Shared};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Version {
    /// As in the model's `thumbnail`. With it, the picture may be cached for ever.
    version: Option<String>,
}

/// Draw a model
#[utoipa::path(get, path = "/api/models/{id}/thumbnail", params(One, Version), responses(
    (status = 200, description = "A square picture on a transparent ground", body = Binary,
        content_type = "image/png"),
    Failures))]
pub async fn thumbnail(
    app: App,
    Path(One { id }): Path<One>,
    Query(Version { version }): Query<Version>,
) -> Answer<Response> {
    let (current, png) = match id {
        Id::Upload(key) => {
            let model = app.uploads.get(&key)?;
            let draw = move |_: &Shared| {
                let (model, unknown) = (Arc::unwrap_or_clone(model), Orientation::default());
                Ok((version_of(model.content, unknown), thumbnail_of(&model.into_upright(unknown))))
            };
            app.run(Queue::Thumbnails, draw).await?
        }
        Id::Member(id) => {
            let look = move |shared: &Shared| -> Answer<(Option<Vec<u8>>, Summary)> {
                let model = shared.library.summary(id)?;
                Ok((shared.library.kept_thumbnail(&model), model))
            };
            let (kept, model) = app.run(Queue::Records, look).await?;
            let current = version_of(model.content, model.orientation);
            let draw = move |it: &Shared| Ok(it.library.draw_thumbnail(&model)?);
            match kept {
                Some(png) => (current, png),
                None => (current, app.run(Queue::Thumbnails, draw).await?),
            }
        }
    };
    let lifetime = if version == Some(current) { FOR_EVER } else { "no-cache" };
    let headers = [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, lifetime)];
    Ok((headers, png).into_response())
}

fn encoded(DisplayMesh { vertices, triangles, depths }: &DisplayMesh) -> Vec<u8> {
    let counts = [vertices.len(), triangles.len(), depths.len()].map(|count| count as u32);
    let words = (counts.into_iter())
        .chain(vertices.as_flattened().iter().map(|number| number.to_bits()))
        .chain(triangles.as_flattened().iter().copied())
        .chain(depths.iter().map(|number| number.to_bits()));
    words.map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

/// Get a model's surface, reduced for display
///
/// All numbers are little-endian. Three u32 count the vertices, triangles and depths. Then come
/// three f32 a vertex, in millimetres from the middle of the model; three u32 a triangle, which is
/// a line where the last two are equal; and one f32 a depth, of which there are none here.
/// The model is turned so that z is up.
#[utoipa::path(get, path = "/api/models/{id}/mesh", params(One), responses(
    (status = 200, description = "At most 250,000 triangles", body = Binary,
        content_type = "application/octet-stream",
        headers(
            ("Model-Up" = String, description = "The file's axis that now points along z, such as `-y`"),
            ("Model-Unit" = f64, description = "The file's unit in millimetres, if it states one"))),
    Failures))]
pub async fn mesh(app: App, Path(One { id }): Path<One>) -> Answer<Response> {
    app.run(Queue::Meshes, move |shared| {
        let model = id.read(shared)?;
        let unit = match model.scene.unit {
            Unit::Millimetres(length) => Some(("model-unit", length.to_string())),
            Unit::Undeclared => None,
        };
        let (mesh, up) = DisplayMesh::of(model, id.orientation(shared)?);
        Ok(([("model-up", up.name())], AppendHeaders(unit), encoded(&mesh)).into_response())
    })
    .await
}

/// What follows the meshes of an overlay.
#[derive(Serialize, ToSchema)]
pub struct Alignment {
    comparison: Comparison,
    /// The centre of each change, in the coordinates of the meshes.
    places: Vec<[f64; 3]>,
}

/// Get two surfaces, the first moved onto the second, with their changes
///
/// Two meshes follow each other, each laid out like a model's, and then an `Alignment` in JSON. A
/// depth is how many millimetres of material were added at a vertex, or removed if it is below 0.
#[utoipa::path(get, path = "/api/compare/{a}/{b}/overlay", params(Two, Leniency), responses(
    (status = 200, description = "Both meshes", body = Binary,
        content_type = "application/octet-stream"),
    Failures))]
pub async fn overlay(
    app: App,
    Path(two): Path<Two>,
    Query(leniency): Query<Leniency>,
) -> Answer<Vec<u8>> {
    app.run_observed(Queue::Meshes, move |shared, observer| {
        let (models, known) = (read_both(&two, shared, observer)?, two.b.orientation(shared)?);
        let DisplayOverlay { comparison, places, meshes } =
            DisplayOverlay::of(models, known, leniency.into(), observer)?;
        let [a, b] = meshes.each_ref().map(encoded);
        let alignment = serde_json::to_vec(&Alignment { comparison, places });
        Ok([a, b, alignment.expect("its keys are all text")].concat())
    })
    .await
}

/// It fails if the client has left meanwhile, so that no comparison is begun for nobody.
fn read_both(Two { a, b }: &Two, shared: &Shared, observer: Observer) -> Answer<[ReadModel; 2]> {
    let (a, b) = rayon::join(|| a.read(shared), || b.read(shared));
    Progress { stage: "Comparing", done: 0, total: None }.report(observer)?;
    Ok([a?, b?])
}

/// Compare two models
#[utoipa::path(get, path = "/api/compare/{a}/{b}", params(Two, Leniency),
    responses((status = 200, description = "The verdict and the changes", body = Comparison), Failures))]
pub async fn compare(
    app: App,
    Path(two): Path<Two>,
    Query(leniency): Query<Leniency>,
) -> Answer<Json<Comparison>> {
    app.run_observed(Queue::Meshes, move |shared, observer| {
        let [a, b] = read_both(&two, shared, observer)?;
        Ok(Json(compare_models(a, b, leniency.into(), observer)?))
    })
    .await
}

/// Draw two models side by side, with added material in blue and removed material in orange
#[utoipa::path(get, path = "/api/compare/{a}/{b}/picture", params(Two, Leniency), responses(
    (status = 200, description = "The picture", body = Binary, content_type = "image/png"), Failures))]
pub async fn picture(
    app: App,
    Path(two): Path<Two>,
    Query(leniency): Query<Leniency>,
) -> Answer<Response> {
    app.run_observed(Queue::Meshes, move |shared, observer| {
        let [a, b] = read_both(&two, shared, observer)?;
        let (_, png) =
            compare_and_draw(a, b, two.b.orientation(shared)?, leniency.into(), observer)?;
        Ok(([(header::CONTENT_TYPE, "image/png")], png).into_response())
    })
    .await
}
