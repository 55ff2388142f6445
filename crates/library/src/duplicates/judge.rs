//! Verdicts on pairs of a library's shapes: remembered, or worked out from the files.

use std::collections::{BTreeSet, HashMap};

use akin3d_align::{Comparison, Judge, Link, Surface, VERSION, Verdict, verify};
use akin3d_model::{Copies, Error, Observer, Progress, Result, unobserved};
use akin3d_scan::with_scenes;
use akin3d_store::{Content, ShapeId, Skipped, StoredVerdict};
use rayon::prelude::*;

use crate::duplicates::entry::Entry;
use crate::duplicates::marks::Marks;
use crate::duplicates::report::Variant;
use crate::library::Library;

/// Prepared surfaces are kept up to this many triangles, of about 90 bytes each.
const KEPT_TRIANGLES: usize = 3_000_000;
/// A batch is small enough to hold in memory, and to keep progress moving.
const BATCH_TRIANGLES: u64 = 1_000_000;
const BATCH_ITEMS: usize = 512;

/// An earlier and a later entry.
type Pair = (usize, usize);

#[derive(Clone, Copy)]
struct Outcome {
    verdict: Verdict,
    scale: f64,
    deviation: f64,
}

const DIFFERENT: Outcome = Outcome { verdict: Verdict::Different, scale: 0.0, deviation: 0.0 };

pub(super) struct Checker<'a> {
    library: &'a Library,
    entries: &'a [Entry],
    marks: &'a Marks,
    observer: Observer<'a>,
    /// By whether the later shape is of the other library, its key, and the earlier's content.
    known: HashMap<(bool, ShapeId, Content), Outcome>,
    /// `None` for an entry that could not be read.
    surfaces: HashMap<usize, Option<Surface>>,
    pub checked: u64,
    pub skipped: Vec<Skipped>,
}

impl<'a> Checker<'a> {
    pub fn new(
        library: &'a Library,
        entries: &'a [Entry],
        marks: &'a Marks,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let mut known = HashMap::new();
        library.store.read(|tx| {
            tx.each_verdict(VERSION, |StoredVerdict { shape, other, verdict, scale, deviation }| {
                let outcome =
                    Verdict::named(verdict).map(|verdict| Outcome { verdict, scale, deviation });
                known.extend(outcome.map(|outcome| ((false, shape, other), outcome)));
            })
        })?;
        let (surfaces, skipped) = (HashMap::new(), Vec::new());
        Ok(Self { library, entries, marks, observer, known, surfaces, checked: 0, skipped })
    }

    pub fn variant(&self, link: &Link) -> Option<Variant> {
        let Outcome { verdict, scale, deviation } = self.recall((link.earlier, link.later))?;
        let [a, b] = [link.earlier, link.later].map(|it| self.entries[it].copies.path().clone());
        Some(Variant { a, b, verdict, scale, deviation })
    }

    fn key(&self, (earlier, later): Pair) -> (bool, ShapeId, Content) {
        let later = &self.entries[later];
        (later.is_other, later.copies.shape.id, self.entries[earlier].copies.shape.content)
    }

    fn recall(&self, pair: Pair) -> Option<Outcome> {
        let [a, b] = [pair.0, pair.1].map(|entry| self.entries[entry].copies.shape.content);
        if a == b {
            Some(Outcome { verdict: Verdict::Identical, scale: 1.0, deviation: 0.0 })
        } else if self.marks.separate_contents(a, b) {
            Some(DIFFERENT)
        } else {
            self.known.get(&self.key(pair)).copied()
        }
    }

    fn prepare(&mut self, pairs: &[Pair]) -> Result<()> {
        let needed: BTreeSet<usize> = pairs.iter().flat_map(|&(a, b)| [a, b]).collect();
        if self.surfaces.values().flatten().map(Surface::triangle_count).sum::<usize>()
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

    fn check(&mut self, pairs: &[Pair]) -> Result<()> {
        self.prepare(pairs)?;
        let surfaces = &self.surfaces;
        let check = |&(a, b): &Pair| {
            let found = verify(surfaces[&a].as_ref()?, surfaces[&b].as_ref()?);
            let outcome = |Comparison { verdict, scale, deviation, .. }| Outcome {
                verdict,
                scale,
                deviation,
            };
            Some(((a, b), found.map_or(DIFFERENT, outcome)))
        };
        let outcomes: Vec<_> = pairs.par_iter().with_max_len(1).filter_map(check).collect();
        self.checked += outcomes.len() as u64;
        self.library.store.write(|tx| {
            for (pair, outcome) in outcomes {
                let key @ (is_other, shape, other) = self.key(pair);
                self.known.insert(key, outcome);
                if !is_other {
                    let Outcome { verdict, scale, deviation } = outcome;
                    let stored =
                        StoredVerdict { shape, other, verdict: verdict.name(), scale, deviation };
                    tx.put_verdict(VERSION, stored)?;
                }
            }
            Ok(())
        })
    }
}

impl Judge for Checker<'_> {
    type Error = Error;

    fn judge(&mut self, pairs: &[Pair]) -> Result<Vec<Verdict>> {
        let unknown = Vec::from_iter(pairs.iter().copied().filter(|&it| self.recall(it).is_none()));
        let triangles = |entry: usize| self.entries[entry].copies.shape.measures.triangles;
        // Each round shows how many more pairs there are, so the total grows.
        let total = Some(self.checked + unknown.len() as u64);
        for batch in batches(&unknown, |&(a, b)| triangles(a) + triangles(b)) {
            Progress { stage: "Checking pairs", done: self.checked, total }
                .report(self.observer)?;
            self.check(batch)?;
        }
        Ok(pairs.iter().map(|&pair| self.recall(pair).unwrap_or(DIFFERENT).verdict).collect())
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
