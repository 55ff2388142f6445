//! Pairing old models with new ones by their geometry. Names only break ties.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};

use akin3d_align::{
    CompareOptions, Effort, Question, Relation, Surface, Verdict, picture, with_changes,
};
use akin3d_model::{Error, Filter, Matcher, Observer, Result, keep_a_width, locate};
use akin3d_store::{ModelPath, Skipped};

use crate::candidates::{SAME_WIDTH, nearest};
use crate::diff::assignment::best_edges;
use crate::diff::found::{Diff, PairStatus, Succession};
use crate::entry::Entry;
use crate::finder::Finder;
use crate::judge::{Checker, Pair};
use crate::marks::Marks;

/// How many of the other side's nearest shapes each is aligned with, at most.
const CANDIDATES: usize = 4;
/// Less similar models are aligned only if they keep a width, or each is the other's nearest.
const MIN_SIMILARITY: f32 = 0.7;
/// A small piece that lies on a large model is not its predecessor.
const MIN_SHARE: f64 = 0.25;
const PARTIAL: &str = "only part of it could be read, so it cannot be compared; export it again";

/// How to compare two folders.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiffOptions {
    /// What to overlook.
    pub comparing: CompareOptions,
    /// Whether to draw each pair that has changed.
    pub pictures: bool,
}

/// A model that has no partner yet, with the place of its entry.
type Single<'a> = (usize, &'a ModelPath);

impl Finder<'_> {
    /// What changed between two folders of the library, as they were last indexed.
    pub fn diff(
        self,
        old: &Path,
        new: &Path,
        options: DiffOptions,
        observer: Observer,
    ) -> Result<Diff> {
        let mut diff =
            Diff { old: locate::absolute(old)?, new: locate::absolute(new)?, ..Diff::default() };
        let sides = Sides::new([&diff.old, &diff.new])?;
        let folders = [&diff.old, &diff.new].map(|side| side.to_path_buf());
        let (entries, unmeasured) = self.entries(false, &folders, true, observer)?;
        diff.skipped = self.store.read(|tx| tx.skipped())?;
        diff.skipped.retain(|skipped| sides.of(&skipped.path).is_some());
        let mut singles = [Vec::new(), Vec::new()];
        for (place, entry) in entries.iter().enumerate() {
            for model in &entry.copies.models {
                singles[sides.of(&model.path).unwrap_or_default()].push((place, &model.path));
            }
        }
        if let Some(side) = singles.iter().position(Vec::is_empty) {
            return Err(no_models(
                &folders[side],
                diff.skipped.iter().find(|it| sides.of(&it.path) == Some(side)),
            ));
        }

        let marks = Marks::default();
        let checker = Checker::new(
            self.store,
            &entries,
            &marks,
            (options.comparing, Effort::Thorough),
            observer,
        )?;
        let mut pairing =
            Pairing { diff: &diff, entries: &entries, checker, singles, pairs: Vec::new() };
        pairing.pair_identical();
        pairing.pair_related(self)?;
        let pairs = pairing.describe(options)?;

        let Pairing { checker, singles, .. } = pairing;
        let unread = [unmeasured, checker.skipped].concat();
        for (singles, alone) in singles.into_iter().zip([&mut diff.removed, &mut diff.added]) {
            for (entry, path) in singles {
                let copies = &entries[entry].copies;
                let reason =
                    unread.iter().find(|it| it.path == *copies.path()).map(|it| &*it.reason);
                match reason.or(copies.shape.measures.partial.then_some(PARTIAL)) {
                    Some(reason) => diff.skipped.push(Skipped::new(path, reason)),
                    None => alone.push(path.clone()),
                }
            }
            alone.sort();
        }
        diff.skipped.sort();
        Ok(Diff { pairs, ..diff })
    }
}

fn no_models(side: &Path, skipped: Option<&Skipped>) -> Error {
    let cause = skipped.map_or_else(String::new, |it| format!(" ({}: {})", it.path, it.reason));
    Error::io(side)(std::io::Error::other(format!("there is no model here to compare{cause}")))
}

/// Tells which side a path is on: 0 for old, 1 for new. One side may lie inside the other.
struct Sides([(usize, Matcher); 2]);

impl Sides {
    fn new(sides: [&ModelPath; 2]) -> Result<Self> {
        if sides[0] == sides[1] {
            return Err(Error::BadOption(format!("{} is named twice; name two folders", sides[0])));
        }
        let matcher = |side: usize| {
            let folders = vec![PathBuf::from(&**sides[side])];
            Ok::<_, Error>((side, Filter { folders, ..Filter::default() }.matcher()?))
        };
        let inner = usize::from(sides[1].as_bytes().len() > sides[0].as_bytes().len());
        Ok(Self([matcher(inner)?, matcher(1 - inner)?]))
    }

    fn of(&self, path: &Path) -> Option<usize> {
        self.0.iter().find(|(_, matcher)| matcher.allows_name(path, "")).map(|(side, _)| *side)
    }
}

struct Pairing<'a, 'd> {
    diff: &'d Diff,
    entries: &'a [Entry],
    checker: Checker<'a>,
    singles: [Vec<Single<'a>>; 2],
    pairs: Vec<[Single<'a>; 2]>,
}

impl Pairing<'_, '_> {
    /// Pairs byte copies: those at the same path first, then those of the same name, then any.
    fn pair_identical(&mut self) {
        let diff = self.diff;
        let keys: [&dyn Fn(&ModelPath) -> ModelPath; 3] = [
            &|path| diff.relative(path),
            &|path| Path::new(path.file_name().unwrap_or_default()).into(),
            &|_| ModelPath::default(),
        ];
        for key in keys {
            let mut waiting = HashMap::<_, VecDeque<usize>>::new();
            for (place, &(entry, path)) in self.singles[1].iter().enumerate() {
                waiting.entry((entry, key(path))).or_default().push_back(place);
            }
            let twin = |(place, &(entry, path)): (usize, &Single)| {
                Some((place, waiting.get_mut(&(entry, key(path)))?.pop_front()?))
            };
            self.take(Vec::from_iter(self.singles[0].iter().enumerate().filter_map(twin)));
        }
    }

    /// Pairs re-exports, then revisions, and last mirror images, so that no left part takes the place
    /// of a right one. Each round looks only at what the earlier ones have left.
    fn pair_related(&mut self, library: Finder) -> Result<()> {
        let candidates = self.candidates(library, 2)?;
        let mut copies = candidates.clone();
        copies.retain(|&(old, new)| {
            let signatures = self.entries[old].signature.zip(self.entries[new].signature);
            signatures.is_some_and(|(old, new)| old.may_be_same(&new))
        });
        self.pair_by(&copies, |relation| relation.verdict == Verdict::Same)?;
        self.pair_by(&candidates, |it| !it.mirrored && it.verdict <= Verdict::Remeshed)?;
        let candidates = self.candidates(library, CANDIDATES)?;
        self.pair_by(&candidates, |relation| !relation.mirrored)?;
        self.pair_by(&candidates, |_| true)
    }

    /// Each single shape with its `count` nearest single shapes of the other side.
    fn candidates(&mut self, library: Finder, count: usize) -> Result<BTreeSet<Pair>> {
        let entries = self.entries;
        let comparable = |singles: &Vec<Single>| {
            let signed = singles.iter().filter(|(entry, _)| entries[*entry].signature.is_some());
            BTreeMap::from_iter(signed.map(|&(entry, _)| (entries[entry].copies.shape.id, entry)))
        };
        let (sides, collection) =
            (self.singles.each_ref().map(comparable), library.ranked_collection()?);
        let shapes = |side: usize| (&*collection, Vec::from_iter(sides[side].keys().copied()));
        let forward = nearest(shapes(0), shapes(1), count, self.checker.observer)?;
        // An old part may have been crowded out of every list by its own kind.
        let backward = nearest(shapes(1), shapes(0), 1, self.checker.observer)?;
        let backward =
            BTreeMap::from_iter(backward.into_iter().map(|([new, old], it)| ([old, new], it)));
        let nearest_of_old = forward.chunk_by(|a, b| a.0[0] == b.0[0]).map(|hits| hits[0].0);
        let mutual = Vec::from_iter(nearest_of_old.filter(|pair| backward.contains_key(pair)));
        let widths = |side: usize, shape| entries[sides[side][&shape]].copies.shape.measures.widths;
        let similar = forward.into_iter().chain(backward).filter(|&([old, new], similarity)| {
            similarity >= MIN_SIMILARITY
                || keep_a_width([widths(0, old), widths(1, new)], SAME_WIDTH)
        });
        let pairs = similar.map(|it| it.0).chain(mutual);
        let area = |entry: usize| entries[entry].copies.shape.measures.area;
        let similar_in_size =
            |&(old, new): &Pair| area(old).min(area(new)) >= MIN_SHARE * area(old).max(area(new));
        let may_be_rescaled = |&(old, new): &Pair| {
            let signatures = entries[old].signature.zip(entries[new].signature);
            self.checker.options.any_scale
                || signatures.is_some_and(|(old, new)| old.may_match(&new))
        };
        let pairs = pairs.map(|[old, new]| (sides[0][&old], sides[1][&new]));
        Ok(pairs.filter(|pair| similar_in_size(pair) || may_be_rescaled(pair)).collect())
    }

    /// Aligns the candidates, and makes the best pairs of those whose relation is `accepted`.
    fn pair_by(
        &mut self,
        candidates: &BTreeSet<Pair>,
        accepted: fn(&Relation) -> bool,
    ) -> Result<()> {
        let places = self.singles.each_ref().map(|singles| {
            let mut places = HashMap::<usize, Vec<usize>>::new();
            singles
                .iter()
                .enumerate()
                .for_each(|(at, it)| places.entry(it.0).or_default().push(at));
            places
        });
        let open = candidates
            .iter()
            .filter(|(old, new)| places[0].contains_key(old) && places[1].contains_key(new));
        let open = Vec::from_iter(open.copied());
        self.checker.verdicts(&open, |_| Question::Related)?;
        let mut edges = BTreeMap::new();
        for pair in open {
            let relation = self
                .checker
                .recall(pair)
                .filter(|it| it.verdict != Verdict::Different && accepted(it));
            let Some(geometry) = relation.as_ref().and_then(weight) else { continue };
            for (&old, &new) in places[0][&pair.0]
                .iter()
                .flat_map(|old| places[1][&pair.1].iter().map(move |new| (old, new)))
            {
                let [a, b] = [self.singles[0][old].1, self.singles[1][new].1]
                    .map(|it| self.diff.relative(it).to_string());
                edges.insert(
                    (old, new),
                    geometry + (100.0 * strsim::normalized_levenshtein(&a, &b)) as i64,
                );
            }
        }
        self.take(best_edges(&edges));
        Ok(())
    }

    /// Pairs the singles at these places.
    fn take(&mut self, places: Vec<(usize, usize)>) {
        self.pairs
            .extend(places.iter().map(|&(old, new)| [self.singles[0][old], self.singles[1][new]]));
        let (old, new): (BTreeSet<usize>, BTreeSet<usize>) = places.into_iter().unzip();
        for (singles, taken) in self.singles.iter_mut().zip([old, new]) {
            let mut places = 0..;
            singles.retain(|_| places.next().is_some_and(|place| !taken.contains(&place)));
        }
    }

    /// The pairs with their changes, in the order of the new paths.
    fn describe(
        &mut self,
        DiffOptions { comparing, pictures }: DiffOptions,
    ) -> Result<Vec<Succession>> {
        let entries = |[old, new]: &[Single; 2]| (old.0, new.0);
        let relation = |pair| self.checker.recall(pair).unwrap_or(Relation::DIFFERENT);
        let relations =
            BTreeMap::from_iter(self.pairs.iter().map(entries).map(|it| (it, relation(it))));
        let changed = Vec::from_iter(
            relations.iter().filter(|(_, it)| it.verdict >= Verdict::Near).map(|it| *it.0),
        );
        let aligned = std::mem::take(&mut self.checker.comparisons);
        let compare = |pair, old: &Surface, new: &Surface| {
            let found = with_changes(old, new, aligned[&pair].clone(), comparing);
            (pictures.then(|| picture(old, new, &found, comparing)), found)
        };
        let mut details = HashMap::new();
        self.checker.with_surfaces(&changed, ("Listing changes", 0), compare, |_, batch| {
            details.extend(batch);
            Ok(())
        })?;
        let succession = |pair @ [old, new]: &[Single; 2]| {
            let (picture, found) = details.get(&entries(pair)).cloned().unzip();
            let relation = found.as_ref().map_or(relations[&entries(pair)], Relation::from);
            Succession {
                old: old.1.clone(),
                new: new.1.clone(),
                status: PairStatus::of(&relation),
                relation,
                changes: found.map(|found| found.changes).unwrap_or_default(),
                picture: picture.flatten(),
            }
        };
        let mut pairs = Vec::from_iter(self.pairs.iter().map(succession));
        pairs.sort_by(|a, b| a.new.cmp(&b.new));
        Ok(pairs)
    }
}

/// In thousands, so that names decide only between pairs that are equally good. The power keeps one
/// close pair from being broken up for two loose ones.
fn weight(relation: &Relation) -> Option<i64> {
    let [a, b] = if relation.verdict <= Verdict::Mirrored { [1.0; 2] } else { relation.shared };
    let closeness = match relation.verdict {
        Verdict::Scaled => 0.99,
        verdict if verdict <= Verdict::Mirrored => 1.01,
        _ => (a + b) / 2.0,
    };
    (a.min(b) >= MIN_SHARE).then(|| 1000 * (1000.0 * closeness.powi(4)).round() as i64)
}
