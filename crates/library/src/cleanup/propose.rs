//! Chooses the copies that can go.

use std::collections::BTreeMap;
use std::path::Path;

use akin3d_align::Verdict;
use akin3d_formats::split_archive_path;

use super::references::{ONE_FILE, References, is_one_file};
use super::{Plan, PlanGroup, folders};
use crate::{DuplicateOptions, Library, Member, Observer, Result, Skipped};

/// Ways to widen a plan.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct PlanOptions {
    /// Also files of the `same` geometry, whose colours, textures or print settings may differ.
    pub allow_same: bool,
    /// Also copies in folders that otherwise differ, though a kit may then lose a part.
    pub across_folders: bool,
}

fn folder(member: &Member) -> &Path {
    member.path.parent().unwrap_or(&member.path)
}

impl Library {
    /// Proposes which duplicates to move to quarantine. It changes no file.
    pub fn plan_cleanup(&self, options: PlanOptions, observer: Observer) -> Result<Plan> {
        let verdicts = &[Verdict::Identical, Verdict::Same][..1 + usize::from(options.allow_same)];
        let found = self.duplicates(DuplicateOptions { verdicts, against: None }, observer)?;
        let references = self.store.read(|records| References::find(records, observer))?;
        let members = found.groups.iter().flat_map(|group| &group.members);
        let originals =
            folders::originals(members.filter(|_| !options.across_folders).map(folder).collect());
        let home = |member| originals.get(folder(member)).copied().unwrap_or(folder(member));

        let mut plan = Plan { allow_same: options.allow_same, ..Plan::default() };
        let mut spared = Vec::new();
        let mut spare = |member: &Member, reason: &str| {
            spared.push(Skipped { path: member.path.clone(), reason: reason.into() });
        };
        for group in &found.groups {
            let mut sets = BTreeMap::<Option<&Path>, Vec<&Member>>::new();
            for member in &group.members {
                // A loose file is not given up for one that has to be unpacked, or for a link.
                if split_archive_path(&member.path).is_some() || member.path.is_symlink() {
                    spare(member, references.reason_to_stay(&member.path).unwrap_or_default());
                } else {
                    sets.entry((!options.across_folders).then(|| home(member)))
                        .or_default()
                        .push(member);
                }
            }
            for (rank, mut set) in sets.into_values().enumerate() {
                // "part.stl" is kept before "part (1).stl".
                set.sort_by_cached_key(|&member| {
                    let is_free = references.reason_to_stay(&member.path).is_none();
                    (
                        folder(member) != home(member),
                        is_free,
                        member.path.as_bytes().len(),
                        &member.path,
                    )
                });
                if rank > 0 {
                    spare(set[0], "its copies are in folders that otherwise differ");
                }
                let mut moves = Vec::new();
                for member in &set[1..] {
                    let is_linked = is_one_file(&set[0].path, &member.path).then_some(ONE_FILE);
                    if let Some(reason) = references.reason_to_stay(&member.path).or(is_linked) {
                        spare(member, reason);
                    } else {
                        plan.bytes += member.bytes;
                        moves.push(member.path.clone());
                    }
                }
                if !moves.is_empty() {
                    plan.groups.push(PlanGroup { keep: vec![set[0].path.clone()], moves });
                }
            }
        }
        Ok(Plan { spared, ..plan })
    }
}
