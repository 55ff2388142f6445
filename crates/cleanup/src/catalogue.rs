//! What a clean-up needs from its caller.

use std::path::{Path, PathBuf};

/// What is known of the files. All paths are absolute, with links to folders resolved.
pub trait Catalogue {
    /// The indexed folders and files.
    fn roots(&self) -> &[PathBuf];

    /// Each model that loads a side file, with that file.
    fn side_files(&self) -> &[(PathBuf, PathBuf)];

    /// Whether the user has marked two files as not duplicates.
    fn are_apart(&self, a: &Path, b: &Path) -> bool;

    /// How flawed a model's mesh is; see [`count_defects`](crate::count_defects).
    fn defects(&self, model: &Path) -> usize;

    /// Why `copy` is not identical to `kept`, or with `allow_same` of the same shape, by what both
    /// hold now. Files with the `same_bytes` may still differ in their side files.
    fn check(
        &self,
        kept: &Path,
        copy: &Path,
        same_bytes: bool,
        allow_same: bool,
    ) -> Result<(), String>;
}
