//! Where moved files wait: `ROOT/.akin3d-quarantine/RUN/` and then their paths inside the root.
//!
//! The layout is the whole record, and each move is one rename. So whenever a crash comes, every
//! file is in one of its two places, and the way back needs nothing from the library.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use akin3d_files::{hash_file, rename_new};
use akin3d_formats::{QUARANTINE_FOLDER, is_clutter, kind_of};
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

/// Ends the name of a run that left links.
pub const LINKS: &str = "-links";

/// The files that one applied plan holds in quarantine.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Run {
    /// Its number, and a mark of its plan. Later runs sort last.
    pub name: String,
    /// How many files it holds.
    pub files: u64,
    /// Their length.
    pub bytes: u64,
    /// When it was made, or last partly undone.
    #[serde(skip)]
    pub time: Option<SystemTime>,
    /// Each file with the path that it came from.
    #[serde(skip)]
    pub places: Vec<(PathBuf, PathBuf)>,
}

/// The applied plans that can be undone, oldest first.
pub fn runs(roots: &[PathBuf]) -> Vec<Run> {
    // A folder that was a root when its files moved may now lie anywhere inside another.
    let inner = walk(roots).filter(|entry| entry.file_name() == QUARANTINE_FOLDER);
    let mut bases = bases(roots);
    bases.extend(inner.filter_map(|entry| Some(entry.path().parent()?.into())));
    let mut runs = BTreeMap::<String, Run>::new();
    for base in bases {
        let quarantine = base.join(QUARANTINE_FOLDER);
        for entry in
            WalkDir::new(&quarantine).min_depth(2).sort_by_file_name().into_iter().flatten()
        {
            let mut steps = entry.path().iter().skip(quarantine.iter().count());
            // What file managers leave here is not put back, but a model always is.
            let is_litter = steps.clone().any(is_clutter) && kind_of(entry.path()).is_none()
                || steps.clone().any(|step| step == ".AppleDouble");
            if let Some(name) = steps.next().filter(|_| entry.file_type().is_file() && !is_litter) {
                let run = runs.entry(name.to_string_lossy().into()).or_default();
                run.time =
                    run.time.or_else(|| quarantine.join(name).metadata().ok()?.modified().ok());
                run.files += 1;
                run.bytes += entry.metadata().map_or(0, |file| file.len());
                run.places.push((entry.path().into(), base.join(PathBuf::from_iter(steps))));
            }
        }
    }
    runs.into_iter().map(|(name, run)| Run { name, ..run }).collect()
}

/// All that is in the roots, without the insides of quarantines, bins and the like.
pub fn walk(roots: &[PathBuf]) -> impl Iterator<Item = DirEntry> {
    roots.iter().flat_map(|root| {
        let is_live = |entry: &DirEntry| {
            let (name, folder) =
                (entry.file_name(), entry.path().parent().and_then(Path::file_name));
            entry.depth() == 0
                || name == QUARANTINE_FOLDER
                || !is_clutter(entry.path()) && folder.is_none_or(|it| it != QUARANTINE_FOLDER)
        };
        WalkDir::new(root).into_iter().filter_entry(is_live).flatten()
    })
}

/// Whether a path leads through a quarantine, a bin, a snapshot or the like, which may be emptied.
pub fn is_discarded(path: &Path) -> bool {
    path.ancestors().any(|it| it.ends_with(QUARANTINE_FOLDER) || is_clutter(it))
}

/// The folders that get a quarantine. A root that is one file, or was, has its own beside it.
pub fn bases(roots: &[PathBuf]) -> BTreeSet<PathBuf> {
    let bases = roots.iter().filter_map(|root| root.ancestors().take(2).find(|it| it.is_dir()));
    bases.map(Path::to_path_buf).collect()
}

/// Moves a file to or from a quarantine, but never over another.
pub fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    mirror_parent(from, to)?;
    rename_new(from, to).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => io::Error::other("another file is in its place"),
        io::ErrorKind::CrossesDevices => io::Error::other(
            "the quarantine is on another drive; index the file's folder on its own drive",
        ),
        _ => cause,
    })
}

/// Makes the folders that lead to `to`, as private as those that lead to `from`.
fn mirror_parent(from: &Path, to: &Path) -> io::Result<()> {
    let (Some(from), Some(to)) = (from.parent(), to.parent().filter(|it| !it.is_dir())) else {
        return Ok(());
    };
    mirror_parent(from, to)?;
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    if from.file_name() == to.file_name() {
        use std::os::unix::fs::{DirBuilderExt, MetadataExt};
        folder.mode(from.metadata()?.mode() | 0o700);
    }
    folder.recursive(true).create(to)
}

/// Moves a file back from quarantine. Where it `may_be_linked`, a file in its place gives way if
/// that holds the very same bytes, so a link that was edited or replaced stays.
pub fn put_back(held: &Path, place: &Path, may_be_linked: bool) -> io::Result<()> {
    let stamp =
        |it: &Path| it.symlink_metadata().map(|it| (it.is_file(), it.len(), it.modified().ok()));
    let aside = clear_link_place(held);
    // Where a rename is a link and an unlink, a crash can leave the file in both places.
    if let Ok(before @ (true, ..)) = stamp(place)
        && (may_be_linked || same_file::is_same_file(held, place)?)
        && hash_file(place)? == hash_file(held)?
    {
        // The link is removed only once the file is back.
        rename_new(place, &aside)?;
        let is_unchanged = stamp(&aside).is_ok_and(|now| now == before);
        if is_unchanged && move_file(held, place).is_ok() {
            fs::remove_file(&aside)?;
            tidy(held);
            return Ok(());
        }
        rename_new(&aside, place)?;
    }
    move_file(held, place).inspect(|()| tidy(held))
}

/// Where the run of `held` keeps a link while it is made or removed. One that a crash left there
/// is removed: it has the bytes of a file that is kept or held.
pub fn clear_link_place(held: &Path) -> PathBuf {
    let is_run = |it: &&Path| it.parent().is_some_and(|it| it.ends_with(QUARANTINE_FOLDER));
    let link =
        held.ancestors().find(is_run).expect("it is in a quarantine").with_added_extension("link");
    let _ = fs::remove_file(&link);
    link
}

/// Removes the folders of a quarantine that `left` leaves empty.
pub fn tidy(left: &Path) {
    let is_inside = |folder: &&Path| folder.iter().any(|step| step == QUARANTINE_FOLDER);
    // Removing a folder fails unless it is empty.
    let _ = left.ancestors().skip(1).take_while(is_inside).try_for_each(fs::remove_dir);
}
