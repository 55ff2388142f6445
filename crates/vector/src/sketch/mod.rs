//! Four bits for each number of an L₁ column, which bound every distance at a tenth of the reading.
//!
//! A row is rounded to a point of a grid, and keeps its distance from that point. By the triangle
//! inequality, its distance from a query differs from the point's by no more than that.

mod grid;
mod tables;

use rayon::prelude::*;

use crate::{Buffer, Column, Metric, Row};
use grid::Axis;
use tables::Tables;

/// This many rows lie side by side, a byte each, so that no sum goes across lanes.
const GROUP: usize = 32;
/// Shorter vectors are read as quickly as a sketch, and longer ones would need more slack.
const SIZES: std::ops::RangeInclusive<usize> = 32..=1 << 16;
const ROWS_A_TASK: usize = 128 * GROUP;

/// A group's levels along two axes. Row i has the low byte of word i, and row 16 + i its high byte.
type Pair = [u16; GROUP / 2];

/// The least and the most that the distance to each row can be.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Bounds {
    pub least: Vec<f32>,
    pub most: Vec<f32>,
}

/// The rounded rows of one column. It may stop short of the column's last rows.
#[derive(Clone, Debug, Default)]
pub struct Quantized {
    /// The levels of each number of a vector.
    pub grid: Buffer<Axis>,
    /// For each group of rows, its levels along the axes that have several.
    pub levels: Buffer<Pair>,
    /// Each row's distance from its point of the grid.
    pub errors: Buffer<f32>,
}

fn pairs(grid: &[Axis]) -> usize {
    grid.partition_point(|axis| axis.width() > 0.0).div_ceil(2).max(1)
}

/// The word of a pair that holds a row, and how far its byte is shifted there.
fn seat(row: usize) -> (usize, usize) {
    (row % (GROUP / 2), row % GROUP / (GROUP / 2) * 8)
}

impl Quantized {
    /// The sketch of every row; empty for a column that is not worth one.
    pub fn of(column: &Column) -> Self {
        let space = column.space;
        if space.metric != Metric::Minkowski(1.0)
            || !SIZES.contains(&space.size)
            || column.is_empty()
        {
            return Self::default();
        }
        let grid = grid::fit(column);
        let mut levels = vec![Pair::default(); column.len().div_ceil(GROUP) * pairs(&grid)];
        let mut errors = vec![0.0; column.len()];
        let groups = levels.par_chunks_mut(pairs(&grid)).zip(errors.par_chunks_mut(GROUP));
        groups.enumerate().for_each(|(group, (levels, errors))| {
            for (lane, error) in errors.iter_mut().enumerate() {
                let numbers = space.decode(column.vector((group * GROUP + lane) as Row));
                *error = round(&grid, &numbers, levels, lane);
            }
        });
        Self { grid: grid.into(), levels: levels.into(), errors: errors.into() }
    }

    /// Whether it holds no row.
    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    /// Removes a row, and moves the last row there. The sketch must have all of its column's rows.
    pub(crate) fn swap_remove(&mut self, row: usize) {
        let (last, pairs) = (self.errors.len() - 1, pairs(&self.grid));
        let ((from, from_shift), (to, to_shift)) = (seat(last), seat(row));
        for pair in 0..pairs {
            let byte = self.levels[last / GROUP * pairs + pair][from] >> from_shift & 0xFF;
            let word = &mut self.levels[row / GROUP * pairs + pair][to];
            *word = *word & !(0xFF << to_shift) | byte << to_shift;
        }
        self.errors.swap_remove(row, 1);
    }

    /// Writes the bounds of the distance from `query` to each sketched row.
    pub(crate) fn bound(&self, query: &[f32], Bounds { least, most }: &mut Bounds) {
        let query = Tables::new(&self.grid, query);
        let levels = self.levels.par_chunks(ROWS_A_TASK / GROUP * pairs(&self.grid));
        let errors = self.errors.par_chunks(ROWS_A_TASK);
        (levels, errors, least.par_chunks_mut(ROWS_A_TASK), most.par_chunks_mut(ROWS_A_TASK))
            .into_par_iter()
            .for_each(|(levels, errors, least, most)| query.bound(levels, errors, least, most));
    }
}

/// Fills in a row's levels, and returns its distance from the point that they stand for.
fn round(grid: &[Axis], numbers: &[f32], levels: &mut [Pair], row: usize) -> f32 {
    let ((word, shift), mut error) = (seat(row), 0.0);
    for (rank, axis) in grid.iter().enumerate() {
        let (number, mut level) = (numbers[axis.place as usize], 0);
        if let Some(pair) = levels.get_mut(rank / 2) {
            level = axis.round(number);
            pair[word] |= (level as u16) << (shift + rank % 2 * 4);
        }
        error += (f64::from(number) - f64::from(axis.levels[level])).abs();
    }
    error as f32
}

#[cfg(test)]
mod tests {
    use crate::{Column, Quantized, Space};

    #[test]
    fn bounds_hold_the_distance_closely_at_any_scale() {
        for (size, scale) in [(32, 1.0), (70, 1e-25), (200, 1e12)] {
            let space = Space::l1(size);
            let vector = |row: usize| {
                let number = |place: usize| ((row * 7 + 3) as f32 * place as f32).sin() * scale;
                space.encode(&Vec::from_iter((0..size).map(|it| number(it) / (1 + it % 9) as f32)))
            };
            let mut column = Column::new("waves", space);
            (0..300).for_each(|row| column.push(&vector(row)));
            column.quantized = Quantized::of(&column);
            let query = vector(1000);
            let (bounds, mut widths, mut whole) = (column.bounds(&query), 0.0, 0.0);
            for (row, exact) in column.distances(&query).into_iter().enumerate() {
                let (least, most) = (bounds.least[row], bounds.most[row]);
                assert!(least <= exact && exact <= most, "{least} {exact} {most}");
                widths += most - least;
                whole += exact;
            }
            assert!(0.0 < widths && widths < 0.2 * whole, "{widths} of {whole}");
        }
    }
}
