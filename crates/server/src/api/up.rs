//! The user's choice of which way is up.

use akin3d_library::Up;
use axum::Json;
use axum::extract::Path;
use serde::Deserialize;
use utoipa::ToSchema;

use super::id::{Id, One};
use super::model::Model;
use super::schemas::{Axis, Failures};
use crate::problem::Answer;
use crate::state::{App, Queue};

/// Which way is up.
#[derive(Deserialize, ToSchema)]
pub struct UpChoice {
    up: Axis,
}

/// Set which way up a model and its copies are shown
#[utoipa::path(put, path = "/api/models/{id}/up", params(One), request_body = UpChoice,
    responses((status = 200, description = "The model", body = Model), Failures))]
pub async fn set_up(
    app: App,
    Path(One { id }): Path<One>,
    Json(UpChoice { up }): Json<UpChoice>,
) -> Answer<Json<Model>> {
    choose(app, id, Some(Up::ALL[up as usize])).await
}

/// Take back the choice of which way is up
#[utoipa::path(delete, path = "/api/models/{id}/up", params(One),
    responses((status = 200, description = "The model", body = Model), Failures))]
pub async fn reset_up(app: App, Path(One { id }): Path<One>) -> Answer<Json<Model>> {
    choose(app, id, None).await
}

async fn choose(app: App, id: Id, up: Option<Up>) -> Answer<Json<Model>> {
    app.run(Queue::Records, move |shared| Ok(Json(shared.library.set_up(id.member()?, up)?.into())))
        .await
}
