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
    /// Sorted.
    postings: Vec<Posting>,
    /// Where the postings of each run of hashes start.
    starts: Vec<usize>,
    bits: u32,
}

impl<'a> Pairs<'a> {
    /// Prepares to pair `fingerprints`, which may be of two libraries.
    pub fn new(fingerprints: &'a [Fingerprint]) -> Self {
        let numbered = fingerprints.iter().zip(0..);
        let mut postings = Vec::from_iter(
            numbered.flat_map(|(it, at)| it.0.iter().map(move |&hash| posting(hash, at))),
        );
        postings.par_sort_unstable();
        let bits = (postings.len() / 16 + 2).ilog2();
        let start = |run: u64| postings.partition_point(|posting| posting >> (64 - bits) < run);
        let starts = (0..=1 << bits).into_par_iter().map(start).collect();
        Self { fingerprints, postings, starts, bits }
    }

    /// The places of the fingerprints that may well share surface, of the pairs that are `asked` for.
    /// The strongest come first, and a pair may come twice.
    pub fn promising(&self, asked: impl Fn(usize, usize) -> bool + Sync) -> Vec<(usize, usize)> {
        let partners = |own: usize| {
            let mut votes = FxHashMap::<usize, f32>::default();
            let lists = self.fingerprints[own].0.iter().map(|&hash| (hash, self.postings_of(hash)));
            for (hash, list) in lists.filter(|(_, list)| list.len() <= MAX_SHAPES) {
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
    pub fn share_only_stock(&self, (a, b): (usize, usize)) -> bool {
        let [a, b] = [a, b].map(|at| &self.fingerprints[at].0);
        share_only_stock(a, b, |hash| self.postings_of(hash).len())
    }

    /// The hashes that two share.
    pub fn overlap(&self, (a, b): (usize, usize)) -> Overlap {
        Overlap::of(&self.fingerprints[a].0, &self.fingerprints[b].0, |hash| {
            self.postings_of(hash).len()
        })
    }

    fn postings_of(&self, hash: u32) -> &[Posting] {
        let run = (hash >> (32 - self.bits)) as usize;
        let run = &self.postings[self.starts[run]..self.starts[run + 1]];
        let run = &run[run.partition_point(|&it| it < posting(hash, 0))..];
        &run[..run.partition_point(|&it| it <= posting(hash, u32::MAX))]
    }
}
