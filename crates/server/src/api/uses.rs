//! Where a part is used.

use akin3d_library::{Skipped, Verdict};
use axum::Json;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::download::Download;
use super::id::One;
use super::model::{Model, Models};
use super::parameters::Paging;
use super::schemas::Failures;
use crate::problem::Answer;
use crate::state::{App, Queue};

/// The files that hold a part.
#[derive(Serialize, ToSchema)]
pub struct Uses {
    total: usize,
    /// Closest verdicts first, and then the highest counts.
    uses: Vec<Usage>,
    /// Models that could not be looked into.
    skipped: Vec<Skipped>,
}

/// The places in one file that match a part with one verdict.
#[derive(Serialize, ToSchema)]
pub struct Usage {
    model: Model,
    verdict: Verdict,
    count: usize,
}

/// Find the plates and assemblies that hold a part
///
/// The first call splits every model of the library, and shows its progress in the status.
#[utoipa::path(get, path = "/api/models/{id}/uses", params(One, Paging, Download),
    responses((status = 200, description = "A page of files",
        content((Uses = "application/json"), (String = "text/csv"), (String = "text/html"))), Failures))]
pub async fn where_used(
    app: App,
    Path(One { id }): Path<One>,
    Query(paging): Query<Paging>,
    Query(file): Query<Download>,
) -> Answer<Response> {
    app.run_observed(Queue::Surveys, move |shared, observer| {
        let found = shared.library.where_model_is_used(id.read(shared)?, observer)?;
        if let Some(file) = file.of(&shared.library, "uses", &found) {
            return file;
        }
        let page = paging.of(&found.results)?;
        let models = Models::at(shared, page.iter().map(|usage| &usage.path))?;
        let uses = page.iter().filter_map(|it| {
            Some(Usage { model: models.get(&it.path)?, verdict: it.verdict, count: it.count })
        });
        let (total, skipped) = (found.results.len(), found.skipped);
        Ok(Json(Uses { total, uses: uses.collect(), skipped }).into_response())
    })
    .await
}
