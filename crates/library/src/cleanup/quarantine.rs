//! Where moved files wait: `ROOT/.akin3d-quarantine/RUN/` and then their paths inside the root.
//!
//! The layout is the whole record, and each move is one rename. So whenever a crash comes, every
//! file is in one of its two places, and the way back needs nothing from the library.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use walkdir::WalkDir;

use crate::{Library, QUARANTINE_FOLDER, Result};

/// The files that one applied plan holds in quarantine.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CleanupRun {
    /// Its number, and a mark of its plan. Later runs sort last.
    pub name: String,
    /// How many files it holds.
    pub files: u64,
    /// Their length.
    pub bytes: u64,
    /// Each file with the path that it came from.
    #[serde(skip)]
    pub(super) places: Vec<(PathBuf, PathBuf)>,
}

impl Library {
    /// The applied plans that can be undone, oldest first.
    pub fn cleanup_runs(&self) -> Result<Vec<CleanupRun>> {
        let mut runs = BTreeMap::<String, CleanupRun>::new();
        for base in self.quarantine_bases()? {
            let quarantine = base.join(QUARANTINE_FOLDER);
            for entry in
                WalkDir::new(&quarantine).min_depth(2).sort_by_file_name().into_iter().flatten()
            {
                let mut steps = entry.path().iter().skip(quarantine.iter().count());
                if let (Some(name), true) = (steps.next(), entry.file_type().is_file()) {
                    let run = runs.entry(name.to_string_lossy().into()).or_default();
                    run.files += 1;
                    run.bytes += entry.metadata().map_or(0, |file| file.len());
                    run.places.push((entry.path().into(), base.join(PathBuf::from_iter(steps))));
                }
            }
        }
        Ok(runs.into_iter().map(|(name, run)| CleanupRun { name, ..run }).collect())
    }

    /// The folders that may have a quarantine, deepest first.
    pub(super) fn quarantine_bases(&self) -> Result<Vec<PathBuf>> {
        let roots = self.store.read(|records| records.roots())?;
        // A root that is one file, or was until it moved, has its quarantine beside it.
        let bases =
            roots.iter().filter_map(|root| root.path.ancestors().take(2).find(|it| it.is_dir()));
        let mut bases: Vec<PathBuf> = bases.map(Path::to_path_buf).collect();
        bases.sort_by(|a, b| b.cmp(a));
        bases.dedup();
        Ok(bases)
    }
}

/// The name under which to apply the plan with this text. An interrupted run carries on.
pub fn run_name(runs: &[CleanupRun], plan: &str) -> String {
    let mark = &blake3::hash(plan.as_bytes()).to_hex()[..8];
    let numbered = runs.iter().filter_map(|run| {
        let (number, its_mark) = run.name.split_once('-')?;
        Some((number.parse::<u64>().ok()?, its_mark))
    });
    let number = numbered.max().map_or(1, |(last, its_mark)| last + u64::from(its_mark != mark));
    format!("{number:04}-{mark}")
}

/// Where the file at `path` goes in a run; `None` if it is in no root.
pub fn place_of(bases: &[PathBuf], run: &str, path: &Path) -> Option<PathBuf> {
    bases.iter().find_map(|base| {
        Some(base.join(QUARANTINE_FOLDER).join(run).join(path.strip_prefix(base).ok()?))
    })
}

/// Renames a file, but never over another.
pub fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(io::Error::other("another file is in the place that it would take"));
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(from, to)
}

/// Removes the folders of a quarantine that `left` leaves empty.
pub fn tidy(left: &Path) {
    let is_inside = |folder: &&Path| folder.iter().any(|step| step == QUARANTINE_FOLDER);
    // Removing a folder fails unless it is empty.
    let _ = left.ancestors().skip(1).take_while(is_inside).try_for_each(fs::remove_dir);
}
