//! The scan, which brings the library up to date with what is on disk.
//!
//! It walks the folders (`walk`), sets what it finds against the records (`changes`), reads and
//! describes on many threads (`workers`, `intake`), and commits in batches (`writer`). A file is
//! recorded together with its models, so a scan that dies anywhere is resumed by the next.

mod budget;
mod changes;
mod excludes;
mod intake;
mod recipe;
pub(crate) mod roots;
mod shares;
mod stamp;
mod walk;
mod watch;
mod workers;
mod writer;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use akin3d_cleanup::QUARANTINE_FOLDER;
use akin3d_store::Transaction;
use serde::Serialize;

use crate::{Descriptor, Error, Library, ModelPath, Observer, Result, Skipped};
use changes::Changes;
use roots::{Places, Roots};
pub use workers::STACK_BYTES;
use writer::Writer;

/// How to scan.
#[derive(Clone, Debug)]
pub struct IndexOptions {
    /// Descriptors to add to the library's own. A library that has none gets the default set.
    pub descriptors: Vec<Descriptor>,
    /// Globs for files and folders to leave out, now and in later scans of these paths.
    pub excludes: Vec<String>,
    /// Whether to drop the globs that earlier scans of these paths were given.
    pub clear_excludes: bool,
    /// Whether to read skipped files again although they have not changed.
    pub retry_skipped: bool,
    /// About how many bytes the models being read may take together. A larger one is read alone.
    pub memory: u64,
}

impl Default for IndexOptions {
    fn default() -> Self {
        Self {
            descriptors: Vec::new(),
            excludes: Vec::new(),
            clear_excludes: false,
            retry_skipped: false,
            memory: 2 << 30,
        }
    }
}

/// What a scan did, in models. One that moved is removed and added, but not described.
#[derive(Debug, Default, Serialize)]
pub struct IndexReport {
    /// Models at new paths.
    pub added: u64,
    /// Models whose content changed, or that gained vectors.
    pub updated: u64,
    /// Models that are as they were.
    pub unchanged: u64,
    /// Models that are gone, excluded, or no longer sound.
    pub removed: u64,
    /// Models that stay although their drive, folder or file cannot be reached.
    pub kept: u64,
    /// How many distinct shapes had vectors computed.
    pub described: u64,
    /// All in the scanned paths that gives no model, whether this scan or an earlier one found so.
    pub skipped: Vec<Skipped>,
}

impl Library {
    /// Adds or refreshes folders, files and archives; with no paths, refreshes every root.
    pub fn index(
        &self,
        paths: &[PathBuf],
        options: &IndexOptions,
        observer: Observer,
    ) -> Result<IndexReport> {
        let lock = self.lock_for_scan(observer)?;
        let report = self.scan(&self.admit(paths, options)?, options, observer, &mut |_| Ok(()))?;
        self.settle_scan(lock, Duration::ZERO, observer)?;
        Ok(report)
    }

    /// Scans places that the library knows, and describes every shape that is out of date. The
    /// caller holds the upkeep lock.
    pub(crate) fn rescan(&self, places: &Places, observer: Observer) -> Result<()> {
        self.store.write(recipe::renew)?;
        self.scan(places, &IndexOptions::default(), observer, &mut |_| Ok(()))?;
        self.settle(observer)
    }

    /// Records the roots and descriptors that are asked for, and returns the places to scan.
    fn admit(&self, paths: &[PathBuf], options: &IndexOptions) -> Result<Places> {
        self.store.write(|records| {
            recipe::extend(records, &options.descriptors)?;
            roots::admit(records, paths, options)
        })
    }

    /// `entering` hears of each folder just before it is listed.
    fn find_changes(
        &self,
        places: &Places,
        options: &IndexOptions,
        observer: Observer,
        entering: &mut dyn FnMut(&Path) -> Result<()>,
    ) -> Result<(Roots, Changes)> {
        let (roots, mounts) = self
            .store
            .read(|records| Ok::<_, Error>((Roots::load(records)?, records.mounts()?)))?;
        let survey = walk::survey(&roots, &mounts, places, observer, entering)?;
        let find =
            |records: &Transaction| Changes::find(records, places, survey, options.retry_skipped);
        Ok((roots, self.store.read(find)?))
    }

    /// All of a scan but its settling.
    fn scan(
        &self,
        places: &Places,
        options: &IndexOptions,
        observer: Observer,
        entering: &mut dyn FnMut(&Path) -> Result<()>,
    ) -> Result<IndexReport> {
        let start = SystemTime::now();
        let (roots, changes) = self.find_changes(places, options, observer, entering)?;
        let Changes { to_read, mut gone, mut unopened, unchanged, kept, mounts } = changes;
        let Writer { mut report, vanished, unreadable, .. } =
            self.read_files(&to_read, options, rayon::current_num_threads(), observer)?;
        report.unchanged += unchanged;
        report.kept += kept;
        unopened.extend(unreadable);
        gone.extend(vanished);

        // A drive may have been unplugged since the walk.
        if !gone.is_empty() {
            let missing = roots.missing_around(places);
            gone.retain(|path| !missing.cover(path));
        }
        // Another scan may have recorded a file that came after the walk.
        if self.store.is_remote() {
            gone.retain(|path| !stamp::Stamp::at(path).is_changed_since(start));
        }
        report.removed += self.remove_files(&gone, observer)?;
        report.skipped = self.record_unopened(places, unopened, &mounts)?;
        Ok(report)
    }

    fn read_files(
        &self,
        files: &[walk::Found],
        options: &IndexOptions,
        threads: usize,
        observer: Observer,
    ) -> Result<Writer<'_>> {
        let recipe = self.store.read(recipe::current)?;
        let mut writer = Writer::new(&self.store, recipe.number);
        workers::read_files(
            files,
            &recipe.columns,
            (options.memory, threads),
            &mut writer,
            observer,
        )?;
        Ok(writer)
    }

    /// Records what could not be opened and where drives are, and returns all that is skipped.
    fn record_unopened(
        &self,
        places: &Places,
        unopened: Vec<Skipped>,
        mounts: &[ModelPath],
    ) -> Result<Vec<Skipped>> {
        self.store.write(|records| {
            records.update_mounts(mounts)?;
            let (mut skipped, mut elsewhere) = (Vec::new(), Vec::new());
            places.iter().try_for_each(|place| records.clear_unopened_under(&place))?;
            for entry in unopened {
                if places.cover(&entry.path) {
                    records.add_skipped(None, &entry)?;
                } else {
                    elsewhere.push(entry);
                }
            }
            for place in places.iter() {
                skipped.extend(records.skipped_under(&place)?);
            }
            skipped.extend(elsewhere);
            skipped.sort();
            Ok(skipped)
        })
    }
}
