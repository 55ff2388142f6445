//! Turning the descriptor `vision` on.

use std::sync::atomic::Ordering;

use akin3d_library::{self as library, Descriptor, VISION_BYTES};
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use super::schemas::Failures;
use crate::background;
use crate::problem::{Answer, Problem};
use crate::state::{App, Shared};

/// About how long one core takes to embed a shape.
const SECONDS_PER_SHAPE: f64 = 0.3;

/// Whether words and images can find shapes, and what it takes to turn that on.
#[derive(Serialize, ToSchema)]
pub struct Vision {
    is_on: bool,
    /// Whether a request to turn it on is still being worked on.
    is_being_added: bool,
    /// The size of the model, which each machine downloads once.
    download_bytes: u64,
    /// About how long it takes to embed the whole library here.
    seconds: f64,
    /// Why the last try to turn it on failed.
    error: Option<String>,
}

impl Vision {
    pub fn of(shared: &Shared, status: &library::Status) -> Self {
        Self {
            is_on: status.descriptors.contains(&Descriptor::vision().to_string()),
            is_being_added: shared.is_adding_vision.load(Ordering::SeqCst),
            download_bytes: VISION_BYTES,
            seconds: status.shapes as f64 * SECONDS_PER_SHAPE / rayon::current_num_threads() as f64,
            error: shared.vision_error(),
        }
    }
}

/// Add the descriptor `vision`
///
/// This downloads its model if need be, and embeds every shape. The status shows the progress.
#[utoipa::path(post, path = "/api/vision",
    responses((status = 202, description = "The work has begun"), Failures))]
pub async fn add_vision(app: App) -> Answer<StatusCode> {
    background::add_vision(app.0)
        .map_err(|cause| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, cause))?;
    Ok(StatusCode::ACCEPTED)
}
