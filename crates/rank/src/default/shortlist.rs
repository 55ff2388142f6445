//! Finding the nearest rows while scoring few exactly: codes give many candidates, the quick
//! columns keep some, and the lists of the best bring in those that were missed.

use akin3d_vector::Row;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::fusion::Scorer;
use super::{Fusion, Graph};

/// Fewer rows than this are not worth handing to another thread.
const ROWS_A_TASK: usize = 256;

/// How many rows each stage keeps.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Found by their codes.
    pub rough: usize,
    /// Of those, scored exactly.
    pub exact: usize,
    /// The lists of this many of the best are followed, until the best stay the same.
    pub followed: usize,
}

impl Effort {
    pub const TO_LINK: Self = Self { rough: 256, exact: 32, followed: 6 };

    pub fn to_find(wanted: usize) -> Self {
        let exact = wanted.saturating_mul(2).max(1024);
        Self { rough: exact.saturating_mul(4), exact, followed: 128 }
    }
}

/// Rows with their exact distances.
pub struct Scored {
    rows: Vec<Row>,
    /// For each of the fusion's columns, the distance to each of the rows.
    distances: Vec<Vec<f32>>,
    seen: FxHashSet<Row>,
}

impl Scored {
    pub fn new(columns: usize) -> Self {
        Self { rows: Vec::new(), distances: vec![Vec::new(); columns], seen: FxHashSet::default() }
    }

    /// Every row, given each column's distances to them all.
    pub fn everything<'d>(distances: impl Iterator<Item = &'d [f32]>) -> Self {
        let distances: Vec<Vec<f32>> = distances.map(Vec::from).collect();
        Self {
            rows: (0..distances[0].len() as Row).collect(),
            distances,
            seen: FxHashSet::default(),
        }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f32]> {
        self.distances.iter().map(Vec::as_slice)
    }

    /// Each row with its level, from the `first` on.
    pub fn levels(&self, fusion: &Fusion, first: usize) -> impl Iterator<Item = (Row, f32)> {
        (first..self.rows.len()).map(move |place| {
            (self.rows[place], fusion.level(self.columns().map(|distances| distances[place])))
        })
    }

    /// Adds the nearest admitted rows, starting from `rough`, which is in the order of its codes.
    pub fn add_nearest(
        &mut self,
        scorer: &Scorer,
        graph: &Graph,
        rough: Vec<Row>,
        effort: Effort,
        admits: &(dyn Fn(Row) -> bool + Sync),
    ) {
        let mut next = rough;
        if next.len() > effort.exact {
            let ranked = next
                .par_iter()
                .enumerate()
                .with_min_len(ROWS_A_TASK)
                .map(|(place, &row)| (scorer.rough_level(row), place, row));
            let mut ranked: Vec<_> = ranked.collect();
            ranked.select_nth_unstable_by(effort.exact, |a, b| {
                a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
            });
            next = ranked[..effort.exact].iter().map(|&(_, _, row)| row).collect();
        }
        let mut best: Vec<(Row, f32)> =
            self.levels(scorer.fusion, 0).filter(|&(row, _)| admits(row)).collect();
        let mut followed = FxHashSet::default();
        while !next.is_empty() {
            let first = self.rows.len();
            self.add(scorer, next);
            best.extend(self.levels(scorer.fusion, first));
            best.sort_unstable_by(by_level);
            best.truncate(effort.followed);
            let unfollowed = best.iter().filter(|&&(row, _)| followed.insert(row));
            next = unfollowed
                .flat_map(|&(row, _)| graph.neighbours(row))
                .map(|(row, _)| row)
                .filter(|&row| admits(row))
                .collect();
        }
    }

    fn add(&mut self, scorer: &Scorer, mut rows: Vec<Row>) {
        rows.retain(|&row| self.seen.insert(row));
        rows.sort_unstable();
        let score =
            |rows: &[Row]| rows.iter().flat_map(|&row| scorer.distances(row)).collect::<Vec<f32>>();
        let found: Vec<Vec<f32>> = rows.par_chunks(ROWS_A_TASK).map(score).collect();
        let columns = self.distances.len();
        for (place, distance) in found.into_iter().flatten().enumerate() {
            self.distances[place % columns].push(distance);
        }
        self.rows.extend(rows);
    }
}

/// Nearest first, and of equals the earlier row.
pub fn by_level(a: &(Row, f32), b: &(Row, f32)) -> std::cmp::Ordering {
    a.1.total_cmp(&b.1).then(a.0.cmp(&b.0))
}
