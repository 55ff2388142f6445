//! Copying a whole library, between files, PostgreSQL and memory in any direction.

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
        self.store.copy_to(location, counting(observer), forget_progress)?;
        Library::open(location, IfMissing::Fail)?.with_new_index(observer)?.status()
    }

    /// Like [`Library::copy_to`], into a new library [in memory](Library::in_memory).
    pub fn copy_to_memory(&self, observer: Observer) -> Result<Library> {
        let copy = Library::in_memory()?;
        self.store.copy_into(&copy.store, counting(observer), forget_progress)?;
        copy.with_new_index(observer)
    }

    fn with_new_index(self, observer: Observer) -> Result<Self> {
        let _lock = self.lock_for_upkeep(observer)?;
        self.settle(observer).map(|()| self)
    }
}

fn counting(observer: Observer) -> impl FnMut(u64) -> Result<()> {
    move |done| Progress { stage: "Copying records", done, total: None }.report(observer)
}
