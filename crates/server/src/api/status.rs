//! What the library holds, what it could not take, and what is going on.

use akin3d_library::{self as library, Method, Progress, Skipped};
use axum::Json;
use axum::extract::Query;
use serde::Serialize;
use utoipa::ToSchema;

use super::browse::Paging;
use super::schemas::Failures;
use crate::problem::Answer;
use crate::state::{App, Queue};
use crate::uploads;

/// A summary of the library and the server.
#[derive(Serialize, ToSchema)]
pub struct Status {
    #[serde(flatten)]
    library: library::Status,
    /// The methods that combine descriptors.
    methods: Vec<String>,
    /// Scans and other long work that is under way.
    activities: Vec<Progress>,
    /// Why the served folder is no longer followed.
    scan_error: Option<String>,
    /// The length of the longest file that can be dropped.
    upload_limit: usize,
}

/// Some consecutive skipped files.
#[derive(Serialize, ToSchema)]
pub struct SkippedPage {
    total: usize,
    skipped: Vec<Skipped>,
}

/// Summarise the library, with the progress of scans
#[utoipa::path(get, path = "/api/status",
    responses((status = 200, description = "The summary", body = Status), Failures))]
pub async fn status(app: App) -> Answer<Json<Status>> {
    app.run(Queue::Records, |shared| {
        // Read first, so that the counts are final whenever nothing is said to be going on.
        let activities = shared.activities.progress();
        Ok(Json(Status {
            library: shared.library.status()?,
            methods: Method::combining().map(|method| method.to_string()).collect(),
            activities,
            scan_error: shared.scan_error.get().cloned(),
            upload_limit: uploads::MAX_BYTES,
        }))
    })
    .await
}

/// List the files that gave no model, with the reasons
#[utoipa::path(get, path = "/api/skipped", params(Paging),
    responses((status = 200, description = "A page of files", body = SkippedPage), Failures))]
pub async fn skipped(app: App, Query(paging): Query<Paging>) -> Answer<Json<SkippedPage>> {
    app.run(Queue::Records, move |shared| {
        let all = shared.library.skipped()?;
        Ok(Json(SkippedPage { total: all.len(), skipped: paging.of(&all)?.into() }))
    })
    .await
}
