//! An open library.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use akin3d_index::{Index, update_postings};
use akin3d_model::{Observer, Progress, Result};
use akin3d_relations::Finder;
use akin3d_store::{IfMissing, Sharing, Store, UpkeepLock};

use crate::rows::Rows;

/// Indexed models and all that is known of them.
///
/// Any number of threads and processes may query one library while it is being scanned. Parallel
/// work uses as many threads as rayon's current pool has.
pub struct Library {
    pub(crate) store: Store,
    pub(crate) index: Box<dyn Index>,
    /// Those that were last asked for.
    pub(crate) rows: Mutex<Option<Arc<Rows>>>,
}

/// What a [`Browser`](akin3d_browse::Browser) reads.
impl AsRef<Store> for Library {
    fn as_ref(&self) -> &Store {
        &self.store
    }
}

impl Library {
    /// Opens the library in a file, or at a `postgres://` address.
    pub fn open(location: &Path, if_missing: IfMissing) -> Result<Self> {
        Ok(Self::on(Store::open(location, if_missing)?))
    }

    /// A new library that writes no file, and is gone when it is dropped.
    pub fn in_memory() -> Result<Self> {
        Ok(Self::on(Store::in_memory()?))
    }

    fn on(store: Store) -> Self {
        Self { index: akin3d_index::open(&store), store, rows: Mutex::default() }
    }

    pub(crate) fn finder(&self) -> Finder<'_> {
        Finder { store: &self.store, index: &*self.index }
    }

    /// The library's file or address, fit to be shown.
    pub fn location(&self) -> String {
        self.store.location()
    }

    /// Waits until no other scan or repair is running, and keeps them out until dropped.
    pub(crate) fn lock_for_upkeep(&self, observer: Observer) -> Result<UpkeepLock> {
        self.wait_for_lock(Sharing::Alone, observer)
    }

    /// Like [`Library::lock_for_upkeep`], but scans may run side by side where the store allows.
    pub(crate) fn lock_for_scan(&self, observer: Observer) -> Result<UpkeepLock> {
        self.wait_for_lock(Sharing::WithScans, observer)
    }

    /// Brings all that follows from the models up to date with them. It also finishes for a command
    /// that died, so it runs whether or not anything changed. The caller holds the upkeep lock.
    pub(crate) fn settle(&self, observer: Observer) -> Result<()> {
        self.settle_with(Duration::ZERO, observer)
    }

    /// A label waits as long as `grace` for a file that has vanished to be written again.
    pub(crate) fn settle_with(&self, grace: Duration, observer: Observer) -> Result<()> {
        Progress { stage: "Finishing", done: 0, total: None }.report(observer)?;
        self.store.write(|tx| {
            tx.settle_arrivals(grace)?;
            tx.remove_unused_shapes()?;
            tx.renew_root_counts()?;
            tx.renew_sheets()?;
            tx.renew_label_sheet()
        })?;
        update_postings(&self.store, observer)?;
        self.index.update(&self.store, observer)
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
