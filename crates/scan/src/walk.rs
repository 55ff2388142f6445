//! Finds the model files and archives on disk, and says what it could not look into.

use std::fs::{self, DirEntry, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use akin3d_formats::{QUARANTINE_FOLDER, is_clutter, kind_of};
use akin3d_model::{Observer, Progress, Result, Stamp, identity};
use akin3d_store::{ModelPath, Skipped};
use rayon::prelude::*;

use crate::excludes::Excludes;
use crate::places::Places;
use crate::roots;
use crate::roots::Roots;

/// How many folders are listed between two reports of progress.
const FOLDERS_AT_ONCE: usize = 256;
/// Fewer entries than this are not worth sharing among threads.
const ENTRIES_AT_ONCE: usize = 256;

const MISSING: &str = "it is missing, as when a drive is unplugged, so its models are kept; use \
                       \"akin3d relocate\" if it has moved, or \"akin3d forget\" to drop them";

/// A file on disk that may hold models.
pub(crate) struct Found {
    pub path: ModelPath,
    pub stamp: Stamp,
}

impl Found {
    pub fn at(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.into(), stamp: Stamp::of(&fs::metadata(path)?) })
    }
}

/// What is on disk.
#[derive(Default)]
pub(crate) struct Survey {
    /// In the order of their paths.
    pub files: Vec<Found>,
    /// What could not be looked into. The models that are recorded there stay.
    pub unopened: Vec<Skipped>,
    /// The folders where another drive begins.
    pub mounts: Vec<ModelPath>,
}

#[derive(Clone)]
struct Folder {
    path: PathBuf,
    device: u64,
    excludes: Arc<[Excludes]>,
}

enum Entry {
    File(Found),
    Folder { folder: Folder, is_mount: bool },
    LinkToFolder(Folder),
    Unopened(Skipped),
}

pub(crate) fn survey(
    roots: &Roots,
    known_mounts: &[ModelPath],
    places: &Places,
    observer: Observer,
    entering: &mut dyn FnMut(&Path),
) -> Result<Survey> {
    let mut walk = Walk::default();
    let missing = roots.missing_around(places);
    for place in places.iter() {
        let inner_roots = roots.under(&place).map(|root| &root.path).filter(|path| **path != place);
        for start in inner_roots.chain([&place]) {
            walk.real
                .insert(roots.above(start).last().map_or(start, |root| &root.path).to_path_buf());
            let Some(excludes) = roots.excludes_inside(start)? else { continue };
            if missing.cover(start) {
                walk.add(unopened(start, MISSING));
            } else if let Some(entry) = start_at(start, excludes.into(), roots.contains(start)) {
                walk.add(entry);
            }
        }
    }
    for mount in known_mounts {
        let in_scan = places.cover(mount) || places.iter().any(|place| place.starts_with(mount));
        if in_scan
            && !roots.contains(mount)
            && roots.excludes_inside(mount)?.is_some()
            && roots::is_unmounted(mount)
        {
            walk.add(unopened(mount, MISSING));
        }
    }
    walk.run(roots, observer, entering)?;
    walk.survey.files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(walk.survey)
}

#[derive(Default)]
struct Walk {
    survey: Survey,
    folders: Vec<Folder>,
    links: Vec<Folder>,
    /// The real places whose files are indexed, under their own names or through a link.
    real: Places,
}

impl Walk {
    fn run(
        &mut self,
        roots: &Roots,
        observer: Observer,
        entering: &mut dyn FnMut(&Path),
    ) -> Result<()> {
        while !self.folders.is_empty() || self.follow_links() {
            let done = self.survey.files.len() as u64;
            Progress { stage: "Finding files", done, total: None }.report(observer)?;
            let batch = self.folders.split_off(self.folders.len().saturating_sub(FOLDERS_AT_ONCE));
            batch.iter().for_each(|folder| entering(&folder.path));
            let listings: Vec<_> = batch.par_iter().map(|folder| list(folder, roots)).collect();
            listings.into_iter().flatten().for_each(|entry| self.add(entry));
        }
        Ok(())
    }

    fn add(&mut self, entry: Entry) {
        match entry {
            Entry::File(found) => self.survey.files.push(found),
            Entry::Folder { folder, is_mount } => {
                self.survey.mounts.extend(is_mount.then(|| folder.path.as_path().into()));
                self.folders.push(folder);
            }
            Entry::LinkToFolder(folder) => self.links.push(folder),
            Entry::Unopened(skipped) => self.survey.unopened.push(skipped),
        }
    }

    /// Queues the links that lead somewhere new, and returns whether there are any. They wait for
    /// the real folders and go in order, so the path under which a folder is indexed is always the same.
    fn follow_links(&mut self) -> bool {
        self.links.sort_by(|a, b| a.path.cmp(&b.path));
        for link in std::mem::take(&mut self.links) {
            let holder = link.path.parent().and_then(|parent| parent.canonicalize().ok());
            match link.path.canonicalize() {
                Err(error) => self.add(unopened(&link.path, cannot_read(&error))),
                Ok(target) if holder.is_some_and(|holder| holder.starts_with(&target)) => {
                    let reason =
                        "this link leads to a folder above it, a loop, and is not followed";
                    self.add(unopened(&link.path, reason));
                }
                Ok(target) if self.real.cover(&target) || roots::in_quarantine(&target) => {}
                Ok(target) => {
                    self.real.insert(target);
                    self.folders.push(link);
                }
            }
        }
        !self.folders.is_empty()
    }
}

fn start_at(path: &Path, excludes: Arc<[Excludes]>, is_root: bool) -> Option<Entry> {
    let metadata = match fs::symlink_metadata(path) {
        Ok(metadata) => metadata,
        Err(error) => return failure(path, &error),
    };
    if is_root && !path.is_dir() && kind_of(path).is_none() {
        return Some(unopened(path, akin3d_formats::Error::NotAModel));
    }
    let above = Folder { path: PathBuf::new(), device: identity(&metadata).0, excludes };
    classify(path.into(), &metadata, &above)
}

fn list(folder: &Folder, roots: &Roots) -> Vec<Entry> {
    let look_at = |entry: &DirEntry| {
        let name = entry.file_name();
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_file && kind_of(name.as_ref()).is_none() || name == QUARANTINE_FOLDER {
            return None;
        }
        let path = folder.path.join(name);
        // A root inside this one has its own start.
        if roots.contains(&path)
            || is_clutter(&path)
            || folder.excludes.iter().any(|it| it.matches(&path))
        {
            return None;
        }
        match entry.metadata() {
            Ok(metadata) => classify(path, &metadata, folder),
            Err(error) => failure(&path, &error),
        }
    };
    match fs::read_dir(&folder.path).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(entries) => {
            entries.par_iter().with_min_len(ENTRIES_AT_ONCE).filter_map(look_at).collect()
        }
        Err(error) => Vec::from_iter(failure(&folder.path, &error)),
    }
}

fn classify(path: PathBuf, metadata: &Metadata, above: &Folder) -> Option<Entry> {
    let target = match metadata.is_symlink().then(|| fs::metadata(&path)) {
        None => metadata,
        Some(Ok(ref target)) => &target.clone(),
        Some(Err(error)) => {
            // Whatever its name, it may lead to a folder on a drive that is unplugged.
            return Some(unopened(&path, format!("this link cannot be followed: {error}")));
        }
    };
    if target.is_dir() {
        let device = identity(target).0;
        let folder = Folder { path, device, excludes: above.excludes.clone() };
        Some(match metadata.is_symlink() {
            true => Entry::LinkToFolder(folder),
            false => Entry::Folder { folder, is_mount: device != above.device },
        })
    } else if kind_of(&path).is_none() {
        None
    } else if target.is_file() {
        Some(Entry::File(Found { path: path.into(), stamp: Stamp::of(target) }))
    } else {
        Some(unopened(&path, "this is a pipe, a socket or a device, not an ordinary file"))
    }
}

/// `None` for what was deleted under the walk's feet.
fn failure(path: &Path, error: &io::Error) -> Option<Entry> {
    let deleted = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    (!deleted).then(|| unopened(path, cannot_read(error)))
}

pub(crate) fn cannot_read(error: &io::Error) -> String {
    format!("it cannot be read: {error}; models already indexed from it are kept")
}

fn unopened(path: &Path, reason: impl ToString) -> Entry {
    Entry::Unopened(Skipped::new(path, reason))
}
