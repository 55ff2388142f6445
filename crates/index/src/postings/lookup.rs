//! The shapes that share hashes with a query.

use std::time::Instant;

use akin3d_fingerprint::{Fingerprint, Overlap, VERSION, weight};
use akin3d_model::Result;
use akin3d_store::{Fingerprints, Scope, ShapeId, Transaction};
use rustc_hash::FxHashMap;

use super::bucket::{self, Entry};

/// While a long scan runs, its newest shapes are not all looked at.
const MAX_UNPOSTED: usize = 4096;
/// A shape needs a few rare hashes, or a good part of a stock part's, to be weighed.
const MIN_EVIDENCE: f32 = 0.7;
const MIN_STOCK_HASHES: usize = 32;

/// What the postings say of a query's hashes.
#[derive(Debug, Default)]
pub struct Sharers {
    /// The shapes that have some of the hashes, the likeliest first.
    pub shapes: Vec<(ShapeId, Overlap)>,
    counts: FxHashMap<u32, usize>,
}

impl Sharers {
    /// How many shapes have one of the query's hashes.
    pub fn count(&self, hash: u32) -> usize {
        self.counts.get(&hash).copied().unwrap_or(0)
    }
}

/// Looks up `hashes`, which are best first. `allowed` picks from the shapes that have some, and at
/// most `limit` of those are weighed.
pub fn sharers(
    tx: &Transaction,
    hashes: &[u32],
    limit: usize,
    allowed: impl FnOnce(Vec<ShapeId>) -> Result<Vec<ShapeId>>,
) -> Result<Sharers> {
    let start = Instant::now();
    let (postings, counts) = postings_of(tx, hashes)?;
    let mut votes = FxHashMap::<u32, (f32, usize)>::default();
    for (hash, shape) in postings {
        let (evidence, count) = votes.entry(shape).or_default();
        (*evidence, *count) = (*evidence + weight(hash, counts[&hash]), *count + 1);
    }
    votes.retain(|_, (evidence, count)| *evidence >= MIN_EVIDENCE || *count >= MIN_STOCK_HASHES);
    let mut likely = Vec::from_iter(votes.keys().map(|&shape| ShapeId(shape.into())));
    let order = |shape: &ShapeId| (std::cmp::Reverse(votes[&(shape.0 as u32)].0.to_bits()), *shape);
    likely.sort_unstable_by_key(order);
    likely.truncate(16 * limit);
    let mut found = Sharers { shapes: Vec::new(), counts };
    if !likely.is_empty() {
        let mut likely = allowed(likely)?;
        likely.sort_unstable_by_key(order);
        likely.dedup();
        likely.truncate(limit);
        let mut shapes = Vec::new();
        tx.each_fingerprint(VERSION, Fingerprints::Of(Scope::These(&likely)), |shape, bytes| {
            let lists = [hashes, &Fingerprint::from_bytes(bytes).0];
            shapes.push((shape, Overlap::of(lists, |side, at| found.count(lists[side][at]))));
        })?;
        shapes.sort_by(|a, b| b.1.merit().total_cmp(&a.1.merit()).then(a.0.cmp(&b.0)));
        found.shapes = shapes;
    }
    log::debug!(
        "looked up {} hashes in {:.3} ms",
        hashes.len(),
        start.elapsed().as_secs_f64() * 1e3
    );
    Ok(found)
}

/// Each hash with each listed shape that has it, and how many shapes have each hash.
type Postings = (Vec<(u32, u32)>, FxHashMap<u32, usize>);

fn postings_of(tx: &Transaction, hashes: &[u32]) -> Result<Postings> {
    let mut sorted = hashes.to_vec();
    sorted.sort_unstable();
    let mut counts: FxHashMap<u32, usize> = hashes.iter().map(|&hash| (hash, 0)).collect();
    let mut postings = Vec::new();
    if hashes.is_empty() {
        return Ok((postings, counts));
    }
    for segment in tx.segments()?.into_iter().filter(|segment| segment.version == VERSION) {
        let number = |hash: &u32| bucket::number(*hash, segment.bits);
        let mut buckets = Vec::from_iter(sorted.iter().map(number));
        buckets.dedup();
        tx.each_bucket(segment.id, &buckets, |bucket, bytes| {
            let wanted = &sorted[sorted.partition_point(|hash| number(hash) < bucket)..];
            let wanted = &wanted[..wanted.partition_point(|hash| number(hash) == bucket)];
            bucket::decode(bytes, wanted, |hash, entry| match entry {
                Entry::Shape(shape) => postings.push((hash, shape)),
                Entry::Common(count) => *counts.entry(hash).or_default() += count,
            });
        })?;
    }
    tx.each_fingerprint(VERSION, Fingerprints::Unposted(MAX_UNPOSTED), |shape, bytes| {
        let shared = Fingerprint::hashes_in(bytes).filter(|hash| counts.contains_key(hash));
        postings.extend(shared.map(|hash| (hash, shape.0 as u32)));
    })?;
    // A shape that was read again is in two segments.
    postings.sort_unstable();
    postings.dedup();
    postings.iter().for_each(|(hash, _)| *counts.entry(*hash).or_default() += 1);
    Ok((postings, counts))
}
