//! From links between shapes to groups of models.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;

use akin3d_align::{Link, Verdict};

use super::{Distinctions, Entry, Group, Member};
use crate::ModelPath;

/// The groups that hold a wanted verdict, the most wasteful first.
pub(super) fn gather(
    entries: &[Entry],
    links: &[Link],
    distinctions: &Distinctions,
    wants: impl Fn(Verdict) -> bool,
) -> Vec<Group> {
    let same = links.iter().filter(|link| link.verdict.is_duplicate() && wants(Verdict::Same));
    let originals: HashMap<usize, usize> = same.map(|link| (link.later, link.earlier)).collect();
    // For each content, the first entry of its group, and its own first entry.
    let mut homes = HashMap::with_capacity(entries.len());
    let mut members = BTreeMap::<usize, Vec<(usize, Option<(usize, Verdict)>)>>::new();
    for (place, entry) in entries.iter().enumerate() {
        let content = entry.copies.shape.content;
        let group_of = |content| homes.get(content).map(|&(group, _)| group);
        let twin = homes.get(&content).map(|&(_, first)| (first, Verdict::Identical));
        let original = twin.or_else(|| originals.get(&place).map(|&first| (first, Verdict::Same)));
        let group = original.and_then(|(first, _)| group_of(&entries[first].copies.shape.content));
        let is_kept_apart = distinctions.apart_from(content).iter().any(|it| group_of(it) == group);
        let group = group.filter(|_| !is_kept_apart);
        homes.entry(content).or_insert((group.unwrap_or(place), place));
        members.entry(group.unwrap_or(place)).or_default().push((place, group.and(original)));
    }

    let group = |shapes: Vec<(usize, Option<(usize, Verdict)>)>| {
        let mut members = Vec::new();
        for (place, original) in shapes {
            let Entry { copies, is_other, .. } = &entries[place];
            let mut original =
                original.map(|(first, verdict)| (entries[first].copies.path(), verdict));
            for model in distinctions.interchangeable(copies) {
                members.push(Member {
                    path: model.path.clone(),
                    copy_of: original.map(|(path, _)| path.clone()),
                    verdict: original.map(|(_, verdict)| verdict),
                    bytes: model.bytes,
                    other_library: *is_other,
                });
                original = Some((copies.path(), Verdict::Identical));
            }
        }
        let is_wanted = members.iter().filter_map(|member| member.verdict).any(&wants);
        is_wanted.then(|| Group { wasted_bytes: waste(&members), members })
    };
    let mut groups: Vec<Group> = members.into_values().filter_map(group).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.wasted_bytes));
    groups
}

fn waste(members: &[Member]) -> u64 {
    let mut seen = HashSet::new();
    let distinct =
        members.iter().filter(|member| identity(&member.path).is_none_or(|it| seen.insert(it)));
    distinct.skip(1).map(|member| member.bytes).sum()
}

/// What all links to one file share.
#[cfg(unix)]
fn identity(path: &ModelPath) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(path: &ModelPath) -> Option<std::path::PathBuf> {
    fs::canonicalize(path).ok()
}
