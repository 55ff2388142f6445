//! Which folders are duplicated whole: the same names with the same bytes, all the way down.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use crate::QUARANTINE_FOLDER;

/// What file managers leave in any folder that they show.
const LITTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", QUARANTINE_FOLDER];

/// For each of `folders` that is duplicated whole, the twin with the shortest path.
pub fn originals(folders: BTreeSet<&Path>) -> HashMap<&Path, &Path> {
    let mut alike = vec![Vec::from_iter(folders)];
    // Bytes are read only where names and lengths already agree.
    for (depth, with_bytes) in [(1, false), (usize::MAX, false), (usize::MAX, true)] {
        let mut by_print = HashMap::<_, Vec<&Path>>::new();
        for folder in alike.into_iter().flatten() {
            if let Ok(print) = fingerprint(folder, depth, with_bytes) {
                by_print.entry(print).or_default().push(folder);
            }
        }
        alike = by_print.into_values().filter(|twins| twins.len() > 1).collect();
    }
    let mut originals = HashMap::new();
    for mut twins in alike {
        twins.sort_by_key(|folder| (folder.as_os_str().len(), *folder));
        originals.extend(twins.iter().map(|&folder| (folder, twins[0])));
    }
    originals
}

fn fingerprint(folder: &Path, depth: usize, with_bytes: bool) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !LITTER.iter().any(|name| entry.file_name() == *name)) {
        let entry = entry?;
        hasher.update(&entry.depth().to_le_bytes());
        hasher.update(entry.file_name().as_encoded_bytes()).update(b"\0");
        if entry.file_type().is_file() {
            hasher.update(&entry.metadata()?.len().to_le_bytes());
            if with_bytes {
                hasher.update_reader(File::open(entry.path())?)?;
            }
        } else if entry.file_type().is_symlink() {
            hasher.update(fs::read_link(entry.path())?.as_os_str().as_encoded_bytes());
        }
    }
    Ok(hasher.finalize())
}
