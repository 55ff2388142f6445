//! Verdicts on pairs of a library's shapes: remembered, or worked out from the files.

use std::collections::{BTreeSet, HashMap, HashSet};

use akin3d_align::{
    CompareOptions, Comparison, Effort, Judge, Link, Question, Relation, Surface, VERSION, Verdict,
    relate,
};
use akin3d_model::{Copies, Error, Observer, Progress, Result, unobserved};
use akin3d_scan::with_scenes;
use akin3d_store::{Content, Judging, Scope, ShapeId, Skipped, Store};
use rayon::prelude::*;

use crate::entry::Entry;
use crate::found::Variant;
use crate::marks::Marks;

/// Prepared surfaces are kept up to this many triangles, of about 120 bytes each.
const KEPT_TRIANGLES: usize = 3_000_000;
/// A surface's samples and hinges take as much memory as this many triangles.
const OVERHEAD: usize = 5000;
/// A batch is small enough to hold in memory, and to keep progress moving.
const BATCH_TRIANGLES: u64 = 1_000_000;
const BATCH_ITEMS: usize = 128;

/// An earlier and a later entry.
pub(crate) type Pair = (usize, usize);

/// What is known of a pair.
#[derive(Clone, Copy)]
enum Finding {
    /// Only that the answer to this question is no.
    RuledOut(Question),
    Judged(Relation),
}

impl Finding {
    fn answers(self, question: Question) -> bool {
        !matches!(self, Self::RuledOut(asked) if asked < question)
    }

    fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::RuledOut(question) => vec![question as u8],
            Self::Judged(relation) => relation.to_bytes(),
        }
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut questions = [Question::OneShape, Question::Covered].into_iter();
        let ruled_out = questions.find(|&it| bytes == [it as u8]).map(Self::RuledOut);
        ruled_out.or_else(|| Relation::from_bytes(bytes).map(Self::Judged))
    }
}

pub(crate) struct Checker<'a> {
    store: &'a Store,
    entries: &'a [Entry],
    marks: &'a Marks,
    pub options: CompareOptions,
    effort: Effort,
    pub observer: Observer<'a>,
    /// By whether the later shape is of the other library, its key, and the earlier's content.
    known: HashMap<(bool, ShapeId, Content), Finding>,
    /// `None` for an entry that could not be read.
    surfaces: HashMap<usize, Option<Surface>>,
    /// The alignment of each related pair that was judged in this run.
    pub comparisons: HashMap<Pair, Comparison>,
    /// The pairs whose surfaces were looked at in this run.
    pub checked: HashSet<Pair>,
    pub skipped: Vec<Skipped>,
}

impl<'a> Checker<'a> {
    pub fn new(
        store: &'a Store,
        entries: &'a [Entry],
        marks: &'a Marks,
        (options, effort): (CompareOptions, Effort),
        observer: Observer<'a>,
    ) -> Result<Self> {
        let mut known = HashMap::new();
        if let Some(judging) = judging(options, effort) {
            store.read(|tx| {
                tx.each_verdict(judging, Scope::All, |shape, other, bytes| {
                    known.extend(Finding::from_bytes(bytes).map(|it| ((false, shape, other), it)));
                })
            })?;
        }
        let (surfaces, skipped) = (HashMap::new(), Vec::new());
        Ok(Self {
            store,
            entries,
            marks,
            options,
            effort,
            observer,
            known,
            surfaces,
            comparisons: HashMap::new(),
            checked: HashSet::new(),
            skipped,
        })
    }

    pub fn variant(&self, link: &Link) -> Option<Variant> {
        let relation = self.recall((link.earlier, link.later))?;
        let [a, b] = [link.earlier, link.later].map(|it| self.entries[it].copies.path().clone());
        Some(Variant { a, b, relation })
    }

    fn key(&self, (earlier, later): Pair) -> (bool, ShapeId, Content) {
        let later = &self.entries[later];
        (later.is_other, later.copies.shape.id, self.entries[earlier].copies.shape.content)
    }

    /// The relation of a pair, if it has been judged.
    pub fn recall(&self, pair: Pair) -> Option<Relation> {
        let [a, b] = [pair.0, pair.1].map(|entry| self.entries[entry].copies.shape.content);
        if a == b {
            Some(Relation::IDENTICAL)
        } else if self.marks.separate_contents(a, b) {
            Some(Relation::DIFFERENT)
        } else if let Some(&Finding::Judged(relation)) = self.known.get(&self.key(pair)) {
            Some(relation)
        } else {
            None
        }
    }

    fn prepare(&mut self, pairs: &[Pair]) -> Result<()> {
        let needed: BTreeSet<usize> = pairs.iter().flat_map(|&(a, b)| [a, b]).collect();
        if self.surfaces.values().flatten().map(|it| it.triangle_count() + OVERHEAD).sum::<usize>()
            > KEPT_TRIANGLES
        {
            self.surfaces.retain(|entry, surface| surface.is_none() || needed.contains(entry));
        }
        let lacking =
            Vec::from_iter(needed.into_iter().filter(|it| !self.surfaces.contains_key(it)));
        let copies = Vec::from_iter(lacking.iter().map(|&entry| &self.entries[entry].copies));
        self.surfaces.extend(lacking.iter().map(|&entry| (entry, None)));
        let prepare = |_: &Copies, scene| Ok(Surface::of(scene).ok());
        let unread = with_scenes(&copies, ("Reading", &mut unobserved), prepare, |batch| {
            self.surfaces.extend(batch.into_iter().map(|(place, it)| (lacking[place], it)));
            Ok(())
        })?;
        self.skipped.extend(unread);
        Ok(())
    }

    /// Runs `work` on the surfaces of each pair that can be read, and hands each batch to `keep`.
    pub fn with_surfaces<T: Send>(
        &mut self,
        pairs: &[Pair],
        (stage, mut done): (&'static str, u64),
        work: impl Fn(Pair, &Surface, &Surface) -> T + Sync,
        mut keep: impl FnMut(&mut Self, Vec<(Pair, T)>) -> Result<()>,
    ) -> Result<()> {
        let (entries, total) = (self.entries, Some(done + pairs.len() as u64));
        let triangles = |entry: usize| entries[entry].copies.shape.measures.triangles;
        for batch in batches(pairs, |&(a, b)| triangles(a) + triangles(b)) {
            Progress { stage, done, total }.report(self.observer)?;
            self.prepare(batch)?;
            let surfaces = &self.surfaces;
            let run = |&(a, b): &Pair| {
                Some(((a, b), work((a, b), surfaces[&a].as_ref()?, surfaces[&b].as_ref()?)))
            };
            let results = batch.par_iter().with_max_len(1).filter_map(run).collect();
            keep(self, results)?;
            done += batch.len() as u64;
        }
        Ok(())
    }

    /// The verdict on each pair, which is `different` where the answer to its question is no.
    pub fn verdicts(
        &mut self,
        pairs: &[Pair],
        ask: impl Fn(Pair) -> Question + Sync,
    ) -> Result<Vec<Verdict>> {
        let questions: HashMap<_, _> = pairs.par_iter().map(|&pair| (pair, ask(pair))).collect();
        let is_open = |pair: &Pair| {
            let known = self.known.get(&self.key(*pair));
            self.recall(*pair).is_none() && !known.is_some_and(|it| it.answers(questions[pair]))
        };
        let open = Vec::from_iter(pairs.iter().copied().filter(is_open));
        let (options, effort) = (self.options, self.effort);
        let check = |pair, a: &Surface, b: &Surface| {
            if !questions[&pair].may_hold(a, b, options) {
                return (Finding::RuledOut(questions[&pair]), None);
            }
            let found = relate(a, b, options, effort);
            (Finding::Judged(found.as_ref().into()), found)
        };
        // Each round shows how many more pairs there are, so the total grows.
        let stage = ("Checking pairs", self.checked.len() as u64);
        self.with_surfaces(&open, stage, check, Self::remember)?;
        let verdict = |pair: &Pair| {
            let counts = |it: &Relation| questions[pair] == Question::Related || !it.is_partial();
            self.recall(*pair).filter(counts).map_or(Verdict::Different, |it| it.verdict)
        };
        Ok(pairs.iter().map(verdict).collect())
    }

    /// A judge who puts a question of its own to each pair.
    pub fn asking(&mut self, ask: impl Fn(Pair) -> Question + Sync) -> impl Judge<Error = Error> {
        Asking { checker: self, ask }
    }

    fn remember(&mut self, judged: Vec<(Pair, (Finding, Option<Comparison>))>) -> Result<()> {
        self.checked.extend(judged.iter().map(|(pair, _)| pair));
        let found = Vec::from_iter(judged.iter().map(|&(pair, (it, _))| (self.key(pair), it)));
        self.comparisons.extend(judged.into_iter().filter_map(|(pair, (_, it))| Some((pair, it?))));
        self.known.extend(found.iter().copied());
        let Some(judging) = judging(self.options, self.effort) else { return Ok(()) };
        let mut own = found.iter().filter(|((is_other, ..), _)| !is_other);
        self.store.write_if_free(|tx| {
            own.try_for_each(|&((_, shape, other), it)| {
                tx.put_verdict(judging, shape, other, &it.to_bytes())
            })
        });
        Ok(())
    }
}

/// Only quick verdicts are kept, and none under a tolerance of the user's own.
fn judging(
    CompareOptions { tolerance, any_scale }: CompareOptions,
    effort: Effort,
) -> Option<Judging> {
    (tolerance.is_none() && effort == Effort::Quick)
        .then_some(Judging { version: VERSION, any_scale })
}

struct Asking<'a, 'b, F> {
    checker: &'a mut Checker<'b>,
    ask: F,
}

impl<F: Fn(Pair) -> Question + Sync> Judge for Asking<'_, '_, F> {
    type Error = Error;

    fn judge(&mut self, pairs: &[Pair]) -> Result<Vec<Verdict>> {
        self.checker.verdicts(pairs, &self.ask)
    }

    fn any_scale(&self) -> bool {
        self.checker.options.any_scale
    }
}

/// Cuts `items` into batches, of at least one item a thread.
fn batches<T>(mut items: &[T], triangles: impl Fn(&T) -> u64) -> Vec<&[T]> {
    let mut batches = Vec::new();
    while !items.is_empty() {
        let mut total = 0;
        let fitting = items.iter().take(BATCH_ITEMS).enumerate().take_while(|&(count, item)| {
            total += triangles(item);
            let feeds_a_thread =
                count < rayon::current_num_threads() && total < 20 * BATCH_TRIANGLES;
            count == 0 || total <= BATCH_TRIANGLES || feeds_a_thread
        });
        let batch;
        (batch, items) = items.split_at(fitting.count());
        batches.push(batch);
    }
    batches
}
