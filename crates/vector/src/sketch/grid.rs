//! The points that a sketch rounds rows to: sixteen levels along each axis that varies enough.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::Column;

pub const LEVELS: usize = 16;
const SAMPLED_ROWS: usize = 2048;
/// The narrowest axes get only one level while they hold less than this share of the whole spread.
const DROPPED_SHARE: f32 = 0.05;
const REFINEMENTS: usize = 4;

/// One number of a vector, and the values that it is rounded to.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Axis {
    /// Its place in the vector.
    pub(super) place: u32,
    /// In rising order.
    pub(super) levels: [f32; LEVELS],
}

impl Axis {
    pub(super) fn width(&self) -> f32 {
        self.levels[LEVELS - 1] - self.levels[0]
    }

    /// Which level is nearest to `number`.
    pub(super) fn round(&self, number: f32) -> usize {
        let passed = |level: usize| self.levels[level - 1] + self.levels[level] < 2.0 * number;
        (1..LEVELS).map(|level| u32::from(passed(level))).sum::<u32>() as usize
    }
}

/// The grid for a column that has rows, with the widest axes first.
pub fn fit(column: &Column) -> Vec<Axis> {
    let sample = Vec::from_iter(column.vectors().step_by(column.len() / SAMPLED_ROWS + 1));
    let measure = |place: usize| {
        let mut numbers = Vec::from_iter(sample.iter().map(|it| column.space.number(it, place)));
        numbers.sort_unstable_by(f32::total_cmp);
        let median = numbers[numbers.len() / 2];
        let spread: f32 = numbers.iter().map(|number| (number - median).abs()).sum();
        (spread, median, axis_for(place as u32, &numbers))
    };
    let mut axes: Vec<_> = (0..column.space.size).into_par_iter().map(measure).collect();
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

/// Levels as dense as the square root of the numbers' density, which makes the mean error least.
/// Each then moves to the median of the numbers that round to it, and so onto any that are common.
fn axis_for(place: u32, sorted: &[f32]) -> Axis {
    let roots = sorted.windows(2).map(|pair| (pair[1] - pair[0]).sqrt());
    let mut sums = Vec::from_iter([0.0].into_iter().chain(roots));
    (1..sums.len()).for_each(|place| sums[place] += sums[place - 1]);
    let level = |level: usize| {
        let share = (level as f32 + 0.5) / LEVELS as f32 * sums[sums.len() - 1];
        sorted[sums.partition_point(|&sum| sum < share).min(sorted.len() - 1)]
    };
    let mut axis = Axis { place, levels: std::array::from_fn(level) };
    for _ in 0..REFINEMENTS {
        let (before, mut start) = (axis, 0);
        for (level, value) in axis.levels.iter_mut().enumerate() {
            let end = sorted.partition_point(|&number| before.round(number) <= level);
            *value = if start < end { sorted[(start + end) / 2] } else { *value };
            start = end;
        }
        axis.levels.sort_unstable_by(f32::total_cmp);
    }
    axis
}
