//! Copying a whole library, between files and PostgreSQL in either direction.

use std::path::Path;

use akin3d_index::forget_progress;
use akin3d_model::{Observer, Progress, Result};
use akin3d_store::IfMissing;

use crate::library::Library;
use crate::status::Status;

impl Library {
    /// Copies this library as it is now to a new file or an empty database, and returns the copy's
    /// status. This one is only read, and may be in use meanwhile.
    pub fn copy_to(&self, location: &Path, observer: Observer) -> Result<Status> {
        let progress =
            |done| Progress { stage: "Copying records", done, total: None }.report(observer);
        self.store.copy_to(location, progress, forget_progress)?;
        let copy = Library::open(location, IfMissing::Fail)?;
        let _lock = copy.lock_for_upkeep(observer)?;
        copy.settle(observer)?;
        copy.status()
    }
}
