//! Labelling, with suggested classes.

use akin3d_library::{Error, Query, RankOptions, Votes};
use axum::Json;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::id::{Id, One};
use super::model::Model;
use super::parameters::at_most;
use super::schemas::Failures;
use crate::problem::Answer;
use crate::state::{App, Queue};

/// More than a classification's three, so that a second and a third class can come up.
const VOTERS: usize = 5;

/// A class and its size.
#[derive(Serialize, ToSchema)]
pub struct Class {
    name: String,
    /// How many distinct shapes it has.
    shapes: u64,
}

/// A model's class.
#[derive(Deserialize, ToSchema)]
pub struct Label {
    #[schema(min_length = 1, max_length = 255, example = "bracket")]
    class: String,
}

/// List the classes
#[utoipa::path(get, path = "/api/classes",
    responses((status = 200, description = "By name", body = Vec<Class>), Failures))]
pub async fn classes(app: App) -> Answer<Json<Vec<Class>>> {
    app.run(Queue::Records, |shared| {
        let counts = shared.library.labels()?.classes.into_iter();
        Ok(Json(counts.map(|it| Class { name: it.class, shapes: it.shapes }).collect()))
    })
    .await
}

/// Suggest classes for a model
#[utoipa::path(get, path = "/api/models/{id}/suggestions", params(One), responses(
    (status = 200, description = "The likeliest first; none while no other model has a label",
        body = Vec<Votes>),
    Failures))]
pub async fn suggestions(app: App, Path(One { id }): Path<One>) -> Answer<Json<Vec<Votes>>> {
    app.run(Id::queue([&id]), move |shared| {
        let ranking = RankOptions { k: VOTERS, ..RankOptions::default() };
        match shared.library.classify(&Query { ranking, ..Query::like(id.target(shared)?) }) {
            Err(Error::NoLabels) => Ok(Json(Vec::new())),
            outcome => Ok(Json(outcome?.classes)),
        }
    })
    .await
}

/// Put a model and its copies in a class
#[utoipa::path(put, path = "/api/models/{id}/label", params(One), request_body = Label,
    responses((status = 200, description = "The model", body = Model), Failures))]
pub async fn set_label(
    app: App,
    Path(One { id }): Path<One>,
    Json(Label { class }): Json<Label>,
) -> Answer<Json<Model>> {
    at_most("the length of a class", class.chars().count() as u32, 255)?;
    relabel(app, id, Some(class)).await
}

/// Take the label of a model and its copies away
#[utoipa::path(delete, path = "/api/models/{id}/label", params(One),
    responses((status = 200, description = "The model", body = Model), Failures))]
pub async fn remove_label(app: App, Path(One { id }): Path<One>) -> Answer<Json<Model>> {
    relabel(app, id, None).await
}

async fn relabel(app: App, id: Id, class: Option<String>) -> Answer<Json<Model>> {
    app.run(Queue::Records, move |shared| {
        Ok(Json(shared.library.set_label(id.member()?, class.as_deref())?.into()))
    })
    .await
}
