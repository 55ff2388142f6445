//! The files that something else would miss if they moved.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use akin3d_store::Transaction;
use walkdir::WalkDir;

use crate::{ModelPath, Observer, Progress, QUARANTINE_FOLDER, Result, locate};

/// Text formats that are no models, but load models by name.
const REFERRERS: [&str; 7] = ["scad", "urdf", "xacro", "sdf", "mjcf", "xml", "usda"];
const LONGEST_REFERRER: u64 = 16 << 20;

#[derive(Default)]
pub struct References {
    /// The real paths of side files and of the targets of links.
    targets: HashSet<PathBuf>,
    /// For a file name in lower case, the folders inside which some text file may mean it.
    mentions: HashMap<OsString, HashSet<PathBuf>>,
}

impl References {
    /// Looks at the side files that the library knows, and at links and text files in its roots.
    pub fn find(records: &Transaction, observer: Observer) -> Result<Self> {
        let (mut found, mut done) = (Self::default(), 0);
        for root in records.roots()? {
            let side_files = records.side_files_under(&root.path)?;
            found
                .targets
                .extend(side_files.iter().filter_map(|(_, side)| side.path.canonicalize().ok()));
            let walk = WalkDir::new(&root.path).into_iter();
            for entry in walk.filter_entry(|entry| entry.file_name() != QUARANTINE_FOLDER).flatten()
            {
                if done % 1024 == 0 {
                    Progress { stage: "Looking for references", done, total: None }
                        .report(observer)?;
                }
                done += 1;
                let extension = entry.path().extension().unwrap_or_default();
                if entry.path_is_symlink() {
                    found.targets.extend(entry.path().canonicalize());
                } else if REFERRERS.iter().any(|it| extension.eq_ignore_ascii_case(it))
                    && entry.metadata().is_ok_and(|it| it.is_file() && it.len() <= LONGEST_REFERRER)
                {
                    found.read_mentions(entry.path());
                }
            }
        }
        Ok(found)
    }

    fn read_mentions(&mut self, referrer: &Path) {
        // A robot's description lies in one folder of its package and its meshes in another.
        let package = referrer.ancestors().take(3).last().unwrap_or(referrer);
        let bytes = fs::read(referrer).unwrap_or_default();
        for word in String::from_utf8_lossy(&bytes).split(['"', '\'', '<', '>', '@', '/', '\\']) {
            if akin3d_formats::kind_of(Path::new(word)).is_some() {
                let name = OsString::from(word).to_ascii_lowercase();
                self.mentions.entry(name).or_default().insert(package.into());
            }
        }
    }

    /// Why the file at `path` must stay where it is, if it must.
    pub fn reason_to_stay(&self, path: &ModelPath) -> Option<&'static str> {
        let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
        let is_mentioned = self
            .mentions
            .get(&name)
            .is_some_and(|packages| path.ancestors().any(|folder| packages.contains(folder)));
        if akin3d_formats::split_archive_path(path).is_some() {
            Some("it is inside an archive")
        } else if path.is_symlink() {
            Some("it is a link")
        } else if locate::absolute(path).is_ok_and(|real| real != *path) {
            Some("it lies behind a link to a folder")
        } else if is_mentioned || path.canonicalize().is_ok_and(|real| self.targets.contains(&real))
        {
            Some("another file refers to it")
        } else {
            None
        }
    }
}

pub const ONE_FILE: &str = "it is the same file as the one that is kept, through a link";

/// Whether two paths lead to one file.
pub fn is_one_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}
