//! What changed between two folders of models.

use std::path::Path;

use akin3d_model::{Error, Observer, Result};
use akin3d_relations::{Diff, DiffOptions};
use akin3d_scan::IndexOptions;
use akin3d_store::IfMissing;

use crate::compare::check_options;
use crate::library::Library;

/// What changed from the models in `old` to those in `new`, which are folders or archives.
pub fn diff(old: &Path, new: &Path, options: DiffOptions, observer: Observer) -> Result<Diff> {
    let folder = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
    let library = Library::open(&folder.path().join("diff.db"), IfMissing::Create)?;
    library.index(&[old.into(), new.into()], &IndexOptions::default(), observer)?;
    library.diff(old, new, options, observer)
}

impl Library {
    /// Like [`diff`], for two folders of this library as they were last indexed.
    pub fn diff(
        &self,
        old: &Path,
        new: &Path,
        options: DiffOptions,
        observer: Observer,
    ) -> Result<Diff> {
        check_options(options.comparing)?;
        self.finder().diff(old, new, options, observer)
    }
}
