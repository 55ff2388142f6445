//! How the disk differs from the records.

use std::collections::BTreeSet;

use akin3d_model::{Result, Stamp};
use akin3d_store::{ModelPath, Skipped, Transaction};
use rayon::prelude::*;

use crate::places::Places;
use crate::walk::{Found, Survey};

/// The work of one scan.
#[derive(Default)]
pub(crate) struct Changes {
    /// Files that are new or changed, or whose records are out of date.
    pub to_read: Vec<Found>,
    /// Recorded files that are no longer there, or are now excluded.
    pub gone: Vec<ModelPath>,
    pub unopened: Vec<Skipped>,
    pub mounts: Vec<ModelPath>,
    /// The models in files that need not be read.
    pub unchanged: u64,
    /// The models in what could not be opened.
    pub kept: u64,
}

impl Changes {
    pub fn find(
        tx: &Transaction,
        places: &Places,
        Survey { files, unopened, mounts }: Survey,
        retry_skipped: bool,
    ) -> Result<Self> {
        let mut stale = stale_files(tx, places, retry_skipped)?;
        let closed: Places = unopened.iter().map(|skipped| skipped.path.to_path_buf()).collect();
        let mut changes = Self { unopened, mounts, ..Self::default() };

        // Both lists are sorted, so one pass pairs them without holding the records in memory.
        let mut is_current = vec![false; files.len()];
        for place in places.iter() {
            let mut at = files.partition_point(|found| found.path < place);
            tx.each_file_under(&place, |path, stamp, models| {
                at += files[at..].iter().take_while(|found| found.path.as_bytes() < path).count();
                match files.get(at).filter(|found| found.path.as_bytes() == path) {
                    Some(found) => {
                        is_current[at] = !stale.remove(&found.path) && found.stamp.matches(stamp);
                        changes.unchanged += if is_current[at] { models } else { 0 };
                    }
                    None => match ModelPath::from_bytes(path) {
                        path if closed.cover(&path) => changes.kept += models,
                        path => changes.gone.push(path),
                    },
                }
            })?;
        }
        let outdated = files.into_iter().zip(is_current).filter(|(_, is_current)| !is_current);
        changes.to_read.extend(outdated.map(|(found, _)| found));

        // Every shape must have the library's descriptors, also outside the scanned places.
        let outside = stale.iter().filter(|path| !places.cover(path));
        changes.to_read.extend(outside.filter_map(|path| Found::at(path).ok()));
        Ok(changes)
    }
}

/// The files to read again even if their own stamps are the same.
fn stale_files(tx: &Transaction, places: &Places, retry: bool) -> Result<BTreeSet<ModelPath>> {
    let mut stale = BTreeSet::from_iter(tx.files_lacking_vectors()?);
    for place in places.iter() {
        stale.extend(tx.files_with_refusals_under(&place, retry)?);
        let side_files = tx.side_files_under(&place)?.into_par_iter();
        let changed = side_files.filter(|(_, side)| !Stamp::at(&side.path).matches(&side.stamp));
        stale.par_extend(changed.map(|(owner, _)| owner));
    }
    Ok(stale)
}
