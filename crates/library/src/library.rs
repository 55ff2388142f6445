//! An open library.

use std::path::Path;
use std::time::Duration;

use akin3d_store::{Store, UpkeepLock};

use crate::collection::Cache;
use crate::{IfMissing, Observer, Progress, Result};

/// Indexed models and all that is known of them.
///
/// Any number of threads and processes may query one library while it is being scanned. Parallel
/// work uses as many threads as rayon's current pool has.
pub struct Library {
    pub(crate) store: Store,
    pub(crate) collections: Cache,
}

impl Library {
    /// Opens the library at `location`.
    pub fn open(location: &Path, if_missing: IfMissing) -> Result<Self> {
        Ok(Self { store: Store::open(location, if_missing)?, collections: Cache::default() })
    }

    /// The library's file or address, fit to be shown.
    pub fn location(&self) -> String {
        self.store.location()
    }

    /// Waits until no other scan or repair is running, and keeps them out until dropped.
    pub(crate) fn lock_for_upkeep(&self, observer: Observer) -> Result<UpkeepLock> {
        loop {
            if let Some(lock) = self.store.try_lock()? {
                return Ok(lock);
            }
            Progress { stage: "Waiting for another scan", done: 0, total: None }
                .report(observer)?;
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}
