//! Applies a plan, and undoes one. Nothing here deletes a file or writes over one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use akin3d_align::{Surface, Verdict, verify};
use serde::Serialize;

use super::references::{ONE_FILE, References, is_one_file};
use super::{Plan, quarantine};
use crate::duplicates::Marks;
use crate::{
    Error, IndexOptions, Library, ModelPath, Observer, Progress, Result, Skipped, locate,
    read_model,
};

/// What applying or undoing a plan did.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Moves {
    /// The run's name, by which it can be undone.
    pub run: String,
    /// The files that moved.
    pub moved: Vec<Moved>,
    /// Their length.
    pub bytes: u64,
    /// The files that stay where they were, and why.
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
    fn attempt(&mut self, from: &Path, to: Result<PathBuf, String>) {
        let moved = to.and_then(|to| {
            quarantine::move_file(from, &to)
                .map_err(|cause| format!("it cannot be moved: {cause}"))?;
            self.bytes += to.metadata().map_or(0, |file| file.len());
            self.moved.push(Moved { from: from.into(), to: to.into() });
            Ok(())
        });
        self.skipped.extend(moved.err().map(|reason| Skipped { path: from.into(), reason }));
    }
}

impl Library {
    /// Moves to quarantine each file of the plan that is still a copy of one that is kept.
    pub fn apply_cleanup(&self, plan: &Plan, observer: Observer) -> Result<Moves> {
        refuse_losses(plan)?;
        let lock = self.lock_for_upkeep(observer)?;
        let references = self.store.read(|records| References::find(records, observer))?;
        let marks = self.store.read(Marks::load)?;
        let bases = self.quarantine_bases()?;
        let run = quarantine::run_name(&self.cleanup_runs()?, &plan.to_string());
        let mut moves = Moves { run, ..Moves::default() };
        let total = Some(plan.groups.iter().map(|group| group.moves.len() as u64).sum());
        let steps =
            plan.groups.iter().flat_map(|group| group.moves.iter().map(move |it| (group, it)));
        for ((group, typed), done) in steps.zip(0..) {
            Progress { stage: "Moving to quarantine", done, total }.report(observer)?;
            let path = locate::absolute(typed)?;
            let check = |kept: &ModelPath| self.check_copy(kept, &path, plan.allow_same, &marks);
            let to = quarantine::place_of(&bases, &moves.run, &path)
                .ok_or("it is outside the library's folders".into())
                .and_then(|to| {
                    references.reason_to_stay(&path).map_or(Ok(()), Err)?;
                    group.keep[1..].iter().fold(check(&group.keep[0]), |so_far, kept| {
                        so_far.or_else(|reason| check(kept).map_err(|_| reason))
                    })?;
                    Ok(to)
                });
            moves.attempt(&path, to);
        }
        drop(lock);
        self.catch_up(moves.moved.iter().map(|moved| &moved.from), observer)?;
        Ok(moves)
    }

    /// Puts back the files of the run with this name, or of the latest.
    pub fn undo_cleanup(&self, name: Option<&str>, observer: Observer) -> Result<Moves> {
        let lock = self.lock_for_upkeep(observer)?;
        let runs = self.cleanup_runs()?;
        let run = runs.into_iter().rfind(|run| name.is_none_or(|name| run.name == name));
        let run = run.ok_or_else(|| Error::NothingToUndo(name.map(String::from)))?;
        let mut moves = Moves { run: run.name, ..Moves::default() };
        for ((from, to), done) in run.places.into_iter().zip(0..) {
            Progress { stage: "Putting files back", done, total: Some(run.files) }
                .report(observer)?;
            moves.attempt(&from, Ok(to));
            quarantine::tidy(&from);
        }
        drop(lock);
        self.catch_up(moves.moved.iter().map(|moved| &moved.to), observer)?;
        Ok(moves)
    }

    /// Whether `copy` can go while `kept` stays, by what both hold now.
    fn check_copy(
        &self,
        kept: &Path,
        copy: &ModelPath,
        allow_same: bool,
        marks: &Marks,
    ) -> Result<(), String> {
        let ours = read_model(copy).map_err(|cause| cause.to_string())?;
        let theirs =
            read_model(kept).map_err(|cause| format!("the file to keep is unusable: {cause}"))?;
        if ours.path != *copy {
            return Err("it is an archive".into());
        } else if is_one_file(kept, copy) {
            return Err(ONE_FILE.into());
        }
        if marks.separate((ours.content, copy), (theirs.content, &theirs.path)) {
            return Err("it is marked as not a duplicate".into());
        }
        let is_same = || {
            let found = verify(&Surface::of(theirs.scene).ok()?, &Surface::of(ours.scene).ok()?)?;
            (found.verdict == Verdict::Same).then_some(())
        };
        if ours.content == theirs.content || allow_same && is_same().is_some() {
            return Ok(());
        }
        let relation = if allow_same { "the same shape as" } else { "identical to" };
        Err(format!("it is not {relation} {}", theirs.path))
    }

    /// Scans the roots in which files have come or gone.
    fn catch_up<'a>(
        &self,
        changed: impl Iterator<Item = &'a ModelPath> + Clone,
        observer: Observer,
    ) -> Result<()> {
        let roots = self.store.read(|records| records.roots())?;
        let touched =
            roots.iter().filter(|root| changed.clone().any(|path| path.starts_with(&root.path)));
        let touched: Vec<PathBuf> = touched.map(|root| root.path.to_path_buf()).collect();
        if !touched.is_empty() {
            self.index(&touched, &IndexOptions::default(), observer)?;
        }
        Ok(())
    }
}

/// Refuses a plan under which some model could be left with no file.
fn refuse_losses(plan: &Plan) -> Result<()> {
    let real = |path: &ModelPath| path.canonicalize().unwrap_or_else(|_| path.to_path_buf());
    let kept: HashSet<PathBuf> =
        plan.groups.iter().flat_map(|group| &group.keep).map(real).collect();
    for group in &plan.groups {
        if let (Some(path), None) = (group.moves.first(), group.keep.first()) {
            return Err(Error::Plan(format!("the group of {path} keeps no file; add a \"keep\"")));
        }
        if let Some(path) = group.moves.iter().find(|path| kept.contains(&real(path))) {
            return Err(Error::Plan(format!("{path} is both kept and moved; choose one")));
        }
    }
    Ok(())
}
