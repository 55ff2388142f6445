//! Copying a whole library, between files and servers in either direction.

use std::path::Path;

use crate::link_state::forget_progress;
use crate::{IfMissing, Library, Observer, Progress, Result, Status};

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
