//! Training the scalar quantiser: sixteen levels for each dimension that varies enough.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::{Column, Row};

pub const LEVELS: usize = 16;
const MAX_SAMPLES: usize = 2048;
/// The narrowest axes get a single level, as long as their total spread is below this share.
const DROPPED_SHARE: f32 = 0.05;
const LLOYD_ITERATIONS: usize = 4;

/// One dimension and its quantisation levels.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Axis {
    pub(super) dimension: u32,
    /// In ascending order.
    pub(super) levels: [f32; LEVELS],
}

impl Axis {
    pub(super) fn width(&self) -> f32 {
        self.levels[LEVELS - 1] - self.levels[0]
    }

    pub(super) fn nearest_level(&self, number: f32) -> usize {
        let passed = |level: usize| self.levels[level - 1] + self.levels[level] < 2.0 * number;
        (1..LEVELS).map(|level| u32::from(passed(level))).sum::<u32>() as usize
    }
}

/// The grid for a column of at least one row, with the widest axes first.
pub fn fit(column: &Column) -> Vec<Axis> {
    let (space, rows) = (column.space, 0..column.len() as Row);
    let stride = column.len() / MAX_SAMPLES + 1;
    let sample = Vec::from_iter(rows.step_by(stride).map(|row| column.load(row)));
    let measure = |dimension: usize| {
        let mut numbers = Vec::from_iter(sample.iter().map(|it| space.number(it, dimension)));
        numbers.sort_unstable_by(f32::total_cmp);
        let median = numbers[numbers.len() / 2];
        let spread: f32 = numbers.iter().map(|number| (number - median).abs()).sum();
        (spread, median, axis_for(dimension as u32, &numbers))
    };
    let mut axes: Vec<_> = (0..space.size).into_par_iter().map(measure).collect();
    axes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let whole: f32 = axes.iter().map(|it| it.0).sum();
    let (mut dropped, narrow) = (0.0, 0.6 * whole / axes.len() as f32);
    let mut grid = Vec::new();
    for (spread, median, axis) in axes {
        dropped += spread;
        let is_dropped = dropped < DROPPED_SHARE * whole && spread < narrow;
        grid.push(if is_dropped { Axis { levels: [median; LEVELS], ..axis } } else { axis });
    }
    grid.sort_by(|a, b| b.width().total_cmp(&a.width()));
    grid
}

/// Spaces the levels by the square root of the density, which minimises the mean absolute error.
/// Lloyd's algorithm then moves each to the median of its values, and so onto any frequent value.
fn axis_for(dimension: u32, sorted: &[f32]) -> Axis {
    let roots = sorted.windows(2).map(|pair| (pair[1] - pair[0]).sqrt());
    let mut sums = Vec::from_iter([0.0].into_iter().chain(roots));
    (1..sums.len()).for_each(|index| sums[index] += sums[index - 1]);
    let level = |level: usize| {
        let share = (level as f32 + 0.5) / LEVELS as f32 * sums[sums.len() - 1];
        sorted[sums.partition_point(|&sum| sum < share).min(sorted.len() - 1)]
    };
    let mut axis = Axis { dimension, levels: std::array::from_fn(level) };
    for _ in 0..LLOYD_ITERATIONS {
        let (before, mut start) = (axis, 0);
        for (level, value) in axis.levels.iter_mut().enumerate() {
            let end = sorted.partition_point(|&number| before.nearest_level(number) <= level);
            *value = if start < end { sorted[(start + end) / 2] } else { *value };
            start = end;
        }
        axis.levels.sort_unstable_by(f32::total_cmp);
    }
    axis
}
