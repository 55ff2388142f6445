//! Files that were dropped on the page. They stay in memory, and never enter the library.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use akin3d_library::ReadModel;
use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::problem::{Answer, Problem};

pub const MAX_BYTES: usize = 256 << 20;
/// Of one upload, and of all that are kept together.
pub const MAX_TRIANGLES: u64 = 10_000_000;
const MAX_AT_ONCE: usize = 2;
const MAX_KEPT: usize = 16;

pub struct Uploads {
    arriving: Arc<Semaphore>,
    /// The latest first.
    kept: Mutex<VecDeque<Arc<ReadModel>>>,
}

impl Default for Uploads {
    fn default() -> Self {
        Self { arriving: Arc::new(Semaphore::new(MAX_AT_ONCE)), kept: Mutex::default() }
    }
}

/// What an upload is known by: the start of its content.
pub fn key_of(model: &ReadModel) -> String {
    model.content.hex(12)
}

impl Uploads {
    /// A permit to send one file, which lasts until it is dropped.
    pub fn admit(&self) -> Answer<OwnedSemaphorePermit> {
        self.arriving.clone().try_acquire_owned().map_err(|_| {
            let busy = format!("{MAX_AT_ONCE} files are already arriving; try again in a moment");
            Problem::new(StatusCode::TOO_MANY_REQUESTS, busy)
        })
    }

    /// Keeps `model`, and forgets the oldest to make room.
    pub fn keep(&self, model: Arc<ReadModel>) {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|other| other.content != model.content);
        kept.push_front(model);
        kept.truncate(MAX_KEPT);
        let mut triangles = 0;
        kept.retain(|model| {
            triangles += model
                .scene
                .triangle_count()
                .max(model.points.as_ref().map_or(0, |it| it.len() as u64).min(MAX_TRIANGLES));
            triangles <= MAX_TRIANGLES
        });
    }

    pub fn get(&self, key: &str) -> Answer<Arc<ReadModel>> {
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().find(|model| key_of(model) == key).cloned().ok_or_else(|| {
            Problem::new(StatusCode::NOT_FOUND, "this file is no longer kept; drop it again")
        })
    }
}
