//! One scan, step by step.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use akin3d_model::{Error, Extractor, Observer, Result, Stamp, write_in_batches};
use akin3d_store::{ModelPath, Skipped, Store, UpkeepLock};

use crate::changes::Changes;
use crate::intake::Intake;
use crate::options::{IndexOptions, IndexReport};
use crate::places::Places;
use crate::pool::read_files;
use crate::recipe::Recipe;
use crate::roots::Roots;
use crate::walk::Found;
use crate::writer::Writer;
use crate::{recipe, roots, walk};

/// Scans for one library. Its caller holds the upkeep lock, and afterwards updates the index.
pub struct Scanner<'a> {
    /// The library's records.
    pub store: &'a Store,
    /// How to scan.
    pub options: &'a IndexOptions,
    /// What to extract from each shape, besides the library's descriptors.
    pub extractors: &'a [&'a dyn Extractor],
    /// The lock that the caller holds.
    pub lock: &'a UpkeepLock,
}

impl Scanner<'_> {
    /// Records the roots and descriptors that are asked for, and returns the places to scan: with no
    /// paths, every root.
    pub fn admit(&self, paths: &[PathBuf]) -> Result<Places> {
        self.store.write(|tx| {
            recipe::extend(tx, &self.options.descriptors)?;
            roots::admit(tx, paths, self.options)
        })
    }

    /// Brings the records of `places` up to date. `entering` hears of each folder before it is listed.
    pub fn scan(
        &self,
        places: &Places,
        observer: Observer,
        entering: &mut dyn FnMut(&Path),
    ) -> Result<IndexReport> {
        let start = SystemTime::now();
        let (roots, changes) = self.find_changes(places, observer, entering)?;
        let Changes { to_read, mut gone, mut unopened, unchanged, kept, mounts } = changes;
        log::info!("{} files to read and {} gone", to_read.len(), gone.len());
        let recipe = self.store.read(recipe::current)?;
        let Writer { mut report, vanished, unreadable, .. } =
            self.read(&to_read, &recipe, rayon::current_num_threads(), observer)?;
        self.refresh_meshes(&mut report, observer)?;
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
        if self.lock.is_shared {
            gone.retain(|path| !Stamp::at(path).is_changed_since(start));
        }
        // Files are removed last, so that one that has moved still finds its shape.
        write_in_batches(self.store, &gone, ("Removing", observer), |tx, batch| {
            batch.iter().try_for_each(|path| tx.remove_file(path).map(|it| report.removed += it))
        })?;
        report.skipped = self.record_unopened(places, unopened, &mounts)?;
        Ok(report)
    }

    /// The files that a scan of `places` would read, each with its length.
    pub fn pending(&self, places: &Places, observer: Observer) -> Result<Vec<(ModelPath, u64)>> {
        let (_, changes) = self.find_changes(places, observer, &mut |_| ())?;
        Ok(changes.to_read.into_iter().map(|it| (it.path, it.stamp.length)).collect())
    }

    /// Reads some pending files on `threads` threads, and records their models. It fails if it can
    /// see none of them, as on a machine that lacks their drive.
    pub fn take_in(
        &self,
        files: &[PathBuf],
        threads: usize,
        observer: Observer,
    ) -> Result<IndexReport> {
        let found = Vec::from_iter(files.iter().filter_map(|path| Found::at(path).ok()));
        // A few files may have been deleted since they were listed, but not their whole drive.
        if let (Some(path), None) = (files.first(), found.first())
            && self.store.read(Roots::load)?.above(path).next().is_some_and(roots::is_missing)
        {
            return Err(Error::OutOfSight(path.as_path().into()));
        }
        Ok(self.read(&found, &self.store.read(recipe::current)?, threads, observer)?.report)
    }

    fn find_changes(
        &self,
        places: &Places,
        observer: Observer,
        entering: &mut dyn FnMut(&Path),
    ) -> Result<(Roots, Changes)> {
        let (roots, mounts) =
            self.store.read(|tx| Ok::<_, Error>((Roots::load(tx)?, tx.mounts()?)))?;
        let survey = walk::survey(&roots, &mounts, places, observer, entering)?;
        let retry = self.options.retry_skipped;
        Ok((roots, self.store.read(|tx| Changes::find(tx, places, survey, retry))?))
    }

    pub(crate) fn intake<'a>(&'a self, recipe: &'a Recipe) -> Intake<'a> {
        let descriptors = recipe.columns.iter().map(|(_, it)| it as &dyn Extractor);
        let extractors = descriptors.chain(self.extractors.to_vec()).collect();
        Intake::new(self.store, extractors, self.options.memory)
    }

    fn read<'a>(
        &'a self,
        files: &[Found],
        recipe: &'a Recipe,
        threads: usize,
        observer: Observer,
    ) -> Result<Writer<'a>> {
        let intake = self.intake(recipe);
        let mut writer = Writer::new(self.store, recipe);
        let commit = |outcomes| writer.commit(intake.take_finished(), outcomes);
        read_files(files, &intake, (self.options.memory, threads), ("Indexing", observer), commit)?;
        Ok(writer)
    }

    /// Records what could not be opened and where drives are, and returns all that is skipped.
    fn record_unopened(
        &self,
        places: &Places,
        unopened: Vec<Skipped>,
        mounts: &[ModelPath],
    ) -> Result<Vec<Skipped>> {
        self.store.write(|tx| {
            tx.update_mounts(mounts)?;
            let (mut skipped, mut elsewhere) = (Vec::new(), Vec::new());
            places.iter().try_for_each(|place| tx.clear_unopened_under(&place))?;
            for entry in unopened {
                if places.cover(&entry.path) {
                    tx.add_skipped(None, &entry)?;
                } else {
                    elsewhere.push(entry);
                }
            }
            for place in places.iter() {
                skipped.extend(tx.skipped_under(&place)?);
            }
            skipped.extend(elsewhere);
            skipped.sort();
            Ok(skipped)
        })
    }
}
