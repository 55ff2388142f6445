//! Ranking by an embedding of words or of an image, smoothed over the kNN graph.
//!
//! One picture can mislead, so each row's embedding is mixed with those of its neighbours by shape.
//! The same step lets a row that has no embedding yet borrow one.

use akin3d_vector::embedding::is_blank;
use akin3d_vector::{Column, Row};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::ranking::Hit;
use crate::top_k::{self, TopK};

/// At least this many of the rows that are nearest by their own embeddings are smoothed.
const MIN_SEEDS: usize = 300;
/// Blank rows are looked for around at least this many of the best.
const MIN_LENDERS: usize = 24;
/// A row takes from this many neighbours, the k-th with a weight of at most `NEIGHBOUR / k`.
const NEIGHBOURS: usize = 6;
const NEIGHBOUR: f32 = 0.7;
/// The fused distance at which a neighbour counts half.
const HALF_AFFINITY: f32 = 0.75;

/// From 1 for a copy to 0 for a stranger, given their fused log-distance.
pub(crate) fn affinity(log_distance: f32) -> f32 {
    1.0 / (1.0 + (7.0 * (log_distance - HALF_AFFINITY.ln())).exp())
}

/// Gives the kNN edges of some rows, nearest first, each with its fused log-distance.
pub type Edges<'a, E> = &'a dyn Fn(&[Row]) -> Result<Vec<(Row, Vec<Hit>)>, E>;

/// A column of embeddings, some of which may be blank, and the graph over its rows.
pub struct Meanings<'a, E> {
    /// The embeddings.
    pub column: &'a Column,
    /// The graph.
    pub edges: Edges<'a, E>,
}

impl<E> Meanings<'_, E> {
    /// The admitted rows whose smoothed embeddings are nearest to `query`, in no order.
    pub fn rank(
        &self,
        query: &[f32],
        filter: Option<&[bool]>,
        wanted: usize,
    ) -> Result<Vec<Hit>, E> {
        let admits = |row: Row| filter.is_none_or(|filter| filter[row as usize]);
        let distances = self.column.distances(&self.column.space.encode(query));
        let mut seeds = TopK::new(wanted.saturating_mul(2).max(MIN_SEEDS));
        for (row, distance) in (0..).zip(distances) {
            if distance < seeds.threshold && admits(row) {
                seeds.push(distance, row);
            }
        }
        let mut rows = Vec::from_iter(seeds.into_sorted());
        // Blank rows can only be found through the graph. Its edges lead one way, so take two steps.
        let mut reached = Vec::from_iter(rows.iter().copied().take(wanted.max(MIN_LENDERS)));
        for edges_taken in [usize::MAX, NEIGHBOURS] {
            let lists = (self.edges)(&reached)?.into_iter();
            let around = lists.flat_map(|(_, edges)| edges.into_iter().take(edges_taken));
            reached = around.map(|hit| hit.row).filter(|&row| self.is_blank(row)).collect();
            reached.sort_unstable();
            reached.dedup();
            rows.extend(reached.iter().filter(|&&row| admits(row)));
        }
        rows.sort_unstable();
        rows.dedup();

        let smoothed = rows.iter().zip(self.smoothed(&rows)?);
        let mut hits = Vec::from_iter(smoothed.filter_map(|(&row, embedding)| {
            let cosine: f32 = embedding?.iter().zip(query).map(|(a, b)| a * b).sum();
            Some(Hit { row, distance: (2.0 - 2.0 * cosine).max(0.0).sqrt() })
        }));
        top_k::select_with_ties(&mut hits, wanted);
        Ok(hits)
    }

    /// Each row's unit vector after two rounds of mixing; `None` where none near it is embedded.
    pub fn smoothed(&self, rows: &[Row]) -> Result<Vec<Option<Vec<f32>>>, E> {
        let mut edges = FxHashMap::from_iter((self.edges)(rows)?);
        let mut inner = rows.to_vec();
        for &row in rows {
            // Blank rows may turn out to have nothing to lend, so they do not use up the count.
            let mut left = NEIGHBOURS;
            for hit in edges.get(&row).into_iter().flatten() {
                inner.extend((left > 0).then_some(hit.row));
                left = left.saturating_sub(usize::from(!self.is_blank(hit.row)));
            }
        }
        inner.sort_unstable();
        inner.dedup();
        let unread = Vec::from_iter(inner.iter().copied().filter(|row| !edges.contains_key(row)));
        edges.extend((self.edges)(&unread)?);

        let column = self.column;
        let own = |row: Row| {
            let vector = column.vector(row);
            (!is_blank(vector)).then(|| column.space.decode(vector))
        };
        let edges = |row: Row| edges.get(&row).into_iter().flatten();
        let first = |&row: &Row| {
            let lent = edges(row).filter_map(|hit| Some((hit.distance, own(hit.row)?)));
            let lent = Vec::from_iter(lent.take(NEIGHBOURS));
            let lent = Vec::from_iter(lent.iter().map(|(distance, it)| (*distance, &it[..])));
            Some((row, mix(own(row), &lent)?))
        };
        let once: FxHashMap<Row, Vec<f32>> = inner.par_iter().filter_map(first).collect();
        let second = |&row: &Row| {
            let lent = edges(row).filter_map(|hit| Some((hit.distance, &once.get(&hit.row)?[..])));
            mix(own(row), &Vec::from_iter(lent.take(NEIGHBOURS)))
        };
        Ok(rows.par_iter().map(second).collect())
    }

    fn is_blank(&self, row: Row) -> bool {
        is_blank(self.column.vector(row))
    }
}

/// Not generic, so that it is compiled here and with this crate's optimisation.
fn mix(own: Option<Vec<f32>>, neighbours: &[(f32, &[f32])]) -> Option<Vec<f32>> {
    let mut sums = own;
    for (rank, &(log_distance, other)) in (1..).zip(neighbours) {
        let weight = NEIGHBOUR * affinity(log_distance) / rank as f32;
        let sums = sums.get_or_insert_with(|| vec![0.0; other.len()]);
        sums.iter_mut().zip(other).for_each(|(sum, number)| *sum += weight * number);
    }
    let mut sums = sums?;
    let scale = sums.iter().map(|sum| sum * sum).sum::<f32>().sqrt().max(f32::MIN_POSITIVE).recip();
    sums.iter_mut().for_each(|sum| *sum *= scale);
    Some(sums)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use akin3d_vector::{Metric, Space};

    use super::*;

    #[test]
    fn a_blank_row_borrows_from_a_neighbour_and_a_stranger_lends_almost_nothing() {
        let axis = |axis: usize| Vec::from_iter((0..64).map(|at| f32::from(at == axis)));
        let mut column = Column::new("vision", Space { metric: Metric::Embedding, size: 64 });
        // Rows 2 and 3 are blank.
        [0, 1, 64, 64].into_iter().for_each(|at| column.push(&column.space.encode(&axis(at))));
        let edge = |row, distance| vec![Hit { row, distance }];
        let lists = [edge(1, 0.5), edge(0, 0.5), edge(0, -1.0), Vec::new()];
        let edges = |rows: &[Row]| {
            Ok::<_, Infallible>(
                rows.iter().map(|&row| (row, lists[row as usize].clone())).collect(),
            )
        };
        let Ok(mut hits) = Meanings { column: &column, edges: &edges }.rank(&axis(0), None, 9);
        hits.sort_by_key(|hit| hit.row);
        let found = hits.iter().map(|hit| (hit.row, (hit.distance * 10.0).round()));
        assert_eq!(Vec::from_iter(found), [(0, 0.0), (1, 14.0), (2, 0.0)]);
    }
}
