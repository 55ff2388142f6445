//! An open library.

use std::path::Path;
use std::time::Duration;

use akin3d_store::{Sharing, Store, UpkeepLock};

use crate::cache::Cache;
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
    /// Opens the library in a file, or at a `postgres://` address.
    pub fn open(location: &Path, if_missing: IfMissing) -> Result<Self> {
        Ok(Self { store: Store::open(location, if_missing)?, collections: Cache::default() })
    }

    /// The library's file or address, fit to be shown.
    pub fn location(&self) -> String {
        self.store.location()
    }

    /// Waits until no other scan or repair is running, and keeps them out until dropped.
    pub(crate) fn lock_for_upkeep(&self, observer: Observer) -> Result<UpkeepLock> {
        self.wait_for_lock(Sharing::Alone, observer)
    }

    /// Like [`Library::lock_for_upkeep`], but scans of a remote library may run side by side.
    pub(crate) fn lock_for_scan(&self, observer: Observer) -> Result<UpkeepLock> {
        self.wait_for_lock(Sharing::WithScans, observer)
    }

    fn wait_for_lock(&self, sharing: Sharing, observer: Observer) -> Result<UpkeepLock> {
        let mut pause = Duration::from_millis(10);
        loop {
            if let Some(lock) = self.store.try_lock(sharing)? {
                return Ok(lock);
            }
            Progress { stage: "Waiting for another scan", done: 0, total: None }
                .report(observer)?;
            std::thread::sleep(pause);
            pause = (2 * pause).min(Duration::from_millis(320));
        }
    }
}
