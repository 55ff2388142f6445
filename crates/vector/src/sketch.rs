//! Four bits for each number of an L₁ column, which bound every distance at an eighth of the reading.
//!
//! A row is rounded to a point of a grid, and keeps its distance from that point. By the triangle
//! inequality, its distance from a query differs from the point's by no more than that.

use fearless_simd::{dispatch, i16x16, i32x8, prelude::*};
use rayon::prelude::*;

use crate::{Buffer, Column, Metric, Row, simd_level};

const LAST_LEVEL: f64 = 15.0;
/// A query is rounded this many times more finely than a row.
const FINER: f64 = 16.0;
/// Each step of the grid is a whole number of units, up to this.
const MOST_UNITS: f64 = 1024.0;
/// This many numbers share 16 words of 16 bits: number `16 j + i` is in nibble `j` of word `i`.
const BLOCK: usize = 64;
/// Shorter vectors are read as quickly as a sketch, and longer ones could overflow its sums.
const SIZES: std::ops::RangeInclusive<usize> = 32..=1 << 15;
const SAMPLED_ROWS: usize = 1024;
/// The grid leaves out this share of the rows at each end, which would only make it coarse.
const TAIL: usize = 128;
/// Covers the rounding in a sum of 32-bit floats.
const SLACK: f32 = 1e-3;
const ROWS_A_TASK: usize = 4096;

/// The least and the most that a distance can be.
pub type Bounds = [f32; 2];

/// The rounded rows of one column. It may stop short of the column's last rows.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// For each number of a vector, its lowest level and the step between levels.
    pub grid: Buffer<[f64; 2]>,
    /// The blocks of each row.
    pub levels: Buffer<[i16; 16]>,
    /// Each row's distance from its point of the grid.
    pub errors: Buffer<f32>,
}

impl Sketch {
    /// The sketch of every row; empty for a column that is not worth one.
    pub fn of(column: &Column) -> Self {
        let space = column.space;
        if space.metric != Metric::Minkowski(1.0) || !SIZES.contains(&space.size) {
            return Self::default();
        }
        let grid = fit_grid(column);
        let blocks = grid.len().div_ceil(BLOCK);
        let mut levels = vec![[0; 16]; column.len() * blocks];
        let rows = levels.par_chunks_mut(blocks.max(1)).enumerate();
        let errors: Vec<f32> = rows
            .map(|(row, levels)| round(&grid, &space.decode(column.vector(row as Row)), levels))
            .collect();
        Self { grid: grid.into(), levels: levels.into(), errors: errors.into() }
    }

    /// Whether it holds no row.
    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    fn blocks(&self) -> usize {
        self.grid.len().div_ceil(BLOCK)
    }

    /// Removes a row, and moves the last row there. The sketch must have all of its column's rows.
    pub(crate) fn swap_remove(&mut self, row: usize) {
        self.levels.swap_remove(row, self.blocks());
        self.errors.swap_remove(row, 1);
    }

    /// Writes the bounds of the distance from `query` to each sketched row.
    pub(crate) fn bound(&self, query: &[f32], bounds: &mut [Bounds]) {
        let query = RoundedQuery::new(&self.grid, query);
        let rows = self.levels.par_chunks(ROWS_A_TASK * self.blocks());
        let tasks = rows.zip(self.errors.par_chunks(ROWS_A_TASK));
        tasks
            .zip(bounds.par_chunks_mut(ROWS_A_TASK))
            .for_each(|((levels, errors), bounds)| query.bound(levels, errors, bounds));
    }
}

fn fit_grid(column: &Column) -> Vec<[f64; 2]> {
    let sample = Vec::from_iter(column.vectors().step_by(column.len() / SAMPLED_ROWS + 1));
    let axis = |place| {
        let mut numbers = Vec::from_iter(sample.iter().map(|it| column.space.number(it, place)));
        numbers.sort_unstable_by(f32::total_cmp);
        let tail = numbers.len() / TAIL;
        let (low, high) = (f64::from(*numbers.get(tail)?), numbers[numbers.len() - 1 - tail]);
        Some([low, (f64::from(high) - low) / LAST_LEVEL])
    };
    let mut grid: Vec<[f64; 2]> = (0..column.space.size).into_par_iter().filter_map(axis).collect();
    let unit = unit(&grid);
    grid.iter_mut().for_each(|[_, step]| *step = (*step / unit).ceil() * unit);
    grid
}

/// A power of two, which rounding the steps up to its multiples therefore leaves as it is.
fn unit(grid: &[[f64; 2]]) -> f64 {
    let widest = grid.iter().map(|&[_, step]| step).fold(1e-60, f64::max);
    let below = f64::from_bits((widest.to_bits() - 1) >> 52 << 52);
    2.0 * below / MOST_UNITS
}

/// Fills in a row's levels, and returns its distance from the point that they stand for.
fn round(grid: &[[f64; 2]], numbers: &[f32], levels: &mut [[i16; 16]]) -> f32 {
    let mut error = 0.0;
    for (place, (&[low, step], &number)) in grid.iter().zip(numbers).enumerate() {
        let above = f64::from(number) - low;
        let level = ((above / step + 0.5) as u16).min(LAST_LEVEL as u16);
        error += (above - f64::from(level) * step).abs();
        levels[place / BLOCK][place % 16] |= (level << (place % BLOCK / 16 * 4)).cast_signed();
    }
    error as f32
}

struct RoundedQuery {
    /// For each run of 16 numbers, their fine levels and the units in each one's step.
    runs: Vec<[[i16; 16]; 2]>,
    /// The length of one unit at one fine level.
    scale: f64,
    /// How far the query lies outside the grid, which adds to every distance alike.
    outside: f64,
    error: f32,
}

impl RoundedQuery {
    fn new(grid: &[[f64; 2]], numbers: &[f32]) -> Self {
        let unit = unit(grid);
        let mut runs = vec![[[0; 16]; 2]; grid.len().next_multiple_of(BLOCK) / 16];
        let (mut outside, mut error) = (0.0, 0.0);
        for (place, (&[low, step], &number)) in grid.iter().zip(numbers).enumerate() {
            let above = f64::from(number) - low;
            let inside = above.clamp(0.0, LAST_LEVEL * step);
            let level = (FINER * inside / step + 0.5) as i16;
            outside += (above - inside).abs();
            error += (inside - f64::from(level) * step / FINER).abs();
            let [levels, units] = &mut runs[place / 16];
            (levels[place % 16], units[place % 16]) = (level, (step / unit) as i16);
        }
        Self { runs, scale: unit / FINER, outside, error: error as f32 + f32::MIN_POSITIVE }
    }

    fn bound(&self, levels: &[[i16; 16]], errors: &[f32], bounds: &mut [Bounds]) {
        let runs: &[[_; 4]] = self.runs.as_chunks().0;
        dispatch!(simd_level(), simd => {
            let nibble = i16x16::splat(simd, 0xF0);
            let rows = levels.chunks_exact(runs.len()).zip(errors);
            for ((blocks, error), bounds) in rows.zip(bounds) {
                let mut sums = i32x8::splat(simd, 0);
                for (block, runs) in blocks.iter().zip(runs) {
                    let words = i16x16::load_array_ref(simd, block);
                    let fine = [words << 4, words, words >> 4, words >> 8];
                    for (fine, [levels, units]) in fine.into_iter().zip(runs) {
                        let away = (fine & nibble) - i16x16::load_array_ref(simd, levels);
                        sums += away.abs().pairwise_dot_product(i16x16::load_array_ref(simd, units));
                    }
                }
                let sum = sums.to_float::<fearless_simd::f32x8<_>>().reduce_sum();
                let estimate = (self.outside + f64::from(sum) * self.scale) as f32;
                let error = error + self.error;
                *bounds = [
                    (estimate * (1.0 - SLACK) - error * (1.0 + SLACK)).max(0.0),
                    (estimate + error) * (1.0 + SLACK),
                ];
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::{Column, Sketch, Space};

    #[test]
    fn bounds_hold_the_distance_closely_at_any_scale() {
        for (size, scale) in [(32, 1.0), (70, 1e-30), (200, 1e12)] {
            let space = Space::l1(size);
            let vector = |row: usize| {
                let number = |place: usize| ((row * 7 + 3) as f32 * place as f32).sin() * scale;
                space.encode(&Vec::from_iter((0..size).map(|it| number(it) / (1 + it % 9) as f32)))
            };
            let mut column = Column::new("waves", space);
            (0..300).for_each(|row| column.push(&vector(row)));
            column.sketch = Sketch::of(&column);
            let query = vector(1000);
            for ([least, most], exact) in
                column.bounds(&query).into_iter().zip(column.distances(&query))
            {
                assert!(least <= exact && exact <= most, "{least} {exact} {most}");
                assert!(least < most && most - least < 0.15 * scale * size as f32 / 3.0);
            }
        }
    }
}
