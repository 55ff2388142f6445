//! What the library holds, what it could not take, and what is going on.

use akin3d_library::{self as library, Method};
use axum::Json;
use axum::extract::Query;
use serde::Serialize;
use utoipa::ToSchema;

use super::Failures;
use super::browse::Paging;
use crate::problem::Answer;
use crate::state::{App, Queue};
use crate::uploads;

/// A summary of the library and the server.
#[derive(Serialize, ToSchema)]
pub struct Status {
    /// How many models there are.
    models: u64,
    /// How many distinct contents those have.
    shapes: u64,
    /// How many models have a label.
    labelled: u64,
    /// How many files, folders and archive members gave no model.
    skipped: u64,
    /// The methods that combine descriptors.
    methods: Vec<String>,
    /// The library's descriptors, each of which is a method too.
    descriptors: Vec<String>,
    /// The folders that scans start from.
    roots: Vec<Root>,
    /// Scans and other long work that is under way.
    activities: Vec<Progress>,
    /// Why the served folder is no longer followed.
    scan_error: Option<String>,
    /// The length of the longest file that can be dropped.
    upload_limit: usize,
}

/// A folder or file that scans start from.
#[derive(Serialize, ToSchema)]
pub struct Root {
    path: String,
    /// Whether it cannot be reached now.
    missing: bool,
}

/// How far some work has come.
#[derive(Serialize, ToSchema)]
pub struct Progress {
    /// What is going on, in words for the user.
    stage: String,
    done: u64,
    total: Option<u64>,
}

/// A file that was left out or left alone.
#[derive(Serialize, ToSchema)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

pub fn reasons(entries: &[library::Skipped]) -> Vec<Skipped> {
    let shown =
        |it: &library::Skipped| Skipped { path: it.path.to_string(), reason: it.reason.clone() };
    entries.iter().map(shown).collect()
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
        let activities = shared.activities.progress().into_iter();
        let activities = activities.map(|it| Progress {
            stage: it.stage.into(),
            done: it.done,
            total: it.total,
        });
        let summary = shared.library.status()?;
        let roots = summary.roots.iter();
        Ok(Json(Status {
            models: summary.models,
            shapes: summary.shapes,
            labelled: summary.labelled,
            skipped: summary.skipped,
            methods: Method::combining().map(|method| method.to_string()).collect(),
            descriptors: summary.descriptors,
            roots: roots
                .map(|it| Root { path: it.path.to_string(), missing: it.missing })
                .collect(),
            activities: activities.collect(),
            scan_error: shared.scan_error.get().cloned(),
            upload_limit: uploads::MOST_BYTES,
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
        Ok(Json(SkippedPage { total: all.len(), skipped: reasons(paging.of(&all)?) }))
    })
    .await
}
