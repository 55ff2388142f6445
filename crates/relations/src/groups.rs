//! From links between shapes to groups of models.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;

use akin3d_align::{Link, Verdict};
use akin3d_formats::split_archive_path;
use akin3d_store::{Content, Model, ModelPath};

use crate::entry::Entry;
use crate::found::{Group, Member};
use crate::marks::Marks;

/// The groups that hold a wanted verdict.
pub(super) fn gather(
    entries: &[Entry],
    links: &[Link],
    marks: &Marks,
    wants: impl Fn(Verdict) -> bool,
) -> Vec<Group> {
    let same = links.iter().filter(|link| link.verdict.is_duplicate() && wants(Verdict::Same));
    let originals: HashMap<usize, usize> = same.map(|link| (link.later, link.earlier)).collect();
    // For each content, the first entry of its family: the entries that links and contents join.
    let mut firsts = HashMap::with_capacity(entries.len());
    let mut families = BTreeMap::<usize, Vec<Candidate>>::new();
    for (place, entry) in entries.iter().enumerate() {
        let content = entry.copies.shape.content;
        let original = originals.get(&place).map(|&first| entries[first].copies.shape.content);
        let first = original.and_then(|it| firsts.get(&it).copied()).unwrap_or(place);
        let family = families.entry(*firsts.entry(content).or_insert(first)).or_default();
        family.extend(entry.copies.models.iter().map(|model| Candidate { entry, model, original }));
    }
    let parts = families.into_values().flat_map(|family| split_by_marks(family, marks));
    let is_wanted = |group: &Group| group.members.iter().filter_map(|it| it.verdict).any(&wants);
    parts.filter(|it| it.len() > 1).map(group).filter(is_wanted).collect()
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    entry: &'a Entry,
    model: &'a Model,
    /// The earlier content that it was found to be the same as.
    original: Option<Content>,
}

impl<'a> Candidate<'a> {
    fn identity(&self) -> (Content, &'a ModelPath) {
        (self.entry.copies.shape.content, &self.model.path)
    }
}

/// Puts each model into the first part that holds none which it is marked apart from.
fn split_by_marks<'a>(family: Vec<Candidate<'a>>, marks: &Marks) -> Vec<Vec<Candidate<'a>>> {
    let mut parts: Vec<Vec<Candidate>> = Vec::new();
    for candidate in family {
        let own = candidate.identity();
        let admits = |part: &&mut Vec<Candidate>| {
            !marks.concern(own.0) || !part.iter().any(|it| marks.separate(own, it.identity()))
        };
        match parts.iter_mut().find(admits) {
            Some(part) => part.push(candidate),
            None => parts.push(vec![candidate]),
        }
    }
    parts
}

fn group(candidates: Vec<Candidate>) -> Group {
    let (mut members, mut first_paths) = (Vec::<Member>::new(), HashMap::new());
    for candidate @ Candidate { entry, model, original } in candidates {
        let (content, path) = candidate.identity();
        let twin = first_paths.get(&content).map(|&twin| (twin, Verdict::Identical));
        let original = original.and_then(|it| first_paths.get(&it).copied());
        let same = original.or(members.first().map(|first| &first.path));
        let (copy_of, verdict) = twin.or(same.map(|same| (same, Verdict::Same))).unzip();
        let (copy_of, bytes, other_library) = (copy_of.cloned(), model.bytes, entry.is_other);
        members.push(Member { path: path.clone(), copy_of, verdict, bytes, other_library });
        first_paths.entry(content).or_insert(path);
    }
    Group::of(members)
}

impl Group {
    pub(crate) fn of(members: Vec<Member>) -> Self {
        Self { wasted_bytes: waste(&members), members }
    }
}

fn waste(members: &[Member]) -> u64 {
    let mut seen = HashSet::new();
    // A member of an archive takes far less than its length, and cannot go alone.
    let files = members.iter().filter(|member| split_archive_path(&member.path).is_none());
    let distinct = files.filter(|member| identity(&member.path).is_none_or(|it| seen.insert(it)));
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
