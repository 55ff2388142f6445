//! Approximate kNN search in three stages: a scan of binary codes finds candidates, the cheap columns
//! shortlist them for exact scoring, and the kNN edges of the best add rows that were missed.

use std::sync::OnceLock;

use akin3d_vector::Row;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::fusion::{Fusion, Scorer};
use super::graph::Graph;
use crate::{Hit, top_k};

/// Fewer rows than this are not worth handing to another thread.
const ROWS_PER_TASK: usize = 256;

/// How many rows each stage keeps.
#[derive(Clone, Copy, PartialEq)]
pub struct Effort {
    /// Found by Hamming distance.
    pub by_code: usize,
    /// Of those, scored exactly.
    pub exact: usize,
    /// The edges of this many of the best are followed, until the best stay the same.
    pub followed: usize,
}

impl Effort {
    pub const TO_LINK: Self = Self { by_code: 256, exact: 32, followed: 6 };

    pub fn to_find(wanted: usize) -> Self {
        let exact = wanted.saturating_mul(2).max(1024);
        Self { by_code: exact.saturating_mul(4), exact, followed: 128 }
    }
}

/// An example's first search without a filter, which its queries with one all start from.
#[derive(Default)]
pub struct FirstSearch(OnceLock<(Vec<usize>, Effort, Scored)>);

impl FirstSearch {
    /// What `search` gives, which is by these columns and with this effort.
    pub fn get_or_search(
        &self,
        asked: (&[usize], Effort),
        search: impl FnOnce() -> Scored,
    ) -> Scored {
        match self.0.get() {
            Some((columns, effort, scored)) if (&columns[..], *effort) == asked => scored.clone(),
            _ => {
                let scored = search();
                self.0.get_or_init(|| (asked.0.into(), asked.1, scored.clone()));
                scored
            }
        }
    }
}

/// Rows with their exact distances.
#[derive(Clone, Default)]
pub struct Scored {
    rows: Vec<Row>,
    /// For each of the fusion's columns, the distance to each of the rows.
    distances: Vec<Vec<f32>>,
    seen: FxHashSet<Row>,
}

impl Scored {
    pub fn new(columns: usize) -> Self {
        Self { distances: vec![Vec::new(); columns], ..Self::default() }
    }

    /// Every row, given each column's distances to them all.
    pub fn everything<'d>(distances: impl Iterator<Item = &'d [f32]>) -> Self {
        let distances: Vec<Vec<f32>> = distances.map(Vec::from).collect();
        Self { rows: (0..distances[0].len() as Row).collect(), distances, ..Self::default() }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f32]> {
        self.distances.iter().map(Vec::as_slice)
    }

    /// Each row from the `first` on, with its fused log-distance.
    pub fn hits(&self, fusion: &Fusion, first: usize) -> impl Iterator<Item = Hit> {
        (first..self.rows.len()).map(move |index| Hit {
            row: self.rows[index],
            distance: fusion.log_distance(self.columns().map(|distances| distances[index])),
        })
    }

    /// Adds the nearest admitted rows, starting from the candidates `next`, in Hamming order.
    pub fn add_nearest(
        &mut self,
        scorer: &Scorer,
        graph: &Graph,
        mut next: Vec<Row>,
        effort: Effort,
        admits: &(dyn Fn(Row) -> bool + Sync),
    ) {
        if next.len() > effort.exact {
            let coarse = |rows| scorer.coarse_log_distances(rows);
            let distances: Vec<f32> =
                next.par_chunks(ROWS_PER_TASK).flat_map_iter(coarse).collect();
            // A hit holds an index into `next`, so that ties go to the smaller Hamming distance.
            let mut hits =
                (0..).zip(distances).map(|(row, distance)| Hit { row, distance }).collect();
            top_k::select(&mut hits, effort.exact);
            next = hits.iter().map(|hit| next[hit.row as usize]).collect();
        }
        let mut best = Vec::from_iter(self.hits(scorer.fusion, 0).filter(|hit| admits(hit.row)));
        let mut followed = FxHashSet::default();
        while !next.is_empty() {
            let first = self.rows.len();
            self.add(scorer, next);
            best.extend(self.hits(scorer.fusion, first));
            top_k::select(&mut best, effort.followed);
            let unfollowed = best.iter().filter(|hit| followed.insert(hit.row));
            let neighbours = unfollowed.flat_map(|hit| graph.neighbours(hit.row));
            next = neighbours.map(|hit| hit.row).filter(|&row| admits(row)).collect();
        }
    }

    fn add(&mut self, scorer: &Scorer, mut rows: Vec<Row>) {
        rows.retain(|&row| self.seen.insert(row));
        rows.sort_unstable();
        let score =
            |rows: &[Row]| rows.iter().flat_map(|&row| scorer.distances(row)).collect::<Vec<f32>>();
        let found: Vec<Vec<f32>> = rows.par_chunks(ROWS_PER_TASK).map(score).collect();
        let columns = self.distances.len();
        for (index, distance) in found.into_iter().flatten().enumerate() {
            self.distances[index % columns].push(distance);
        }
        self.rows.extend(rows);
    }
}
