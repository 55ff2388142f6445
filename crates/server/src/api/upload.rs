//! Taking in a dropped file.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use akin3d_formats::{Error, ModelFile};
use akin3d_library::{ReadError, ReadModel};
use axum::Json;
use axum::body::Body;
use axum::extract::{Query, Request};
use axum::http::{StatusCode, header};
use http_body_util::BodyExt;
use serde::Deserialize;
use tokio::time::timeout;
use utoipa::IntoParams;

use super::model::Model;
use super::schemas::{Binary, Failures};
use crate::problem::{Answer, Problem};
use crate::state::{App, Queue};
use crate::uploads::{MAX_BYTES, MAX_TRIANGLES};

/// A sender that stalls must not keep others out for ever.
const PATIENCE: Duration = Duration::from_secs(600);
const SEVERAL_MODELS: &str = "the archive holds several models; unpack it, and drop one of them";

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Named {
    /// The file's name, whose extension gives the format.
    #[param(example = "bracket.stl")]
    name: String,
}

/// Send a file to search with
///
/// It may be a model, an archive of one model, or a point cloud.
/// It is kept in memory until later uploads displace it, and its id works wherever a model's does.
/// It may have 256 MiB and ten million triangles, and two may be arriving at once.
#[utoipa::path(post, path = "/api/uploads", params(Named),
    request_body(content = Binary, content_type = "application/octet-stream"),
    responses((status = 200, description = "The model in it", body = Model), Failures))]
pub async fn upload(
    app: App,
    Query(Named { name }): Query<Named>,
    request: Request,
) -> Answer<Json<Model>> {
    let permit = app.uploads.admit()?;
    let bytes = receive(request).await?;
    app.run(Queue::Meshes, move |shared| {
        let _permit = permit;
        // In a folder of its own, it is not taken for the library's model of that name.
        let path = Path::new("(dropped)").join(Path::new(&name).file_name().unwrap_or_default());
        let read =
            ModelFile::in_memory(&path, bytes).map_err(Into::into).and_then(ReadModel::of_example);
        let model = read.map_err(|cause| {
            let cause = match cause {
                ReadError::Format(Error::SeveralModels(_)) => SEVERAL_MODELS.into(),
                cause => cause.to_string(),
            };
            Problem::new(StatusCode::UNPROCESSABLE_ENTITY, format!("{name}: {cause}"))
        })?;
        if model.scene.triangle_count() > MAX_TRIANGLES {
            return Err(too_large(format!("{} million triangles", MAX_TRIANGLES / 1_000_000)));
        }
        let shown = Model::from(&model);
        shared.uploads.keep(Arc::new(model));
        Ok(Json(shown))
    })
    .await
}

/// The whole of a file that is sent, within the limits.
pub async fn receive(request: Request) -> Answer<Vec<u8>> {
    let announced = request.headers().get(header::CONTENT_LENGTH);
    let announced = announced.and_then(|length| length.to_str().ok()?.parse().ok());
    timeout(PATIENCE, read_to_end(request.into_body(), announced.unwrap_or(0))).await.map_err(
        |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the file took too long to arrive"),
    )?
}

async fn read_to_end(mut body: Body, announced: usize) -> Answer<Vec<u8>> {
    let mut bytes = Vec::new();
    while announced.max(bytes.len()) <= MAX_BYTES {
        let Some(frame) = body.frame().await else { return Ok(bytes) };
        let frame =
            frame.map_err(|cause| Problem::bad_request(format!("it broke off: {cause}")))?;
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
    }
    Err(too_large(format!("{} MiB", MAX_BYTES >> 20)))
}

fn too_large(limit: String) -> Problem {
    let advice = format!("a dropped file may have {limit}; use \"akin3d search FILE\" for more");
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, advice)
}
