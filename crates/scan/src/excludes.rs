//! The globs by which a root leaves files and folders out.

use std::path::{Path, PathBuf};

use akin3d_model::{Error, Result, locate};
use akin3d_store::Root;
use globset::{Glob, GlobSet, GlobSetBuilder};

/// One root's globs. Each is tried on an entry's name, and on its path from the root with and
/// without a leading slash.
#[derive(Clone)]
pub(crate) struct Excludes {
    root: PathBuf,
    globs: GlobSet,
}

impl Excludes {
    pub fn of(root: &Root) -> Result<Self> {
        let mut globs = GlobSetBuilder::new();
        for pattern in &root.excludes {
            // Downloads are often named like `[Artist] Kit`, so the text itself matches too.
            globs.add(Glob::new(pattern)?).add(Glob::new(&globset::escape(pattern))?);
        }
        Ok(Self { root: root.path.to_path_buf(), globs: globs.build()? })
    }

    /// Whether a glob matches `path` itself, whatever the folders above it.
    pub fn matches(&self, path: &Path) -> bool {
        let Ok(relative) = path.strip_prefix(&self.root) else { return false };
        relative.file_name().is_some_and(|name| {
            [Path::new(name), relative, &Path::new("/").join(relative)]
                .into_iter()
                .any(|form| self.globs.is_match(form))
        })
    }
}

/// The globs to keep with `root` for one that the user typed. A path that leads into the root, from
/// the working folder or from the top, becomes one from the root, and so survives a relocation.
pub(crate) fn stored_forms(typed: &str, root: &Path) -> Result<Vec<String>> {
    let pattern = typed.trim_end_matches(std::path::is_separator);
    let plain = pattern.strip_prefix("./").unwrap_or(pattern);
    Glob::new(plain).map_err(Error::Glob)?;
    let mut forms = vec![plain.to_owned()];
    if pattern.contains(std::path::is_separator)
        && let Ok(inside) = locate::absolute(pattern.as_ref())?.strip_prefix(root)
        && inside != Path::new(plain)
    {
        forms.retain(|_| Path::new(pattern).is_relative());
        forms
            .push(format!("/{}", inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")));
    }
    Ok(forms)
}
