//! Finding duplicates and variants.

use std::path::{Path, PathBuf};

use akin3d_align::Verdict;
use akin3d_model::{Observer, Result};
use akin3d_relations::{Duplicates, Request};
use akin3d_store::ModelPath;

use crate::library::Library;

/// What to report.
#[derive(Clone, Copy, Default)]
pub struct DuplicateOptions<'a> {
    /// Only these verdicts; with none, all of them.
    pub verdicts: &'a [Verdict],
    /// Only this library's models in these folders or archives; with none, all of them.
    pub folders: &'a [PathBuf],
    /// Only what the library shares with this other one.
    pub against: Option<&'a Library>,
    /// Whether rescaled copies can be `near` and `remeshed` too.
    pub any_scale: bool,
}

impl Library {
    /// Finds duplicates and variants. Verdicts are remembered, also when the call is cancelled.
    pub fn duplicates(&self, options: DuplicateOptions, observer: Observer) -> Result<Duplicates> {
        self.find_duplicates(options, None, observer)
    }

    /// With `border`, the other side is only what lies in that folder, and this side all the rest.
    pub(super) fn find_duplicates(
        &self,
        DuplicateOptions { verdicts, folders, against, any_scale }: DuplicateOptions,
        border: Option<&Path>,
        observer: Observer,
    ) -> Result<Duplicates> {
        let folders = &self.indexed_folders(folders)?;
        let request =
            Request { verdicts, folders, against: against.map(Library::finder), border, any_scale };
        let found = self.finder().duplicates(request, observer)?;
        let folder = border.map(|folder| ModelPath::from(folder).to_string());
        Ok(Duplicates { against: folder.or(against.map(Library::location)), ..found })
    }
}
