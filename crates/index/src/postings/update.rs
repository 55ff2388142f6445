//! Writes a segment again when enough fingerprints have come or gone.

use akin3d_fingerprint::{Fingerprint, VERSION};
use akin3d_model::{Error, Observer, Progress, Result};
use akin3d_store::{Fingerprints, Scope, Segment, Store};
use rayon::prelude::*;

use super::bucket::{self, Posting};

/// Fewer fingerprints than this are left for each search to read.
const MIN_UNPOSTED: u64 = 128;
/// The first segment is written again once one in this many shapes has come or gone.
const CHANGED_SHARE: u64 = 16;
/// A bucket has up to about this many postings, in a kilobyte.
const POSTINGS_PER_BUCKET: u64 = 256;
/// This many bits' worth of buckets are sorted at a time, in 256 MB at most.
const BITS_PER_PASS: u32 = 17;
const BUCKETS_PER_COMMIT: usize = 8192;

/// Brings the postings up to date with the fingerprints. The caller holds the upkeep lock alone.
pub fn update_postings(store: &Store, observer: Observer) -> Result<()> {
    let (segments, (recent, unposted), shapes) = store.read(|tx| {
        Ok::<_, Error>((tx.segments()?, tx.count_recent_fingerprints()?, tx.count_shapes()?))
    })?;
    let first = segments.first().copied().filter(|first| first.version == VERSION);
    let removed =
        first.map_or(0, |first| first.shapes.saturating_sub(shapes.saturating_sub(recent)));
    let has_shrunk = first.is_some_and(|first| CHANGED_SHARE * removed > first.shapes);
    if unposted < MIN_UNPOSTED && !has_shrunk {
        return Ok(());
    }
    let kept = first.filter(|first| CHANGED_SHARE * (recent + removed) <= first.shapes);
    let (which, shapes) = match kept {
        Some(_) => (Fingerprints::Recent, recent),
        None => (Fingerprints::Of(Scope::All), shapes),
    };
    let buckets = (shapes * Fingerprint::STORED as u64 / POSTINGS_PER_BUCKET).next_power_of_two();
    let id = segments.last().map_or(1, |last| last.id + 1);
    let segment = Segment { id, bits: buckets.ilog2(), shapes, version: VERSION };

    store.write(|tx| tx.remove_buckets_from(id))?;
    let pass_bits = segment.bits.saturating_sub(BITS_PER_PASS);
    let mut progress = Progress::counting("Sorting fingerprints", observer);
    for pass in 0..1 << pass_bits {
        progress(pass as usize, 1 << pass_bits)?;
        let mut postings: Vec<Posting> = Vec::new();
        store.read(|tx| {
            tx.each_fingerprint(VERSION, which, |shape, bytes| {
                let hashes = Fingerprint::hashes_in(bytes)
                    .filter(|&it| bucket::number(it, pass_bits) == pass);
                postings.extend(hashes.map(|hash| bucket::posting(hash, shape.0 as u32)));
            })
        })?;
        postings.par_sort_unstable();
        let number = |posting: &Posting| bucket::number((posting >> 32) as u32, segment.bits);
        let buckets = Vec::from_iter(postings.chunk_by(|a, b| number(a) == number(b)));
        for batch in buckets.chunks(BUCKETS_PER_COMMIT) {
            let encoded: Vec<_> =
                batch.par_iter().map(|it| (number(&it[0]), bucket::encode(it))).collect();
            store.write(|tx| tx.put_buckets(id, &encoded))?;
        }
    }
    log::info!("wrote the postings of {shapes} shapes");
    Ok(store.write(|tx| tx.put_segment(segment, kept))?)
}
