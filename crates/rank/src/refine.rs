//! Exact answers from bounds: only the rows that could matter have their distance measured.

use std::collections::BinaryHeap;

use akin3d_vector::{Bounds, Row};

use rayon::prelude::*;

use crate::Hit;
use crate::ranking::keep_nearest;

/// Bounds are passed over this many at a time, which vectorises.
const RUN: usize = 32;
pub(crate) const ROWS_A_TASK: usize = 8192;

/// The `wanted` admitted rows of least distance, and those that tie with the last. `measure` gives a
/// row's distance or, once it knows that to be beyond the reach that it is told, anything beyond.
pub(crate) fn nearest(
    wanted: usize,
    Bounds { least, most }: &Bounds,
    admits: impl Fn(Row) -> bool + Sync,
    measure: impl Fn(Row, f32) -> f32 + Sync,
) -> Vec<Hit> {
    // The likeliest rows are measured first, so that the reach is short before the rest are seen.
    let mut likeliest = Least::new(wanted.saturating_mul(3));
    sift(
        most,
        f32::INFINITY,
        |most, reach| most < reach,
        |row| {
            if admits(row) {
                likeliest.offer(most[row as usize], row);
            }
            likeliest.reach
        },
    );
    let mut measured = Least::new(wanted);
    likeliest.rows().for_each(|row| measured.offer(measure(row, f32::INFINITY), row));

    let search = |(task, least): (usize, &[f32])| {
        let (mut best, mut hits, mut reach) = (Least::new(wanted), Vec::new(), measured.reach);
        sift(
            least,
            reach,
            |least, reach| least <= reach,
            |place| {
                let row = (task * ROWS_A_TASK) as Row + place;
                if admits(row) {
                    let distance = measure(row, reach);
                    hits.extend((distance <= reach).then_some(Hit { row, distance }));
                    best.offer(distance, row);
                    reach = reach.min(best.reach);
                }
                reach
            },
        );
        hits
    };
    let mut hits = least.par_chunks(ROWS_A_TASK).enumerate().flat_map_iter(search).collect();
    keep_nearest(&mut hits, wanted);
    hits
}

/// The greatest distance of the admitted rows; 0 for none.
pub(crate) fn largest(
    Bounds { least, most }: &Bounds,
    admits: impl Fn(Row) -> bool + Sync,
    measure: impl Fn(Row) -> f32 + Sync,
) -> f32 {
    let (mut likeliest, mut assured) = (None, 0.0);
    sift(
        least,
        assured,
        |least, assured| least > assured,
        |row| {
            if admits(row) {
                (likeliest, assured) = (Some(row), least[row as usize]);
            }
            assured
        },
    );
    let first = likeliest.map_or(0.0, &measure);
    let search = |mut largest: f32, (task, most): (usize, &[f32])| {
        sift(
            most,
            largest,
            |most, largest| most > largest,
            |place| {
                let row = (task * ROWS_A_TASK) as Row + place;
                if admits(row) {
                    largest = largest.max(measure(row));
                }
                largest
            },
        );
        largest
    };
    most.par_chunks(ROWS_A_TASK).enumerate().fold(|| first, search).reduce(|| first, f32::max)
}

/// Visits the rows whose bounds pass a limit, which each visit returns anew.
#[inline(always)]
fn sift(
    bounds: &[f32],
    mut limit: f32,
    passes: impl Fn(f32, f32) -> bool,
    mut visit: impl FnMut(Row) -> f32,
) {
    for (first, run) in (0..).step_by(RUN).zip(bounds.chunks(RUN)) {
        let count = |run: &[f32; RUN]| run.iter().map(|&it| u32::from(passes(it, limit))).sum();
        if run.as_array().map_or(1, count) > 0 {
            for (row, &bound) in (first..).zip(run) {
                if passes(bound, limit) {
                    limit = visit(row);
                }
            }
        }
    }
}

/// The few least of the distances that it is offered.
struct Least {
    room: usize,
    /// Floats from 0 up are ordered as their bits are.
    kept: BinaryHeap<(u32, Row)>,
    /// No distance above this can be among them.
    reach: f32,
}

impl Least {
    fn new(room: usize) -> Self {
        Self { room, kept: BinaryHeap::new(), reach: f32::INFINITY }
    }

    #[inline]
    fn offer(&mut self, distance: f32, row: Row) {
        if distance < self.reach {
            self.kept.push((distance.to_bits(), row));
            if self.kept.len() > self.room {
                self.kept.pop();
            }
            if self.kept.len() == self.room {
                self.reach = self.kept.peek().map_or(0.0, |&(bits, _)| f32::from_bits(bits));
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        self.kept.iter().map(|&(_, row)| row)
    }
}
