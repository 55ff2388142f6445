//! Applies a plan, and undoes one.
//!
//! No check beforehand can show that two paths are two files: a disk may be mounted twice. So the
//! kept file is read again after each move and at the end, and a move that took it is taken back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use akin3d_files::{hash_file, rename_new};
use akin3d_formats::{QUARANTINE_FOLDER, split_archive_path};
use akin3d_model::{Error, Observer, Progress};
use akin3d_store::{ModelPath, Skipped};
use serde::Serialize;

use crate::names::originals;
use crate::plan::checksum;
use crate::quarantine::{self, LINKS, is_discarded, move_file, put_back, tidy};
use crate::references::{MARKED, NEEDED, ONE_FILE, References, is_one_file, why_fixed};
use crate::{Catalogue, Plan, Run};

const KEPT_IS_GONE: &str = "the file to keep changed or went with it, as through a second mount";
/// Side files may name each other in a circle.
const MAX_SIDE_FILE_DEPTH: usize = 16;

/// What applying or undoing a plan did.
#[derive(Clone, Debug, Serialize)]
pub struct Moves {
    /// The run's name, by which it can be undone.
    pub run: String,
    /// The files that moved.
    pub moved: Vec<Moved>,
    /// Their length.
    pub bytes: u64,
    /// The files that did not.
    pub skipped: Vec<Skipped>,
}

/// One file's move.
#[derive(Clone, Debug, Serialize)]
pub struct Moved {
    /// Where it was.
    pub from: ModelPath,
    /// Where it is.
    pub to: ModelPath,
}

impl Moves {
    fn new(run: String) -> Self {
        Self { run, moved: Vec::new(), bytes: 0, skipped: Vec::new() }
    }

    fn add(&mut self, from: &Path, to: &Path) {
        self.bytes += to.metadata().map_or(0, |file| file.len());
        self.moved.push(Moved { from: from.to_path_buf().into(), to: to.to_path_buf().into() });
    }
}

/// A kept file, with the hash that it had when a copy was checked against it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Kept(PathBuf, blake3::Hash);

impl Kept {
    fn is_intact(&self) -> bool {
        hash_file(&self.0).is_ok_and(|hash| hash == self.1)
    }
}

struct Mover<'a> {
    known: &'a dyn Catalogue,
    allow_same: bool,
    link: bool,
    bases: BTreeSet<PathBuf>,
    run: String,
}

/// Moves to quarantine each file of the plan that is still a copy of one that is kept.
pub fn apply(plan: &Plan, known: &dyn Catalogue, observer: Observer) -> Result<Moves, Error> {
    refuse_losses(plan).map_err(Error::Plan)?;
    let references =
        if plan.link { References::default() } else { References::find(known, false, observer)? };
    let (bases, run) = (quarantine::bases(known.roots()), run_name(plan, known.roots()));
    let mover = Mover { known, allow_same: plan.allow_same, link: plan.link, bases, run };
    let steps = plan.groups.iter().flat_map(|it| it.moves.iter().map(move |copy| (&it.keep, copy)));
    let mut steps: Vec<_> =
        steps.map(|(keep, copy)| (keep, copy, references.users(copy))).collect();
    // A side file goes only after the models that load it.
    steps.sort_by_cached_key(|(_, copy, users)| {
        let first_user = |file: &&PathBuf| references.users(file).first().copied();
        let chain = std::iter::successors(users.first().copied(), first_user);
        (chain.take(MAX_SIDE_FILE_DEPTH).count(), copy.to_path_buf())
    });

    let (mut moves, mut done) = (Moves::new(mover.run.clone()), Vec::new());
    let stopped = steps.iter().zip(0..).try_for_each(|((keep, copy, users), count)| {
        Progress { stage: "Moving to quarantine", done: count, total: Some(steps.len() as u64) }
            .report(observer)?;
        let is_needed = users.iter().any(|user| user.symlink_metadata().is_ok());
        match if is_needed { Err(NEEDED.into()) } else { mover.move_copy(keep, copy) } {
            Ok((kept, held)) => done.push((kept, &***copy, held)),
            Err(reason) => moves.skipped.push(Skipped::new(copy, reason)),
        }
        Ok(())
    });

    let (mut listings, mut proven) = (HashMap::new(), HashMap::new());
    for (kept, copy, held) in &done {
        // A mount may still open a name from its cache, but it lists a folder afresh.
        let is_listed =
            |folder| listings.entry(folder).or_insert_with(|| listing(folder)).contains(&kept.0);
        let prove = || kept.0.parent().is_some_and(is_listed) && kept.is_intact();
        if *proven.entry(kept).or_insert_with(prove) {
            moves.add(copy, held);
        } else {
            moves.skipped.push(Skipped::new(copy, mover.take_back(held, copy, KEPT_IS_GONE)));
        }
    }
    remove_emptied_copies(moves.moved.iter().map(|it| &*it.from));
    stopped.map(|()| moves)
}

fn listing(folder: &Path) -> HashSet<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl Mover<'_> {
    /// Returns the file that stands for `copy`, and where `copy` now is.
    fn move_copy(&self, keep: &[ModelPath], copy: &Path) -> Result<(Kept, PathBuf), String> {
        why_fixed(copy).map_or(Ok(()), Err)?;
        let base = copy.ancestors().skip(1).find(|folder| self.bases.contains(*folder));
        let base = base.ok_or("it is outside the library's folders")?;
        let run = base.join(QUARANTINE_FOLDER).join(&self.run);
        let held = run.join(PathBuf::from_iter(copy.iter().skip(base.iter().count())));
        // A run that was killed between a move and its link has only the link left to make.
        let is_half_done = self.link && held.exists() && !copy.exists();
        let source = if is_half_done { &held } else { copy };
        let hash = hash_file(source).map_err(|cause| format!("it cannot be read: {cause}"))?;
        let check = |kept: &ModelPath| self.check(kept, source, hash);
        let kept = keep[1..].iter().fold(check(&keep[0]), |so_far, kept| {
            so_far.or_else(|reason| check(kept).map_err(|_| reason))
        })?;

        // The link is made aside, so that it appears whole and a failure moves nothing.
        let link = quarantine::clear_link_place(&held);
        let moved = (|| {
            if self.link {
                make_link(&kept.0, &link, source).map_err(|cause| {
                    format!("no link to the kept file can be made on its drive: {cause}")
                })?;
            }
            if !is_half_done {
                move_file(copy, &held).map_err(|cause| format!("it cannot be moved: {cause}"))?;
            }
            let failure = if !kept.is_intact() {
                KEPT_IS_GONE
            } else if hash_file(&held).ok() != Some(hash) {
                "it changed while it was checked"
            } else if self.link && rename_new(&link, copy).is_err() {
                "the link could not take its place"
            } else {
                return Ok(());
            };
            Err(self.take_back(&held, copy, failure))
        })();
        if moved.is_err() {
            let _ = fs::remove_file(&link);
            tidy(&held);
            tidy(&link);
        }
        moved.map(|()| (kept, held))
    }

    /// Whether `copy`, which has this hash, can go while `kept` stays.
    fn check(&self, kept: &Path, copy: &Path, hash: blake3::Hash) -> Result<Kept, String> {
        let file = on_disk(kept);
        let kept_hash =
            hash_file(&file).map_err(|it| format!("the file to keep is unusable: {it}"))?;
        if is_one_file(kept, copy) {
            return Err(ONE_FILE.into());
        } else if self.known.are_apart(kept, copy) {
            return Err(MARKED.into());
        } else if !self.link {
            self.known.check(kept, copy, hash == kept_hash, self.allow_same)?;
        } else if hash != kept_hash {
            return Err("it is not identical to the kept file, so no link can replace it".into());
        }
        Ok(Kept(file, kept_hash))
    }

    /// Takes a move back, and returns what to tell the user.
    fn take_back(&self, held: &Path, copy: &Path, reason: &str) -> String {
        match put_back(held, copy, self.link) {
            Ok(()) => format!("{reason}, so it was put back"),
            Err(cause) => {
                format!("{reason}, and it is still in quarantine ({cause}); undo the run")
            }
        }
    }
}

/// Puts back the files of a run.
pub fn undo(run: Run, observer: Observer) -> Result<Moves, Error> {
    let mut moves = Moves::new(run.name);
    for ((held, place), done) in run.places.iter().zip(0..) {
        Progress { stage: "Putting files back", done, total: Some(run.files) }.report(observer)?;
        match put_back(held, place, moves.run.ends_with(LINKS)) {
            Ok(()) => moves.add(held, place),
            // A quarantine on a disk that is mounted twice is found twice.
            Err(_)
                if fs::File::open(held).is_err_and(|it| it.kind() == io::ErrorKind::NotFound) => {}
            Err(cause) => {
                moves.skipped.push(Skipped::new(held, format!("it cannot go back: {cause}")))
            }
        }
    }
    Ok(moves)
}

/// Makes `link` a reflink of `kept` with the permissions and time of `like`, or else a hard link.
fn make_link(kept: &Path, link: &Path, like: &Path) -> io::Result<()> {
    link.parent().map_or(Ok(()), fs::create_dir_all)?;
    if reflink_copy::reflink(kept, link).is_err() {
        return fs::hard_link(kept.canonicalize()?, link);
    }
    let like = like.metadata()?;
    // A link with a newer time is still a sound link.
    let _ =
        fs::File::options().write(true).open(link).and_then(|it| it.set_modified(like.modified()?));
    fs::set_permissions(link, like.permissions())
}

/// Removes the folders with a copy's mark, and those inside them, that the moves left empty.
fn remove_emptied_copies<'a>(moved: impl Iterator<Item = &'a Path>) {
    let above: BTreeSet<&Path> = moved.flat_map(|file| file.ancestors().skip(1)).collect();
    let marked: HashSet<&Path> =
        above.iter().copied().filter(|it| !originals(it).is_empty()).collect();
    for folder in above.iter().rev().filter(|it| it.ancestors().any(|it| marked.contains(it))) {
        let _ = fs::remove_dir(folder);
    }
}

/// The name under which to apply a plan. An interrupted run carries on under its own.
fn run_name(plan: &Plan, roots: &[PathBuf]) -> String {
    let mark = checksum(&plan.to_string()) + if plan.link { LINKS } else { "" };
    // A file that was downloaded again needs a new run, as its place in this one is taken.
    let has_room = |run: &Run| {
        let taken: HashSet<&Path> = run.places.iter().map(|(_, place)| &**place).collect();
        plan.groups.iter().all(|group| {
            let is_done = |it: &Path| !it.exists() || is_one_file(&group.keep[0], it);
            group.moves.iter().all(|copy| !taken.contains(&**copy) || is_done(copy))
        })
    };
    let runs = quarantine::runs(roots);
    let numbered = runs.iter().filter_map(|run| {
        let (number, its_mark) = run.name.split_once('-')?;
        Some(number.parse::<u64>().ok()? + u64::from(its_mark != mark || !has_room(run)))
    });
    format!("{:04}-{mark}", numbered.max().unwrap_or(1))
}

/// The file itself, or the archive that holds it.
fn on_disk(path: &Path) -> PathBuf {
    split_archive_path(path).map_or_else(|| path.into(), |(archive, _)| archive)
}

/// Refuses a plan under which some model could be left with no file.
fn refuse_losses(plan: &Plan) -> Result<(), String> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let mut kept = HashSet::new();
    for path in plan.groups.iter().flat_map(|group| &group.keep) {
        let file = real(&on_disk(path));
        if is_discarded(path) || is_discarded(&file) {
            return Err(format!("{path} is in quarantine, a bin or a snapshot; keep another file"));
        }
        kept.insert(file);
    }
    for group in &plan.groups {
        if let (Some(path), None) = (group.moves.first(), group.keep.first()) {
            return Err(format!("the group of {path} keeps no file; add a \"keep\""));
        }
        if let Some(path) = group.moves.iter().find(|path| kept.contains(&real(path))) {
            return Err(format!("{path} is both kept and moved; choose one"));
        }
    }
    Ok(())
}
