//! The parts of the disk that one scan is about.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use akin3d_store::ModelPath;

/// Files and folders, none of which is inside another.
#[derive(Debug, Default)]
pub struct Places(BTreeSet<PathBuf>);

impl Places {
    /// The places, in order.
    pub fn iter(&self) -> impl Iterator<Item = ModelPath> {
        self.0.iter().map(|place| place.as_path().into())
    }

    /// Whether `path` is at or inside one of the places.
    pub fn cover(&self, path: &Path) -> bool {
        !self.0.is_empty() && path.ancestors().any(|ancestor| self.0.contains(ancestor))
    }

    /// Adds a place, instead of those inside it.
    pub fn insert(&mut self, path: PathBuf) {
        if !self.cover(&path) {
            let inside = self.0.range(path.clone()..).take_while(|place| place.starts_with(&path));
            Vec::from_iter(inside.cloned()).iter().for_each(|place| _ = self.0.remove(place));
            self.0.insert(path);
        }
    }
}

impl FromIterator<PathBuf> for Places {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(paths: I) -> Self {
        let mut places = Self::default();
        paths.into_iter().for_each(|path| places.insert(path));
        places
    }
}
