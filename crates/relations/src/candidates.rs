//! The pairs that descriptors and fingerprints propose. They find what signatures cannot: revisions and contained parts.

use std::collections::HashMap;

use akin3d_fingerprint::Fingerprint;
use akin3d_index::{Collection, Pairs, each_similar_pair};
use akin3d_model::{
    COPY_SIMILARITY, MIN_SIMILARITY, Observer, Progress, Result, are_of_one_size, keep_a_width,
};
use akin3d_rank::{Method, Query, Ranker, Training, similarity};
use akin3d_store::{FINGERPRINT, ShapeId};
use rayon::prelude::*;

use crate::entry::Entry;
use crate::finder::Finder;
use crate::judge::Pair;

/// A part's successor is among its nearest three, behind at most the two versions of its other hand.
const NEIGHBOURS: usize = 3;
/// A similar pair is aligned if a width agrees within this share, or its shared hinges weigh this much.
pub(crate) const SAME_WIDTH: f32 = 0.002;
const MIN_EVIDENCE: f32 = 1.5;
/// How many shapes are ranked between two reports of progress.
const BATCH: usize = 256;

/// The fingerprint of each of `entries`, which is empty until its library has been scanned.
pub(super) fn fingerprints(
    library: Finder,
    other: Option<Finder>,
    entries: &[Entry],
) -> Result<Vec<Fingerprint>> {
    let mut all = vec![Fingerprint::default(); entries.len()];
    for (library, is_other) in other.map(|it| (it, true)).into_iter().chain([(library, false)]) {
        let places = places(entries, is_other);
        library.store.read(|tx| {
            tx.each_extract(FINGERPRINT, akin3d_fingerprint::VERSION, |shape, bytes| {
                places
                    .get(&shape)
                    .into_iter()
                    .for_each(|&at| all[at] = Fingerprint::from_bytes(bytes));
            })
        })?;
    }
    Ok(all)
}

/// Where the shapes of one library are among `entries`.
fn places(entries: &[Entry], is_other: bool) -> HashMap<ShapeId, usize> {
    let own = entries.iter().enumerate().filter(|(_, entry)| entry.is_other == is_other);
    own.map(|(place, it)| (it.copies.shape.id, place)).collect()
}

/// The likely pairs among `entries`, the most similar first: within `library`, or between it and `other`.
pub(super) fn likely_pairs(
    library: Finder,
    other: Option<Finder>,
    (entries, sharing): (&[Entry], &Pairs),
    observer: Observer,
) -> Result<Vec<Pair>> {
    let (ours, theirs, mut edges) = (places(entries, false), places(entries, true), Vec::new());
    let area = |entry: usize| entries[entry].copies.shape.measures.area;
    let mut consider = |a: Option<&usize>, b: Option<&usize>, similarity: f32| {
        let pair = a.copied().zip(b.copied()).filter(|_| similarity >= MIN_SIMILARITY);
        edges.extend(pair.map(|pair| (pair, similarity)));
    };
    match other {
        None => {
            library.store.read(|tx| {
                each_similar_pair(tx, NEIGHBOURS, |[a, b], it| {
                    consider(ours.get(&a), ours.get(&b), it)
                })
            })?;
            prefer_own_size(&mut edges, area);
        }
        Some(other) => {
            let collections = [library.ranked_collection()?, other.ranked_collection()?];
            let names = collections.each_ref().map(|it| &it.descriptors);
            // Libraries with other descriptors can only be compared by their signatures.
            if names[0] == names[1] && names[0].iter().all(Option::is_some) {
                let [queries, among] = [(&collections[0], &ours), (&collections[1], &theirs)].map(
                    |(collection, side)| (&**collection, Vec::from_iter(side.keys().copied())),
                );
                for ([a, b], similarity) in nearest(queries, among, NEIGHBOURS, observer)? {
                    consider(ours.get(&a), theirs.get(&b), similarity);
                }
            }
        }
    }
    edges.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let may_be_revision = |&pair @ (a, b): &Pair| {
        let widths = [a, b].map(|entry| entries[entry].copies.shape.measures.widths);
        are_of_one_size([area(a), area(b)])
            && (keep_a_width(widths, SAME_WIDTH) || sharing.overlap(pair).evidence >= MIN_EVIDENCE)
    };
    Ok(edges.into_par_iter().map(|(pair, _)| pair).filter(may_be_revision).collect())
}

/// In the kNN graph one shape stands for all its sizes. This turns each edge to the size that fits.
fn prefer_own_size(edges: &mut [(Pair, f32)], area: impl Fn(usize) -> f64) {
    let mut sizes = HashMap::<usize, Vec<usize>>::new();
    for &((copy, original), _) in edges.iter().filter(|edge| edge.1 >= COPY_SIMILARITY) {
        sizes.entry(original).or_default().push(copy);
    }
    sizes.values_mut().for_each(|sizes| sizes.sort_by(|&a, &b| area(a).total_cmp(&area(b))));
    for ((own, neighbour), _) in edges {
        let is_fitting = |other: usize| other != *own && are_of_one_size([area(*own), area(other)]);
        if let Some(sizes) = sizes.get(neighbour).filter(|_| !is_fitting(*neighbour)) {
            let at = sizes.partition_point(|&it| area(it) < area(*own)).saturating_sub(1);
            let mut nearest = sizes[at..].iter().copied().take(3);
            *neighbour = nearest.find(|&it| is_fitting(it)).unwrap_or(*neighbour);
        }
    }
}

/// Each of the first shapes with its `count` nearest among the second, and their similarity.
pub(crate) fn nearest(
    (source, queries): (&Collection, Vec<ShapeId>),
    (target, among): (&Collection, Vec<ShapeId>),
    count: usize,
    observer: Observer,
) -> Result<Vec<([ShapeId; 2], f32)>> {
    if among.is_empty() || target.columns.is_empty() {
        return Ok(Vec::new());
    }
    let ranker =
        Ranker { method: Method::Default, k: 1, columns: (0..target.columns.len()).collect() };
    let (graph, mask, training) =
        (target.graph_for(&ranker), target.mask(&among), Training::default());
    let space = akin3d_rank::Collection { columns: &target.columns, graphs: graph.as_slice() };
    let rank = |&shape: &ShapeId| {
        let row = source.row_of(shape)?;
        let example =
            space.example(source.columns.iter().map(|it| it.vector(row).into()).collect());
        let query = Query { filter: Some(&mask), wanted: count, ..Query::new(&example, &training) };
        let pair = |hit: akin3d_rank::Hit| {
            ([shape, target.shape(hit.row)], similarity(&example, hit.row, &ranker.columns))
        };
        // Any number of rows may tie with the last.
        let mut hits = ranker.rank(&query).hits;
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
        Some(Vec::from_iter(hits.into_iter().take(2 * count).map(pair)))
    };
    let (mut pairs, mut progress) =
        (Vec::new(), Progress::counting("Finding candidates", observer));
    for (batch, done) in queries.chunks(BATCH).zip((0..).step_by(BATCH)) {
        progress(done, queries.len())?;
        pairs.par_extend(batch.par_iter().filter_map(rank).flatten_iter());
    }
    Ok(pairs)
}
