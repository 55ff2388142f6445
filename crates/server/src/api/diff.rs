//! What changed between two folders of the library.

use akin3d_library::{Diff, DiffOptions, ModelPath};
use axum::Json;
use axum::extract::Query;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::download::{Download, FileKind};
use super::model::Model;
use super::parameters::Leniency;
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

/// What changed between two folders.
#[derive(Serialize, ToSchema)]
pub struct FolderDiff {
    #[serde(flatten)]
    diff: Diff,
    /// The models at its paths.
    models: Vec<Model>,
}

/// Pair the models of two folders by their geometry, and list what changed
#[utoipa::path(get, path = "/api/diff", params(Folders, Leniency, Download), responses(
    (status = 200, description = "The pairs, and the models that have no partner",
        content((FolderDiff = "application/json"), (String = "text/csv"), (String = "text/html"))),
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
        if let Some(file) = file.of(&shared.library, "diff", &found) {
            return file;
        }
        let paired = found.pairs.iter().flat_map(|pair| [&pair.old, &pair.new]);
        let models = shared.library.summaries(paired.chain(&found.added).chain(&found.removed))?;
        let models = models.into_iter().map(Model::from).collect();
        Ok(Json(FolderDiff { diff: found, models }).into_response())
    })
    .await
}
