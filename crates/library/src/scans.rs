//! Indexing: once, as files change, or in steps that other machines can share.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use akin3d_model::{Error, Extractor, Observer, Result};
use akin3d_scan::roots::Roots;
use akin3d_scan::{IndexOptions, IndexReport, Scanner, Watcher};
use akin3d_store::{ModelPath, Sharing, UpkeepLock};

use crate::duplicates::entry::Signatures;
use crate::embedding;
use crate::library::Library;

/// What every scan extracts, besides the library's descriptors.
const EXTRACTORS: &[&dyn Extractor] = &[&Signatures];
/// Some programs delete a file long before they write it again.
const SLOWEST_SAVE: Duration = Duration::from_secs(5 * 60);

impl Library {
    /// Adds or refreshes folders, files and archives; with no paths, refreshes every root.
    pub fn index(
        &self,
        paths: &[PathBuf],
        options: &IndexOptions,
        observer: Observer,
    ) -> Result<IndexReport> {
        self.prepare_for(options, observer)?;
        let lock = self.lock_for_scan(observer)?;
        let scanner = self.scanner(options, &lock);
        let mut report = scanner.scan(&scanner.admit(paths)?, observer, &mut |_| Ok(()))?;
        self.end_scan(lock, Duration::ZERO, observer)?;
        if options.embed {
            report.embedded = self.embed(observer)?;
        }
        Ok(report)
    }

    /// Scans like [`Library::index`], and then again wherever files change, until the observer
    /// stops it with [`Error::Cancelled`]. `on_scan` gets the first report, and each that has news.
    pub fn watch(
        &self,
        paths: &[PathBuf],
        options: &IndexOptions,
        observer: Observer,
        on_scan: &mut dyn FnMut(IndexReport),
    ) -> Result<Infallible> {
        self.prepare_for(options, observer)?;
        let lock = self.lock_for_scan(observer)?;
        let scanner = self.scanner(options, &lock);
        let places = scanner.admit(paths)?;
        let mut watcher = Watcher::new(&places, self.location())?;
        let report = scanner.scan(&places, observer, &mut |it| watcher.entering(it))?;
        self.end_scan(lock, SLOWEST_SAVE, observer)?;
        on_scan(report);

        let options = IndexOptions { retry_skipped: false, ..options.clone() };
        loop {
            if options.embed {
                self.embed_until_changes(&mut watcher, observer)?;
            }
            let changed = watcher.wait_for_changes(observer)?;
            let lock = self.lock_for_scan(observer)?;
            // Another command may have forgotten a root meanwhile.
            let roots = self.store.read(Roots::load)?;
            let rooted = changed.iter().filter(|place| roots.above(place).next().is_some());
            let changed = rooted.map(|place| place.to_path_buf()).collect();
            let scanner = self.scanner(&options, &lock);
            let report = scanner.scan(&changed, observer, &mut |it| watcher.entering(it))?;
            self.end_scan(lock, SLOWEST_SAVE, observer)?;
            if report.added + report.updated + report.removed > 0 || !report.skipped.is_empty() {
                on_scan(report);
            }
        }
    }

    /// Changed files come first, since embedding a library may take hours.
    fn embed_until_changes(&self, watcher: &mut Watcher, observer: Observer) -> Result<()> {
        let mut has_changes = Ok(false);
        let embedded = self.embed(&mut |progress| {
            observer(progress)?;
            if progress.stage == embedding::STAGE {
                has_changes = watcher.has_changes();
            }
            if matches!(has_changes, Ok(false)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        match (has_changes?, embedded) {
            (true, Err(Error::Cancelled)) => Ok(()),
            (_, embedded) => embedded.map(drop),
        }
    }

    /// The first step of a shared scan: records roots and descriptors, and returns the files to read,
    /// each with its length. Any number of processes then [take in](Library::take_in) parts of that
    /// list, and a last [`Library::index`] removes what is gone. Each step may be repeated.
    pub fn pending(
        &self,
        paths: &[PathBuf],
        options: &IndexOptions,
        observer: Observer,
    ) -> Result<Vec<(ModelPath, u64)>> {
        let lock = self.lock_for_scan(observer)?;
        let scanner = self.scanner(options, &lock);
        scanner.pending(&scanner.admit(paths)?, observer)
    }

    /// Reads some pending files on `threads` threads, and records their models.
    pub fn take_in(
        &self,
        files: &[PathBuf],
        threads: usize,
        observer: Observer,
    ) -> Result<IndexReport> {
        let lock = self.lock_for_scan(observer)?;
        self.scanner(&IndexOptions::default(), &lock).take_in(files, threads, observer)
    }

    pub(crate) fn scanner<'a>(
        &'a self,
        options: &'a IndexOptions,
        lock: &'a UpkeepLock,
    ) -> Scanner<'a> {
        Scanner { store: &self.store, options, extractors: EXTRACTORS, lock }
    }

    /// Settles, unless other scans are still running: the last to end does it for all.
    fn end_scan(&self, lock: UpkeepLock, grace: Duration, observer: Observer) -> Result<()> {
        if !lock.is_shared {
            return self.settle_with(grace, observer);
        }
        drop(lock);
        let alone = self.store.try_lock(Sharing::Alone)?;
        alone.map_or(Ok(()), |_alone| self.settle_with(grace, observer))
    }
}
