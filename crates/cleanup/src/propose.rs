//! Chooses the copies that can go.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::iter::successors;
use std::path::{Path, PathBuf};

use akin3d_model::{Error, Observer, Progress};
use akin3d_store::Skipped;

use crate::names::{name_of, originals};
use crate::references::{MARKED, NEEDED, ONE_FILE, References, is_one_file, why_fixed};
use crate::{Catalogue, Plan, PlanGroup, folders};

/// What a plan may move. By default that is only identical files and whole folders whose
/// name is a sibling's with a copy's mark.
#[derive(Clone, Debug, Default)]
pub struct PlanOptions {
    /// Also identical files of other names in one folder, and any folder that is duplicated whole.
    pub any_name: bool,
    /// Also files of the same geometry in one folder, of any name.
    pub allow_same: bool,
    /// Also copies in folders that otherwise differ, of any name.
    pub across_folders: bool,
    /// Leave a link in each moved file's place. Only identical files then move.
    pub link: bool,
    /// If there are any, nothing outside these folders is looked at.
    pub folders: Vec<PathBuf>,
    /// Nothing in these folders moves.
    pub protect: Vec<PathBuf>,
    /// The copy in the earliest of these folders is the one that is kept.
    pub prefer: Vec<PathBuf>,
}

/// One model of a group of the same shape.
pub struct Duplicate<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// Equal for identical models.
    pub content: [u8; 32],
}

impl Duplicate<'_> {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }
}

struct Proposal<'a> {
    known: &'a dyn Catalogue,
    options: &'a PlanOptions,
    references: References,
    /// For each folder that is duplicated whole, the twin that stands for it.
    homes: HashMap<&'a Path, &'a Path>,
    /// Each file that goes, with the one that it is a copy of. That may go too.
    going: HashMap<PathBuf, PathBuf>,
}

/// Proposes which files of `groups` to move to quarantine. It changes no file.
pub fn propose(
    groups: &[Vec<Duplicate>],
    options: &PlanOptions,
    known: &dyn Catalogue,
    observer: Observer,
) -> Result<Plan, Error> {
    let options =
        &PlanOptions { allow_same: options.allow_same && !options.link, ..options.clone() };
    let references = References::find(known, options.ignores_names(), observer)?;
    let mut proposal =
        Proposal { known, options, references, homes: HashMap::new(), going: HashMap::new() };
    Progress { stage: "Comparing folders", done: 0, total: None }.report(observer)?;
    proposal.take_copied_folders(groups);
    if options.any_name && !options.across_folders {
        let staying = groups.iter().flatten().filter(|it| !proposal.going.contains_key(it.path));
        for mut twins in folders::twins(staying.map(Duplicate::folder).collect()) {
            twins.sort_by_key(|folder| (folder.as_os_str().len(), *folder));
            proposal.homes.extend(twins.iter().map(|&folder| (folder, twins[0])));
        }
    }
    let mut spared = Vec::new();
    for (group, done) in groups.iter().zip(0..) {
        Progress { stage: "Choosing copies", done, total: Some(groups.len() as u64) }
            .report(observer)?;
        proposal.take_files(group, &mut spared);
    }

    let mut by_kept = BTreeMap::<&PathBuf, BTreeSet<&PathBuf>>::new();
    for (copy, original) in &proposal.going {
        let kept = successors(Some(original), |&it| proposal.going.get(it)).last();
        by_kept.entry(kept.unwrap_or(original)).or_default().insert(copy);
    }
    let groups = by_kept.into_iter().map(|(kept, moves)| PlanGroup {
        keep: vec![kept.clone().into()],
        moves: moves.into_iter().map(|path| path.clone().into()).collect(),
    });
    let bytes = proposal.going.keys().flat_map(|path| path.metadata()).map(|it| it.len()).sum();
    let PlanOptions { allow_same, link, .. } = *options;
    Ok(Plan { allow_same, link, groups: groups.collect(), bytes, spared })
}

impl PlanOptions {
    fn ignores_names(&self) -> bool {
        self.any_name || self.allow_same || self.across_folders
    }

    fn protects(&self, path: &Path) -> bool {
        self.protect.iter().any(|folder| path.starts_with(folder))
    }

    /// Lower for the more preferred.
    fn preference(&self, path: &Path) -> usize {
        self.prefer.iter().take_while(|folder| !path.starts_with(folder)).count()
    }
}

impl Proposal<'_> {
    /// Takes every file, model or not, of each folder that is a marked copy of its sibling.
    fn take_copied_folders(&mut self, groups: &[Vec<Duplicate>]) {
        let models = groups.iter().flatten();
        let above: BTreeSet<&Path> = models.flat_map(|it| it.path.ancestors().skip(1)).collect();
        let folders = &self.options.folders;
        let roots = if folders.is_empty() { self.known.roots() } else { folders };
        let roots: HashSet<&Path> = roots.iter().map(PathBuf::as_path).collect();
        let indexed = above.into_iter().filter(|it| it.ancestors().any(|it| roots.contains(it)));
        let by_name: BTreeMap<_, _> = indexed.map(|it| ((it.parent(), name_of(it)), it)).collect();
        let mut pairs = Vec::new();
        for (&(parent, _), &copy) in &by_name {
            let siblings = originals(copy).into_iter().filter_map(|it| by_name.get(&(parent, it)));
            pairs.extend(siblings.map(|&original| (copy, original)));
        }
        let twins = folders::twins(pairs.iter().flat_map(|&(a, b)| [a, b]).collect());
        let set_of: HashMap<&Path, usize> =
            twins.iter().zip(0..).flat_map(|(set, n)| set.iter().map(move |&it| (it, n))).collect();
        pairs.retain(|(a, b)| set_of.get(a).is_some_and(|set| set_of.get(b) == Some(set)));

        for (copy, original) in pairs {
            let files = folders::files_in(copy, usize::MAX).unwrap_or_default().into_iter();
            // Notes are often edited in place, which would change both ends of a hard link.
            let files =
                files.filter(|it| !self.options.link || akin3d_formats::kind_of(it).is_some());
            let with_twin = |it: PathBuf| Some((original.join(it.strip_prefix(copy).ok()?), it));
            let files: Vec<_> = files.filter_map(with_twin).collect();
            let can_go = |(kept, file): &(PathBuf, PathBuf)| {
                let is_needed = self.references.users(file).iter().any(|it| !it.starts_with(copy));
                why_fixed(file)
                    .or(why_fixed(kept))
                    .or(self.why_held(kept, file, is_needed))
                    .is_none()
                    && self.options.preference(kept) <= self.options.preference(file)
            };
            if files.iter().all(can_go) {
                self.going.extend(files.into_iter().map(|(kept, file)| (file, kept)));
            }
        }
    }

    /// Takes each file of a group that the options let a better one stand for.
    fn take_files(&mut self, group: &[Duplicate], spared: &mut Vec<Skipped>) {
        let options = self.options;
        let mut files = Vec::new();
        for file in group.iter().filter(|it| !self.going.contains_key(it.path)) {
            match why_fixed(file.path) {
                Some(reason) => spared.push(Skipped::new(file.path, reason)),
                None => files.push(file),
            }
        }
        let mut defects = HashMap::new();
        let compares = options.allow_same && files.iter().any(|it| it.content != files[0].content);
        for file in &files {
            let count = || if compares { self.known.defects(file.path) } else { 0 };
            defects.entry(file.content).or_insert_with(count);
        }
        let home = |file: &Duplicate| -> PathBuf {
            self.homes.get(file.folder()).copied().unwrap_or(file.folder()).into()
        };
        let is_needed = |path: &Path| {
            !self.references.users(path).is_empty() || self.references.is_mentioned(path)
        };
        files.sort_by_cached_key(|file| {
            let path = file.path;
            let is_free = !(options.protects(path) || is_needed(path));
            let merit = (options.preference(path), defects[&file.content], is_free);
            let plainness = (file.folder() != home(file), originals(path).len());
            (options.ignores_names().then_some(merit), plainness, path.as_os_str().len(), path)
        });

        // A file that stays stands for the later ones with its key.
        let (mut keepers, mut seen) = (HashMap::<_, &Duplicate>::new(), HashSet::new());
        let mut going = Vec::new();
        for file in files {
            let key = |name: String| {
                let folder = (!options.across_folders).then(|| home(file));
                let content = (!options.allow_same).then_some(file.content);
                (folder, content, (!options.ignores_names()).then_some(name))
            };
            let names = originals(file.path).into_iter().chain([name_of(file.path)]);
            let kept = names.map(key).find_map(|key| keepers.get(&key).copied());
            let (folder, content) = (Some(file.folder()), Some(file.content));
            let likeness = [(folder, content), (None, content), (folder, None), (None, None)];
            let reason = if let Some(kept) = kept {
                let is_sounder = defects[&file.content] < defects[&kept.content];
                let reason = self.why_held(kept.path, file.path, is_needed(file.path));
                let reason =
                    reason.or(is_sounder.then_some("its mesh is sounder than the kept one"));
                going.extend(reason.is_none().then(|| (file.path.into(), kept.path.into())));
                reason
            } else {
                keepers.insert(key(name_of(file.path)), file);
                let closest = likeness.iter().find(|it| seen.contains(*it));
                closest
                    .map(|(folder, bytes)| why_spared(folder.is_some(), bytes.is_some(), options))
            };
            seen.extend(likeness);
            spared.extend(reason.map(|reason| Skipped::new(file.path, reason)));
        }
        self.going.extend(going);
    }

    /// Why `copy` stays although `kept` could stand for it.
    fn why_held(&self, kept: &Path, copy: &Path, is_needed: bool) -> Option<&'static str> {
        if self.options.protects(copy) {
            Some("it is in a protected folder")
        } else if is_one_file(kept, copy) {
            Some(ONE_FILE)
        } else if self.known.are_apart(kept, copy) {
            Some(MARKED)
        } else {
            (is_needed && !self.options.link).then_some(NEEDED)
        }
    }
}

/// Why a file stays, given whether its closest duplicate is in its folder and has its bytes.
fn why_spared(is_beside: bool, is_identical: bool, options: &PlanOptions) -> &'static str {
    match (is_beside, is_identical) {
        (true, true) => "an identical file beside it has another name; add --any-name to move it",
        (false, true) => "an identical file is in another folder; add --across-folders to move it",
        _ if options.link => "it has another's shape but not its bytes, so no link can replace it",
        (true, false) => {
            "a file beside it has the same shape in other bytes; add --allow-same to move it"
        }
        (false, false) => {
            "a file in another folder has the same shape; add --allow-same --across-folders to move it"
        }
    }
}
