//! What the library holds, what it could not take, and what is going on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use akin3d_library::{self as library, Method, Progress, Skipped, Words};
use axum::Json;
use axum::extract::Query;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::parameters::Paging;
use super::schemas::Failures;
use super::vision::Vision;
use crate::problem::Answer;
use crate::state::{App, Queue};
use crate::uploads;

/// Work that is over sooner would only flicker on the page.
const BRIEF: Duration = Duration::from_secs(1);

/// A summary of the library and the server.
#[derive(Serialize, ToSchema)]
pub struct Status {
    #[serde(flatten)]
    library: library::Status,
    /// The methods that combine descriptors.
    methods: Vec<String>,
    /// Changes whenever anything in the library does, a scan or a drive comes or goes, or the server restarts.
    revision: String,
    /// Whether this server is scanning or embedding, so that more changes are about to come.
    is_scanning: bool,
    vision: Vision,
    /// Scans and other long work that is under way.
    activities: Vec<Progress>,
    /// Why the served folder is no longer followed.
    scan_error: Option<String>,
    /// The length of the longest file that can be dropped.
    upload_limit: usize,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Sought {
    /// Words that must all be in a file's name, folders or reason.
    #[param(max_length = 255)]
    words: Option<String>,
    /// Match the words against names and folders alone.
    names_only: Option<bool>,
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
        let (scans, others) =
            (shared.scans.progress(Duration::ZERO), shared.activities.progress(BRIEF));
        let (edition, library) =
            (shared.browser.edition(&shared.library)?, shared.library.status()?);
        let mut revision = DefaultHasher::new();
        (shared.started, edition, scans.is_empty()).hash(&mut revision);
        library.roots.iter().for_each(|root| root.missing.hash(&mut revision));
        Ok(Json(Status {
            revision: format!("{:016x}", revision.finish()),
            is_scanning: !scans.is_empty(),
            vision: Vision::of(shared, &library),
            library,
            methods: Method::combining().map(|method| method.to_string()).collect(),
            activities: [scans, others].concat(),
            scan_error: shared.scan_error.get().cloned(),
            upload_limit: uploads::MAX_BYTES,
        }))
    })
    .await
}

/// List the files that gave no model, with the reasons
#[utoipa::path(get, path = "/api/skipped", params(Sought, Paging),
    responses((status = 200, description = "A page of files", body = SkippedPage), Failures))]
pub async fn skipped(
    app: App,
    Query(sought): Query<Sought>,
    Query(paging): Query<Paging>,
) -> Answer<Json<SkippedPage>> {
    app.run(Queue::Records, move |shared| {
        let (mut all, roots) = (shared.library.skipped()?, shared.library.root_paths()?);
        let words = Words::new(&sought.words.unwrap_or_default());
        all.retain(|Skipped { path, reason }| {
            let inside = roots.iter().find_map(|root| path.strip_prefix(root.parent()?).ok());
            let reason = if sought.names_only == Some(true) { "" } else { reason };
            words.are_in(&format!("{} {reason}", inside.unwrap_or(path).display()))
        });
        Ok(Json(SkippedPage { total: all.len(), skipped: paging.of(&all)?.into() }))
    })
    .await
}
