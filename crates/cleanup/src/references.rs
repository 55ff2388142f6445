//! Why a file cannot simply go: what it is, and what would miss it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use akin3d_formats::{kind_of, split_archive_path};
use akin3d_model::{Error, Observer, Progress};

use crate::Catalogue;
use crate::quarantine::{is_discarded, walk};

/// Text formats that are no models, but load models by name.
const REFERRERS: [&str; 7] = ["scad", "urdf", "xacro", "sdf", "mjcf", "xml", "usda"];
const MAX_REFERRER_BYTES: u64 = 16 << 20;

pub const NEEDED: &str =
    "another file refers to it, so its place needs a link; add --link to move it";
pub const ONE_FILE: &str = "it is the kept file itself, through a link or another mount";
pub const MARKED: &str = "it is marked as not a duplicate";

#[derive(Default)]
pub struct References {
    /// For the real path of a side file or of a link's target, the files that need it.
    users: HashMap<PathBuf, Vec<PathBuf>>,
    /// For a file name in lower case, the folders inside which some text file may mean it.
    mentions: HashMap<OsString, HashSet<PathBuf>>,
}

impl References {
    /// Finds side files and links and, if it `reads_text`, the models that text files name.
    pub fn find(
        known: &dyn Catalogue,
        reads_text: bool,
        observer: Observer,
    ) -> Result<Self, Error> {
        let mut found = Self::default();
        known.side_files().iter().for_each(|(model, side)| found.add(model, side));
        for (entry, done) in walk(known.roots()).zip(0..) {
            if done % 1024 == 0 {
                Progress { stage: "Looking for references", done, total: None }.report(observer)?;
            }
            let extension = entry.path().extension().unwrap_or_default();
            if entry.path_is_symlink() {
                found.add(entry.path(), entry.path());
            } else if reads_text
                && REFERRERS.iter().any(|it| extension.eq_ignore_ascii_case(it))
                && entry.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_REFERRER_BYTES)
            {
                found.read_mentions(entry.path());
            }
        }
        Ok(found)
    }

    fn add(&mut self, user: &Path, target: &Path) {
        if let Ok(real) = target.canonicalize() {
            self.users.entry(real).or_default().push(user.into());
        }
    }

    fn read_mentions(&mut self, referrer: &Path) {
        // A robot's description lies in one folder of its package and its meshes in another.
        let package = referrer.ancestors().take(3).last().unwrap_or(referrer);
        let bytes = fs::read(referrer).unwrap_or_default();
        for word in String::from_utf8_lossy(&bytes).split(['"', '\'', '<', '>', '@', '/', '\\']) {
            if kind_of(Path::new(word)).is_some() {
                let name = OsString::from(word).to_ascii_lowercase();
                self.mentions.entry(name).or_default().insert(package.into());
            }
        }
    }

    /// The models that load this file, and the links that lead to it.
    pub fn users(&self, path: &Path) -> Vec<&PathBuf> {
        let real = (!self.users.is_empty()).then(|| path.canonicalize().ok()).flatten();
        real.and_then(|real| self.users.get(&real)).into_iter().flatten().collect()
    }

    /// Whether a text file nearby holds this file's name.
    pub fn is_mentioned(&self, path: &Path) -> bool {
        let packages =
            self.mentions.get(&path.file_name().unwrap_or_default().to_ascii_lowercase());
        packages.is_some_and(|packages| path.ancestors().any(|folder| packages.contains(folder)))
    }
}

/// Why no option moves this file, if none does. Nor is another given up for it.
pub fn why_fixed(path: &Path) -> Option<&'static str> {
    if split_archive_path(path).is_some() {
        Some("it is inside an archive")
    } else if is_discarded(path) {
        Some("it is in a bin, a snapshot or the like")
    } else if path.is_symlink() {
        Some("it is a link")
    } else {
        path.ancestors()
            .skip(1)
            .any(Path::is_symlink)
            .then_some("it lies behind a link to a folder")
    }
}

/// Whether two paths lead to one file.
pub fn is_one_file(a: &Path, b: &Path) -> bool {
    // Two mounts of a disk differ in device and inode, but no copy keeps the time of last change.
    #[cfg(unix)]
    if let (Ok(ours), Ok(theirs)) = (a.metadata(), b.metadata()) {
        use std::os::unix::fs::MetadataExt;
        let stamp = |it: &fs::Metadata| (it.ctime(), it.ctime_nsec(), it.modified().ok());
        return match ours.dev() == theirs.dev() {
            true => ours.ino() == theirs.ino(),
            false => a.file_name() == b.file_name() && stamp(&ours) == stamp(&theirs),
        };
    }
    same_file::is_same_file(a, b).unwrap_or(false)
}
