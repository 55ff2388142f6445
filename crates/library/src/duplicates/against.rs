//! What a library shares with a folder, or with another library that is named by its place.

use std::path::Path;

use akin3d_formats::kind_of;
use akin3d_model::{Error, Observer, Result, columns, locate};
use akin3d_relations::Duplicates;
use akin3d_scan::IndexOptions;
use akin3d_scan::roots::Roots;
use akin3d_store::IfMissing;

use crate::duplicates::find::DuplicateOptions;
use crate::library::Library;

impl Library {
    /// Like [`Library::duplicates`], against the library, folder, archive or model at `other`.
    ///
    /// A folder that this library has indexed is set against the rest of it. Any other is read
    /// now, and is not added.
    pub fn duplicates_against(
        &self,
        other: &Path,
        options: DuplicateOptions,
        observer: Observer,
    ) -> Result<Duplicates> {
        if !other.is_dir() && kind_of(other).is_none() {
            let other = Library::open(other, IfMissing::Fail)?;
            return self
                .duplicates(DuplicateOptions { against: Some(&other), ..options }, observer);
        }
        let folder = locate::absolute(other)?;
        let is_indexed = self.store.read(|tx| {
            let is_in_a_root = Roots::load(tx)?.above(&folder).next().is_some();
            Ok::<_, Error>(is_in_a_root && tx.has_files_under(&folder)?)
        })?;
        if is_indexed {
            let options = DuplicateOptions { against: Some(self), ..options };
            return self.find_duplicates(options, Some(&folder), observer);
        }
        // Rankings propose pairs only between libraries of the same descriptors.
        let ranked = columns::default_columns(&self.store.read(|tx| tx.columns())?);
        let descriptors = ranked.iter().filter_map(|it| columns::named_by(it).transpose());
        let scan = IndexOptions {
            descriptors: descriptors.collect::<Result<_>>()?,
            embed: false,
            ..IndexOptions::default()
        };
        let outside = Library::in_memory()?;
        let unread = outside.index(&[folder.to_path_buf()], &scan, observer)?.skipped;
        let options = DuplicateOptions { against: Some(&outside), ..options };
        let mut found = self.find_duplicates(options, Some(&folder), observer)?;
        found.skipped.extend(unread);
        Ok(found)
    }
}
