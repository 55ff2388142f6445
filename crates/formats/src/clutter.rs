//! Recognises system clutter among a user's files: trash, snapshots, version control and sidecars.

use std::ffi::OsStr;
use std::path::Path;

/// The name of the folders that a clean-up moves files into. No scan enters one.
pub const QUARANTINE_FOLDER: &str = ".akin3d-quarantine";

const TRASH: &[&str] = &[
    ".Trash",
    ".Trashes",
    "$RECYCLE.BIN",
    "RECYCLER",
    "#recycle",
    "@Recycle",
    ".recycle",
    ".Recycle.Bin",
    ".@Recycle",
    "Network Trash Folder",
    "files_trashbin",
    "lost+found",
];
const SNAPSHOTS: &[&str] = &[
    "#snapshot",
    "@Recently-Snapshot",
    ".snapshot",
    ".snapshots",
    "~snapshot",
    ".zfs",
    "Backups.backupdb",
    "System Volume Information",
    ".DocumentRevisions-V100",
    ".stversions",
    ".dropbox.cache",
    ".sync",
    ".SynologyWorkingDirectory",
    "files_versions",
];
const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".bzr", ".jj", ".dvc", ".plastic"];
const SIDECARS: &[&str] = &[
    "@eaDir",
    ".@__thumb",
    ".AppleDouble",
    "__MACOSX",
    ".DS_Store",
    ".Spotlight-V100",
    ".fseventsd",
    ".TemporaryItems",
    "Thumbs.db",
    "desktop.ini",
    ".directory",
];
/// Followed by a user's number, a date, or the name of the file that they belong to.
const PREFIXES: &[&str] = &[".Trash-", "@GMT-", "._"];

/// Whether the last component of `path` is a trash folder, a snapshot, a version control folder, or
/// a sidecar that a NAS or a file manager made. None of these holds the user's current files.
pub fn is_clutter(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    let name = path.file_name().unwrap_or_default();
    let mut known = [TRASH, SNAPSHOTS, VERSION_CONTROL, SIDECARS].into_iter().flatten();
    known.any(|known| name.eq_ignore_ascii_case(known))
        || PREFIXES.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
        || path.ends_with(".local/share/Trash")
}

/// Whether a folder or file of this name makes its parent a working copy under version control.
pub fn is_version_control(name: &OsStr) -> bool {
    VERSION_CONTROL.iter().any(|known| name.eq_ignore_ascii_case(known))
}
