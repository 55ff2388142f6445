//! Which folders are duplicated whole: the same names with the same bytes, all the way down.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use akin3d_formats::{QUARANTINE_FOLDER, is_clutter, is_version_control};
use walkdir::WalkDir;

/// The sets of two or more `folders` that are duplicates of each other.
pub fn twins(folders: BTreeSet<&Path>) -> Vec<Vec<&Path>> {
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
    alike
}

/// The files in a folder, less what file managers and servers leave there. It fails for a folder
/// that is more than its files: one that holds a link, or is a working copy under version control.
pub fn files_in(folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut walk =
        WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next().transpose()? {
        let (name, kind) = (entry.file_name(), entry.file_type());
        if is_version_control(name) || !kind.is_dir() && !kind.is_file() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        match (is_clutter(entry.path()) || name == QUARANTINE_FOLDER, kind.is_dir()) {
            (true, true) => walk.skip_current_dir(),
            (false, false) => files.push(entry.into_path()),
            _ => {}
        }
    }
    Ok(files)
}

fn fingerprint(folder: &Path, depth: usize, with_bytes: bool) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    for file in files_in(folder, depth)? {
        hasher.update(&file.as_os_str().as_encoded_bytes()[folder.as_os_str().len()..]);
        hasher.update(b"\0").update(&file.metadata()?.len().to_le_bytes());
        if with_bytes {
            hasher.update(akin3d_files::hash_file(&file)?.as_bytes());
        }
    }
    Ok(hasher.finalize())
}
