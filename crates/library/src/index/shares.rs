//! A scan in steps, so that other processes and machines can share its reading.
//!
//! One process lists what is [pending](Library::pending), any number [take in](Library::take_in)
//! parts of that list, and a last [`Library::index`] removes what is gone and links what is new. Each
//! step may be repeated, since a file is recorded whole or not at all.

use std::fs;
use std::path::PathBuf;

use super::stamp::Stamp;
use super::walk::Found;
use super::{IndexOptions, IndexReport};
use crate::{Error, Library, ModelPath, Observer, Result};

impl Library {
    /// Records roots and descriptors as [`Library::index`] does, and returns the files that it would
    /// read, each with its length.
    pub fn pending(
        &self,
        paths: &[PathBuf],
        options: &IndexOptions,
        observer: Observer,
    ) -> Result<Vec<(ModelPath, u64)>> {
        let _lock = self.lock_for_scan(observer)?;
        let places = self.admit(paths, options)?;
        let (_, changes) = self.find_changes(&places, options, observer, &mut |_| Ok(()))?;
        Ok(changes.to_read.into_iter().map(|it| (it.path, it.stamp.length)).collect())
    }

    /// Reads some pending files on `threads` threads, and records their models. It fails if it can
    /// see none of them, as on a machine that lacks their drive.
    pub fn take_in(
        &self,
        files: &[PathBuf],
        options: &IndexOptions,
        threads: usize,
        observer: Observer,
    ) -> Result<IndexReport> {
        let found = |path: &PathBuf| {
            let stamp = Stamp::of(&fs::metadata(path).ok()?);
            Some(Found { path: path.as_path().into(), stamp })
        };
        let found = Vec::from_iter(files.iter().filter_map(found));
        // A few files may have been deleted since they were listed, but not their whole drive.
        if let (Some(path), None) = (files.first(), found.first()) {
            let roots = self.store.read(super::roots::Roots::load)?;
            if roots.above(path).next().is_some_and(super::roots::is_missing) {
                return Err(Error::OutOfSight(path.as_path().into()));
            }
        }
        let _lock = self.lock_for_scan(observer)?;
        Ok(self.read_files(&found, options, threads, observer)?.report)
    }
}
