//! What every change to the set of models ends with.

use std::time::Duration;

use akin3d_store::{Sharing, Transaction, UpkeepLock};

use crate::{Library, ModelPath, Observer, Progress, Result};

/// Few enough that other writers never wait long.
const ROWS_PER_COMMIT: usize = 4000;

impl Library {
    /// Removes the records of files, and returns how many models they held.
    pub(crate) fn remove_files(&self, paths: &[ModelPath], observer: Observer) -> Result<u64> {
        let mut removed = 0;
        self.write_in_batches(paths, ("Removing", observer), |records, batch| {
            batch
                .iter()
                .try_for_each(|path| records.remove_file(path).map(|models| removed += models))
        })?;
        Ok(removed)
    }

    pub(crate) fn write_in_batches<T>(
        &self,
        items: &[T],
        (stage, observer): (&'static str, Observer),
        mut write: impl FnMut(&Transaction, &[T]) -> akin3d_store::Result<()>,
    ) -> Result<()> {
        let mut progress = Progress::counting(stage, observer);
        for (batch, done) in items.chunks(ROWS_PER_COMMIT).zip((0..).step_by(ROWS_PER_COMMIT)) {
            progress(done, items.len())?;
            self.store.write(|records| write(records, batch))?;
        }
        Ok(())
    }

    /// Brings what follows from the models up to date with them. It also finishes for a command
    /// that died, so it runs whether or not anything changed. The caller holds the upkeep lock.
    pub(crate) fn settle(&self, observer: Observer) -> Result<()> {
        self.settle_with(Duration::ZERO, observer)
    }

    fn settle_with(&self, grace: Duration, observer: Observer) -> Result<()> {
        Progress { stage: "Finishing", done: 0, total: None }.report(observer)?;
        self.store.write(|records| {
            records.settle_arrivals(grace)?;
            records.remove_unused_shapes()?;
            records.renew_label_sheet()
        })?;
        self.link(observer)
    }

    /// Settles after a scan, unless others are still running: the last to end does it for all.
    /// A label waits as long as `grace` for a file that has vanished to be written again.
    pub(crate) fn settle_scan(
        &self,
        lock: UpkeepLock,
        grace: Duration,
        observer: Observer,
    ) -> Result<()> {
        if !lock.is_shared {
            return self.settle_with(grace, observer);
        }
        drop(lock);
        let alone = self.store.try_lock(Sharing::Alone)?;
        alone.map_or(Ok(()), |_alone| self.settle_with(grace, observer))
    }
}
