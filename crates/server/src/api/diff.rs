//! What changed between two folders of the library.

use akin3d_library::{Diff, DiffOptions, ModelPath};
use axum::Json;
use axum::extract::Query;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;

use super::download::{Download, FileKind};
use super::geometry::Leniency;
use super::schemas::Failures;
use crate::problem::Answer;
use crate::state::{App, Queue};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Folders {
    /// The older folder or archive. Only what the library holds of it is looked at.
    #[param(value_type = String)]
    old: ModelPath,
    /// The newer one.
    #[param(value_type = String)]
    new: ModelPath,
}

/// Pair the models of two folders by their geometry, and list what changed
#[utoipa::path(get, path = "/api/diff", params(Folders, Leniency, Download), responses(
    (status = 200, description = "The pairs, and the models that have no partner",
        content((Diff = "application/json"), (String = "text/csv"), (String = "text/html"))),
    Failures))]
pub async fn diff(
    app: App,
    Query(Folders { old, new }): Query<Folders>,
    Query(leniency): Query<Leniency>,
    Query(file): Query<Download>,
) -> Answer<Response> {
    let options =
        DiffOptions { comparing: leniency.into(), pictures: file.download == Some(FileKind::Html) };
    app.run_observed(Queue::Surveys, move |shared, observer| {
        let found = shared.library.diff(&old, &new, options, observer)?;
        file.of("diff", &found).unwrap_or_else(|| Ok(Json(found).into_response()))
    })
    .await
}
