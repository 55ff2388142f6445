//! The pairs among many fingerprints that share hashes.

use akin3d_fingerprint::{Fingerprint, Overlap, share_only_stock, weight};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bucket::{MAX_SHAPES, Posting, posting};

/// Each fingerprint is paired with at most this many others.
const MAX_PARTNERS: usize = 5;
/// Fewer shared hashes than about this are seldom more than a fillet.
const MIN_EVIDENCE: f32 = 2.5;
/// A verdict needs half of a model's surface, which seldom has fewer of its hinges than this.
const MIN_STRENGTH: f32 = 0.12;

/// Fingerprints that are held in memory with their postings.
pub struct Pairs<'a> {
    fingerprints: &'a [Fingerprint],
    postings: Postings,
    /// For each hash of each fingerprint, how many have it.
    counts: Vec<Vec<u16>>,
}

impl<'a> Pairs<'a> {
    /// Prepares to pair `fingerprints`, which may be of two libraries.
    pub fn new(fingerprints: &'a [Fingerprint]) -> Self {
        let postings = Postings::new(fingerprints);
        let count = |list: &[Posting]| list.len().try_into().unwrap_or(u16::MAX);
        let counts = fingerprints.par_iter().map(|it| postings.of(&it.0).map(count).collect());
        Self { fingerprints, counts: counts.collect(), postings }
    }

    /// The places of the fingerprints that may well share surface, of the pairs that are `asked` for.
    /// The strongest come first, and a pair may come twice.
    pub fn promising(&self, asked: impl Fn(usize, usize) -> bool + Sync) -> Vec<(usize, usize)> {
        let partners = |own: usize| {
            let counted = self.fingerprints[own].0.iter().zip(&self.counts[own]);
            let shared = counted.filter(|&(_, &count)| (2..=MAX_SHAPES).contains(&count.into()));
            let mut votes = FxHashMap::<usize, f32>::default();
            votes.reserve(shared.clone().map(|(_, &count)| usize::from(count)).sum());
            let shared = Vec::from_iter(shared.map(|(&hash, _)| hash));
            for (&hash, list) in shared.iter().zip(self.postings.of(&shared)) {
                let others = list
                    .iter()
                    .map(|&it| it as u32 as usize)
                    .filter(|&it| it != own && asked(own, it));
                others.for_each(|other| {
                    *votes.entry(other).or_default() += weight(hash, list.len() - 1)
                });
            }
            let mut likely = Vec::from_iter(votes.into_iter().filter(|it| it.1 >= MIN_EVIDENCE));
            likely.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            let pairs = likely.into_iter().take(MAX_PARTNERS).map(move |(other, _)| (own, other));
            let overlaps = pairs.map(|pair| (pair, self.overlap(pair)));
            overlaps.filter(|(_, it)| it.is_promising() && it.strength >= MIN_STRENGTH)
        };
        let mut pairs: Vec<_> =
            (0..self.fingerprints.len()).into_par_iter().flat_map_iter(partners).collect();
        pairs.sort_by(|a, b| b.1.strength.total_cmp(&a.1.strength));
        pairs.into_iter().map(|(pair, _)| pair).collect()
    }

    /// Whether two have a stock part in common, and nothing else.
    pub fn share_only_stock(&self, pair: (usize, usize)) -> bool {
        let (lists, shapes) = self.counted(pair);
        share_only_stock(lists, shapes)
    }

    /// The hashes that two share.
    pub fn overlap(&self, pair: (usize, usize)) -> Overlap {
        let (lists, shapes) = self.counted(pair);
        Overlap::of(lists, shapes)
    }

    fn counted(&self, (a, b): (usize, usize)) -> ([&[u32]; 2], impl Fn(usize, usize) -> usize) {
        let counts = [&self.counts[a], &self.counts[b]];
        ([a, b].map(|it| &self.fingerprints[it].0[..]), move |side, at| counts[side][at].into())
    }
}

/// An inverted index in memory.
struct Postings {
    sorted: Vec<Posting>,
    /// Where the postings start whose hashes have each value of their first `bits`.
    starts: Vec<usize>,
    bits: u32,
}

impl Postings {
    fn new(fingerprints: &[Fingerprint]) -> Self {
        let numbered = fingerprints.iter().zip(0..);
        let mut sorted = Vec::from_iter(
            numbered.flat_map(|(it, at)| it.0.iter().map(move |&hash| posting(hash, at))),
        );
        sorted.par_sort_unstable();
        let bits = (sorted.len() / 8 + 2).ilog2();
        let start = |run: u64| sorted.partition_point(|posting| posting >> (64 - bits) < run);
        let starts = (0..=1 << bits).into_par_iter().map(start).collect();
        Self { sorted, starts, bits }
    }

    /// The postings of each of `hashes`.
    fn of(&self, hashes: &[u32]) -> impl Iterator<Item = &[Posting]> {
        let runs = hashes.iter().map(|hash| (hash >> (32 - self.bits)) as usize);
        let runs =
            Vec::from_iter(runs.map(|it| &self.sorted[self.starts[it]..self.starts[it + 1]]));
        // Nearly every run is a cache miss. Touching them all first lets the misses overlap.
        let ends = runs.iter().flat_map(|run| run.first().into_iter().chain(run.last()));
        std::hint::black_box(ends.fold(0, |sum, posting| sum ^ posting));
        runs.into_iter().zip(hashes).map(|(run, &hash)| {
            let run = &run[run.partition_point(|&it| it < posting(hash, 0))..];
            &run[..run.partition_point(|&it| it <= posting(hash, u32::MAX))]
        })
    }
}
