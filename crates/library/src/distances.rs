//! Distances between the library's own models, by their stored vectors: all, or each one's nearest.

use std::sync::Arc;

use akin3d_eval::distances_by_row;
use akin3d_index::Collection;
use akin3d_model::{Error, Observer, Progress, Result, columns, new_pool};
use akin3d_rank::{Graph, Hit, ListedNeighbours, Method, Query, Ranker, Training};
use akin3d_search::{Choice, RankOptions, order_by_merit};
use akin3d_store::Transaction;
use akin3d_vector::Row;
use rayon::prelude::*;

use crate::library::Library;

/// No result holds more distances than this, which take 8 GiB.
const MAX_DISTANCES: usize = 1 << 31;
/// How many items a thread works on between two reports of progress.
const ITEMS_PER_THREAD: usize = 64;

/// The nearest rows of each of some queries, in two arrays with a line for each query.
#[derive(Debug)]
pub struct Neighbours {
    /// The length of a line.
    pub width: usize,
    /// Nearest first, and infinite where a query has too few.
    pub distances: Vec<f32>,
    /// Places in [`Library::paths`], and -1 where a query has too few.
    pub rows: Vec<i64>,
}

impl Neighbours {
    pub(crate) fn with_room(queries: usize, width: usize) -> Result<Self> {
        // A row takes twice the room of its distance.
        let length = length_of(queries, width, MAX_DISTANCES / 3, "ask for a smaller k")?;
        Ok(Self { width, distances: Vec::with_capacity(length), rows: Vec::with_capacity(length) })
    }

    pub(crate) fn push(&mut self, nearest: Vec<(usize, f32)>) {
        let found = nearest.into_iter().map(|(row, distance)| (row as i64, distance));
        for (row, distance) in found.chain(std::iter::repeat((-1, f32::INFINITY))).take(self.width)
        {
            self.rows.push(row);
            self.distances.push(distance);
        }
    }
}

fn length_of(lines: usize, width: usize, most: usize, advice: &str) -> Result<usize> {
    let refusal = || format!("{lines} × {width} distances would take more than 8 GiB; {advice}");
    let length = lines.checked_mul(width).filter(|&length| length <= most);
    length.ok_or_else(|| Error::BadOption(refusal()))
}

/// A method that is ready to rank the library's shapes against each other.
pub(crate) struct MemberRanker {
    pub collection: Arc<Collection>,
    ranker: Ranker,
    graph: Option<Arc<Graph>>,
    training: Arc<Training>,
}

impl MemberRanker {
    fn ask<T>(&self, row: Row, answer: impl FnOnce(Query) -> T) -> T {
        let (columns, graphs) = (&self.collection.columns, self.graph.as_slice());
        let example = akin3d_rank::Collection { columns, graphs }.member(row);
        answer(Query::new(&example, &self.training))
    }

    /// The distance from one row to each of some; infinite where either is absent.
    pub fn distances(&self, from: Option<Row>, to: &[Option<Row>]) -> Vec<f32> {
        let all = from.map(|row| self.ask(row, |query| distances_by_row(&self.ranker, &query)));
        let distance = |row: &Option<Row>| Some(all.as_ref()?[(*row)? as usize]);
        to.iter().map(|row| distance(row).unwrap_or(f32::INFINITY)).collect()
    }

    /// At least the `count` nearest other rows, in no order.
    fn nearest(&self, row: Row, count: usize) -> Vec<Hit> {
        let wanted = count.saturating_add(1);
        self.ask(row, |query| self.ranker.rank(&Query { wanted, ..query }).hits)
    }
}

impl Library {
    pub(crate) fn member_ranker(
        &self,
        tx: &Transaction,
        method: &Method,
        ranking: &RankOptions,
    ) -> Result<MemberRanker> {
        let names = Choice::new(tx, ranking)?.columns_for(method)?;
        let collection = self.index.all(tx, &columns::named(tx, &names)?, ranking.norm)?;
        let mut ranker = ranking.ranker(method, &names, &collection.columns);
        order_by_merit(&self.store, tx, &collection, &mut ranker)?;
        let (graph, training) = (collection.graph_for(&ranker), collection.training(tx)?);
        Ok(MemberRanker { collection, ranker, graph, training })
    }

    /// The ranker, and for each of the library's rows that of its shape in the ranker's collection.
    fn ranker_with_rows(
        &self,
        method: &Method,
        ranking: &RankOptions,
    ) -> Result<(MemberRanker, Vec<Option<Row>>)> {
        self.store.read(|tx| {
            let (ranker, rows) = (self.member_ranker(tx, method, ranking)?, self.rows(tx)?);
            let shapes = rows.shapes.iter().map(|&shape| ranker.collection.row_of(shape)).collect();
            Ok((ranker, shapes))
        })
    }

    /// The distance from each of `from`, or from every row, to every row, line by line, with the
    /// length of a line. It is infinite for a model that lacks a vector.
    pub fn pairwise_distances(
        &self,
        from: Option<Vec<usize>>,
        method: &Method,
        ranking: &RankOptions,
        observer: Observer,
    ) -> Result<(Vec<f32>, usize)> {
        let (ranker, shapes) = self.ranker_with_rows(method, ranking)?;
        let width = shapes.len();
        let from = from.unwrap_or_else(|| (0..width).collect());
        if let Some(place) = from.iter().position(|&row| row >= width) {
            let cause = format!("rows[{place}] is {}, but there are {width} rows", from[place]);
            return Err(Error::BadOption(cause));
        }
        let advice = "ask for some rows at a time, or for a graph of the nearest";
        let mut matrix = Vec::with_capacity(length_of(from.len(), width, MAX_DISTANCES, advice)?);
        let line = |&row: &usize| ranker.distances(shapes[row], &shapes);
        in_parallel(&from, ("Ranking", observer), line, |_, line| {
            matrix.extend(line);
            Ok(())
        })?;
        Ok((matrix, width))
    }

    /// Each row's `count` nearest other rows, and of those at one distance the earlier. The fused
    /// distance is read from the stored lists where they are long enough.
    pub fn neighbours(
        &self,
        count: usize,
        method: &Method,
        ranking: &RankOptions,
        observer: Observer,
    ) -> Result<Neighbours> {
        let (ranker, shapes) = self.ranker_with_rows(method, ranking)?;
        if count >= shapes.len() {
            let cause = format!("k must be less than the number of models, {}", shapes.len());
            return Err(Error::BadOption(cause));
        }
        let mut found = Neighbours::with_room(shapes.len(), count)?;
        let mut copies = vec![Vec::new(); ranker.collection.rows()];
        for (row, shape) in shapes.iter().enumerate() {
            shape.iter().for_each(|&shape| copies[shape as usize].push(row));
        }
        let graph = ranker.graph.as_deref().filter(|_| *method == Method::Fused);
        let lists =
            graph.and_then(|it| ListedNeighbours::of(it, &ranker.collection.columns, count));
        let nearest = |&row: &usize| {
            let Some(own) = shapes[row] else { return Vec::new() };
            let listed = lists.as_ref().and_then(|lists| lists.nearest(own));
            let mut hits = listed.unwrap_or_else(|| ranker.nearest(own, count));
            hits.retain(|hit| hit.row != own);
            hits.push(Hit { row: own, distance: 0.0 });
            let models = hits.iter().flat_map(|hit| {
                let others = copies[hit.row as usize].iter().filter(|&&other| other != row);
                others.take(count).map(|&other| (other, hit.distance))
            });
            let mut models = Vec::from_iter(models);
            models.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            models
        };
        let rows = Vec::from_iter(0..shapes.len());
        in_parallel(&rows, ("Finding neighbours", observer), nearest, |_, nearest| {
            found.push(nearest);
            Ok(())
        })?;
        Ok(found)
    }
}

/// Runs `work` on each item on all threads, and hands the results to `keep` in order, with their places.
pub(crate) fn in_parallel<I: Sync, T: Send>(
    items: &[I],
    (stage, observer): (&'static str, Observer),
    work: impl Fn(&I) -> T + Sync,
    mut keep: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    // A search waits for threads that need the usual pool, so searches must not fill that one.
    let pool = new_pool(rayon::current_num_threads())?;
    let (mut done, mut progress) = (0, Progress::counting(stage, observer));
    // The first item goes alone, and loads what all the others share.
    let (first, rest) = items.split_at(items.len().min(1));
    for batch in
        [first].into_iter().chain(rest.chunks(ITEMS_PER_THREAD * pool.current_num_threads()))
    {
        progress(done, items.len())?;
        let results: Vec<T> =
            pool.install(|| batch.par_iter().with_max_len(1).map(&work).collect());
        results.into_iter().zip(done..).try_for_each(|(result, place)| keep(place, result))?;
        done += batch.len();
    }
    Ok(())
}
