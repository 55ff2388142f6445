//! The pairs that descriptors propose. They find what signatures cannot: revisions and contained parts.

use std::collections::HashMap;

use akin3d_index::{Collection, each_similar_pair};
use akin3d_model::{Observer, Progress, Result, columns, may_be_related};
use akin3d_rank::{Method, Query, Ranker, Training, similarity};
use akin3d_store::ShapeId;
use rayon::prelude::*;

use crate::duplicates::entry::Entry;
use crate::duplicates::judge::Pair;
use crate::library::Library;

/// A part's successor is among its nearest three, behind at most the two versions of its other hand.
const NEIGHBOURS: usize = 3;
/// How many shapes are ranked between two reports of progress.
const BATCH: usize = 256;

/// The likely pairs among `entries`: within `library`, or between it and `other`.
pub(super) fn likely_pairs(
    library: &Library,
    other: Option<&Library>,
    entries: &[Entry],
    observer: Observer,
) -> Result<Vec<Pair>> {
    let side = |is_other: bool| {
        let own = entries.iter().enumerate().filter(|(_, entry)| entry.is_other == is_other);
        HashMap::<ShapeId, usize>::from_iter(own.map(|(place, it)| (it.copies.shape.id, place)))
    };
    let (ours, theirs, mut pairs) = (side(false), side(true), Vec::new());
    let mut consider = |a: Option<&usize>, b: Option<&usize>, similarity: f32| {
        let area = |entry: usize| entries[entry].copies.shape.measures.area;
        let pair = a.copied().zip(b.copied());
        pairs.extend(pair.filter(|&(a, b)| may_be_related(similarity, [area(a), area(b)])));
    };
    match other {
        None => library.store.read(|tx| {
            each_similar_pair(tx, NEIGHBOURS, |[a, b], it| consider(ours.get(&a), ours.get(&b), it))
        })?,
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
    Ok(pairs)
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

impl Library {
    /// Every shape, with the columns of the default ranking.
    pub(crate) fn ranked_collection(&self) -> Result<std::sync::Arc<Collection>> {
        self.store.read(|tx| self.index.all(tx, &columns::default_columns(&tx.columns()?), None))
    }
}
