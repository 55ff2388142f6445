//! Pictures and meshes of models, alone and one over another.

use akin3d_library::{
    CompareOptions, Comparison, DisplayMesh, DisplayOverlay, Summary, Up, compare_and_draw,
    compare_models, thumbnail_of,
};
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;

use super::model::{Id, One, Two, version_of};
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
                Ok((version_of(model.content, Up::Z), thumbnail_of(&model.scene.to_mesh())))
            };
            app.run(Queue::Thumbnails, draw).await?
        }
        Id::Member(id) => {
            let look = move |shared: &Shared| -> Answer<(Option<Vec<u8>>, Summary)> {
                let model = shared.library.summary(id)?;
                Ok((shared.library.kept_thumbnail(&model), model))
            };
            let (kept, model) = app.run(Queue::Records, look).await?;
            let current = version_of(model.content, model.up);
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

fn encoded(DisplayMesh { vertices, triangles, deviations }: &DisplayMesh) -> Vec<u8> {
    let counts = [vertices.len(), triangles.len(), deviations.len()].map(|count| count as u32);
    let words = (counts.into_iter())
        .chain(vertices.as_flattened().iter().map(|number| number.to_bits()))
        .chain(triangles.as_flattened().iter().copied())
        .chain(deviations.iter().map(|number| number.to_bits()));
    words.map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

/// Get a model's surface, reduced for display
///
/// All numbers are little-endian. Three u32 count the vertices, triangles and deviations. Then come
/// three f32 a vertex, in millimetres from the middle of the model; three u32 a triangle, which is
/// a line where the last two are equal; and one f32 a deviation, of which there are none here.
/// A model that has the descriptor `vision` is turned so that z is up.
#[utoipa::path(get, path = "/api/models/{id}/mesh", params(One), responses(
    (status = 200, description = "At most 250,000 triangles", body = Binary,
        content_type = "application/octet-stream"),
    Failures))]
pub async fn mesh(app: App, Path(One { id }): Path<One>) -> Answer<Vec<u8>> {
    app.run(Queue::Meshes, move |shared| {
        Ok(encoded(&DisplayMesh::of(id.read(shared)?, id.up(shared)?)))
    })
    .await
}

/// Get two surfaces, the first moved onto the second
///
/// Two meshes follow each other, each laid out like a model's. A deviation is a vertex's distance
/// from the other surface, as a share of the diameter.
#[utoipa::path(get, path = "/api/compare/{a}/{b}/overlay", params(Two), responses(
    (status = 200, description = "Both meshes", body = Binary,
        content_type = "application/octet-stream"),
    Failures))]
pub async fn overlay(app: App, Path(Two { a, b }): Path<Two>) -> Answer<Vec<u8>> {
    app.run(Queue::Meshes, move |shared| {
        let both = DisplayOverlay::of(a.read(shared)?, b.read(shared)?)?;
        Ok(both.meshes.each_ref().map(encoded).concat())
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Leniency {
    /// Overlook differences of up to this many millimetres.
    #[param(minimum = 0)]
    tolerance: Option<f64>,
    /// Also recognise a remeshed or slightly edited copy at another size.
    any_scale: Option<bool>,
}

impl From<Leniency> for CompareOptions {
    fn from(Leniency { tolerance, any_scale }: Leniency) -> Self {
        Self { tolerance, any_scale: any_scale.unwrap_or(false) }
    }
}

/// Compare two models
#[utoipa::path(get, path = "/api/compare/{a}/{b}", params(Two, Leniency),
    responses((status = 200, description = "The verdict and the changes", body = Comparison), Failures))]
pub async fn compare(
    app: App,
    Path(Two { a, b }): Path<Two>,
    Query(leniency): Query<Leniency>,
) -> Answer<Json<Comparison>> {
    app.run(Queue::Meshes, move |shared| {
        Ok(Json(compare_models(a.read(shared)?, b.read(shared)?, leniency.into())?))
    })
    .await
}

/// Draw two models side by side, with added material in blue and removed material in orange
#[utoipa::path(get, path = "/api/compare/{a}/{b}/picture", params(Two, Leniency), responses(
    (status = 200, description = "The picture", body = Binary, content_type = "image/png"), Failures))]
pub async fn picture(
    app: App,
    Path(Two { a, b }): Path<Two>,
    Query(leniency): Query<Leniency>,
) -> Answer<Response> {
    app.run(Queue::Meshes, move |shared| {
        let (_, png) = compare_and_draw(a.read(shared)?, b.read(shared)?, leniency.into())?;
        Ok(([(header::CONTENT_TYPE, "image/png")], png).into_response())
    })
    .await
}
