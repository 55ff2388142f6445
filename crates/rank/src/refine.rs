//! Filter and refine: exact answers that compute a distance only where its bounds do not decide.

use akin3d_vector::{Bounds, Row};
use rayon::prelude::*;

use crate::Hit;
use crate::top_k::{self, TopK};

/// Bounds are tested this many at a time, which vectorises.
const BLOCK: usize = 32;
pub(crate) const ROWS_PER_TASK: usize = 8192;

/// The `wanted` nearest admitted rows, and those that tie with the last. `measure(row, limit)` gives
/// a row's distance. It may stop early with any value above `limit` once the distance must exceed it.
pub(crate) fn nearest(
    wanted: usize,
    Bounds { lower, upper }: &Bounds,
    admits: impl Fn(Row) -> bool + Sync,
    measure: impl Fn(Row, f32) -> f32 + Sync,
) -> Vec<Hit> {
    // The rows with the smallest upper bounds are measured first, to start with a tight limit.
    let mut likeliest = TopK::new(wanted.saturating_mul(3));
    scan(upper, 0, f32::INFINITY, f32::lt, &admits, |row, _| {
        likeliest.push(upper[row as usize], row);
        likeliest.threshold
    });
    let mut measured = TopK::new(wanted);
    likeliest.into_sorted().for_each(|row| measured.push(measure(row, measured.threshold), row));

    let search = |(task, lower): (usize, &[f32])| {
        let (mut best, mut hits) = (TopK::new(wanted), Vec::new());
        scan(lower, task * ROWS_PER_TASK, measured.threshold, f32::le, &admits, |row, limit| {
            let distance = measure(row, limit);
            hits.extend((distance <= limit).then_some(Hit { row, distance }));
            best.push(distance, row);
            limit.min(best.threshold)
        });
        hits
    };
    let mut hits = lower.par_chunks(ROWS_PER_TASK).enumerate().flat_map_iter(search).collect();
    top_k::select_with_ties(&mut hits, wanted);
    hits
}

/// The greatest distance of the admitted rows; 0 for none.
pub(crate) fn largest(
    Bounds { lower, upper }: &Bounds,
    admits: impl Fn(Row) -> bool + Sync,
    measure: impl Fn(Row) -> f32 + Sync,
) -> f32 {
    // The row with the greatest lower bound is measured first, to start with a tight limit.
    let mut likeliest = None;
    scan(lower, 0, 0.0, f32::gt, &admits, |row, _| {
        likeliest = Some(row);
        lower[row as usize]
    });
    let first = likeliest.map_or(0.0, &measure);
    let search = |largest: f32, (task, upper): (usize, &[f32])| {
        let visit = |row, largest: f32| largest.max(measure(row));
        scan(upper, task * ROWS_PER_TASK, largest, f32::gt, &admits, visit)
    };
    upper.par_chunks(ROWS_PER_TASK).enumerate().fold(|| first, search).reduce(|| first, f32::max)
}

/// Visits each admitted row for which `passes(bound, limit)` holds. A visit gets the limit and
/// returns the next one, and the scan returns the last. `bounds` starts at `first_row`.
#[inline(always)]
fn scan(
    bounds: &[f32],
    first_row: usize,
    mut limit: f32,
    passes: impl Fn(&f32, &f32) -> bool,
    admits: impl Fn(Row) -> bool,
    mut visit: impl FnMut(Row, f32) -> f32,
) -> f32 {
    for (first, block) in (first_row as Row..).step_by(BLOCK).zip(bounds.chunks(BLOCK)) {
        let count = |all: &[f32; BLOCK]| all.iter().map(|it| u32::from(passes(it, &limit))).sum();
        if block.as_array().map_or(1, count) > 0 {
            for (row, bound) in (first..).zip(block) {
                if passes(bound, &limit) && admits(row) {
                    limit = visit(row, limit);
                }
            }
        }
    }
    limit
}
