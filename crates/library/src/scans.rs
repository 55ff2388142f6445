//! Indexing: once, as files change, or in steps that other machines can share.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use akin3d_model::{Error, ErrorKind, Extractor, Fingerprinter, Observer, Progress, Result};
use akin3d_relations::Signatures;
use akin3d_scan::roots::Roots;
use akin3d_scan::{IndexOptions, IndexReport, Places, Scanner, Watcher};
use akin3d_store::{ModelPath, Sharing, Skipped, UpkeepLock};

use crate::embedding;
use crate::library::Library;
use crate::relocate::relocated;

/// What every scan extracts, besides the library's descriptors.
const EXTRACTORS: &[&dyn Extractor] = &[&Signatures, &Fingerprinter];
/// Some programs delete a file long before they write it again.
const SLOWEST_SAVE: Duration = Duration::from_secs(5 * 60);
/// How often an idle watch asks whether its folders were relocated.
const RELOCATION_INTERVAL: Duration = Duration::from_secs(2);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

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
        let mut report = scanner.scan(&scanner.admit(paths)?, observer, &mut |_| ())?;
        self.end_scan(lock, Duration::ZERO, observer)?;
        if options.embed {
            report.embedded = self.embed(observer)?;
        }
        Ok(report)
    }

    /// Scans like [`Library::index`], and then again wherever files change, until the observer
    /// stops it with [`Error::Cancelled`]. `on_scan` gets the first report, and each that has news.
    /// A database that is away is awaited, and a folder that is relocated is followed.
    pub fn watch(
        &self,
        paths: &[PathBuf],
        options: &IndexOptions,
        observer: Observer,
        on_scan: &mut dyn FnMut(IndexReport),
    ) -> Result<Infallible> {
        self.prepare_for(options, observer)?;
        let (mut known, mut places) = outlasting_outages(observer, |observer| {
            let lock = self.lock_for_scan(observer)?;
            Ok((self.relocations()?.len(), self.scanner(options, &lock).admit(paths)?))
        })?;
        loop {
            let news = self.watch_until_relocated(&places, known, options, observer, on_scan)?;
            known += news.len();
            places = news.iter().fold(places, relocated);
        }
    }

    /// Returns the relocations after the first `known`, once there are any.
    fn watch_until_relocated(
        &self,
        places: &Places,
        known: usize,
        options: &IndexOptions,
        observer: Observer,
        on_scan: &mut dyn FnMut(IndexReport),
    ) -> Result<Vec<[ModelPath; 2]>> {
        let mut watcher = Watcher::new(places, self.location());
        let report = self.scan_watched(places, options, &mut watcher, observer)?;
        // Scans on a timer would otherwise repeat these for ever.
        let mut reported = BTreeSet::from_iter(report.skipped.iter().cloned());
        on_scan(report);

        let options = IndexOptions { retry_skipped: false, ..options.clone() };
        loop {
            if options.embed {
                outlasting_outages(observer, |it| self.embed_until_changes(&mut watcher, it))?;
            }
            let changed = loop {
                if let Some(changed) = watcher.wait_for_changes(RELOCATION_INTERVAL, observer)? {
                    break changed;
                }
                let all = outlasting_outages(observer, |_| self.relocations())?;
                if all.len() > known {
                    return Ok(all[known..].into());
                }
            };
            let report = self.scan_watched(&changed, &options, &mut watcher, observer)?;
            let is_new = |it: &Skipped| !reported.contains(it);
            let has_news = report.added + report.updated + report.removed > 0
                || report.skipped.iter().any(is_new);
            reported.retain(|it| !changed.cover(&it.path));
            reported.extend(report.skipped.iter().cloned());
            if has_news {
                on_scan(report);
            }
        }
    }

    fn scan_watched(
        &self,
        places: &Places,
        options: &IndexOptions,
        watcher: &mut Watcher,
        observer: Observer,
    ) -> Result<IndexReport> {
        outlasting_outages(observer, |observer| {
            let lock = self.lock_for_scan(observer)?;
            // Another command may have forgotten a root meanwhile.
            let roots = self.store.read(Roots::load)?;
            let rooted = places.iter().filter(|place| roots.above(place).next().is_some());
            let rooted = rooted.map(|place| place.to_path_buf()).collect();
            let scanner = self.scanner(options, &lock);
            let report = scanner.scan(&rooted, observer, &mut |it| watcher.entering(it))?;
            self.end_scan(lock, SLOWEST_SAVE, observer).map(|()| report)
        })
    }

    /// Changed files come first, since embedding a library may take hours.
    fn embed_until_changes(&self, watcher: &mut Watcher, observer: Observer) -> Result<()> {
        let mut has_changes = false;
        let embedded = self.embed(&mut |progress| {
            observer(progress)?;
            if progress.stage == embedding::STAGE {
                has_changes = watcher.has_changes();
            }
            if has_changes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match (has_changes, embedded) {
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
    pub(crate) fn end_scan(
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

/// Repeats `work` for as long as the database is away and the observer does not stop it.
fn outlasting_outages<T>(
    observer: Observer,
    mut work: impl FnMut(Observer) -> Result<T>,
) -> Result<T> {
    loop {
        match work(observer) {
            Err(cause) if cause.kind() == ErrorKind::Unreachable => log::warn!("{cause}"),
            outcome => return outcome,
        }
        Progress { stage: "Waiting for the database", done: 0, total: None }.report(observer)?;
        std::thread::sleep(RETRY_INTERVAL);
    }
}
