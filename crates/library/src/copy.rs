//! Copying a whole library, between files and servers in either direction.

use crate::link_state::forget_progress;
use crate::{Library, Observer, Progress, Result, Status};

impl Library {
    /// Fills the empty library `destination` with this one as it is now, and returns the copy's
    /// status. This one is only read, and may be in use meanwhile.
    pub fn copy_to(&self, destination: &Library, observer: Observer) -> Result<Status> {
        let _lock = destination.lock_for_upkeep(observer)?;
        self.store.read(|source| {
            destination.store.write(|records| {
                records.copy_from(source, |done| {
                    Progress { stage: "Copying records", done, total: None }.report(observer)
                })?;
                forget_progress(records)
            })
        })?;
        destination.settle(observer)?;
        destination.status()
    }
}
