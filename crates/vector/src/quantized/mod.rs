//! 4-bit scalar quantisation of an L₁ column, which bounds every distance from a tenth of the bytes.
//!
//! Each row is rounded to a grid point and stores its quantisation error, the distance to that point.
//! By the triangle inequality, a query's distances to the row and to the point differ by at most that.

mod grid;
mod packing;
mod tables;

use grid::Axis;
use packing::{GROUP, Pair, pairs, word_and_shift};
use rayon::prelude::*;
use tables::LookupTables;

use crate::{Buffer, Column, Space};

/// Shorter vectors gain nothing, and longer ones would need a wider margin for rounding.
const SIZES: std::ops::RangeInclusive<usize> = 32..=1 << 16;
const ROWS_PER_TASK: usize = 128 * GROUP;

/// Bounds on the distance from a query to each row.
#[derive(Clone, Debug)]
pub struct Bounds {
    /// No distance is less than its entry here.
    pub lower: Vec<f32>,
    /// No distance is greater than its entry here.
    pub upper: Vec<f32>,
}

/// The quantised rows of one column. Rows added to the column afterwards are not included.
#[derive(Clone, Debug, Default)]
pub struct Quantized {
    /// The quantisation levels of each dimension.
    pub grid: Buffer<Axis>,
    /// The packed 4-bit level indices of the rows, for the axes that have more than one level.
    pub levels: Buffer<Pair>,
    /// Each row's distance from its grid point.
    pub errors: Buffer<f32>,
}

impl Quantized {
    /// Quantises every row of `column`. The result is empty if that would not speed up a search.
    pub fn of(column: &Column) -> Self {
        let (space, rows) = (column.space, column.len());
        if space != Space::l1(space.size) || !SIZES.contains(&space.size) || rows == 0 {
            return Self::default();
        }
        let grid = grid::fit(column);
        let mut levels = vec![Pair::default(); rows.div_ceil(GROUP) * pairs(&grid)];
        let mut errors = vec![0.0; rows];
        let groups = levels.par_chunks_mut(pairs(&grid)).zip(errors.par_chunks_mut(GROUP));
        groups.enumerate().for_each(|(group, (levels, errors))| {
            let bytes = column.load_rows(group * GROUP..group * GROUP + errors.len());
            for (row, vector) in bytes.chunks_exact(space.bytes()).enumerate() {
                errors[row] = quantize(&grid, &space.decode(vector), levels, row);
            }
        });
        Self { grid: grid.into(), levels: levels.into(), errors: errors.into() }
    }

    /// Whether it holds no row.
    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    /// Removes a row, and moves the last row there. All of the column's rows must be quantised.
    pub(crate) fn swap_remove(&mut self, row: usize) {
        let (last, pairs) = (self.errors.len() - 1, pairs(&self.grid));
        let ((from, from_shift), (to, to_shift)) = (word_and_shift(last), word_and_shift(row));
        for pair in 0..pairs {
            let byte = self.levels[last / GROUP * pairs + pair][from] >> from_shift & 0xFF;
            let word = &mut self.levels[row / GROUP * pairs + pair][to];
            *word = *word & !(0xFF << to_shift) | byte << to_shift;
        }
        self.errors.swap_remove(row, 1);
    }

    /// Writes the bounds of the distance from `query` to each quantised row.
    pub(crate) fn write_bounds(&self, query: &[f32], Bounds { lower, upper }: &mut Bounds) {
        let tables = LookupTables::new(&self.grid, query);
        let levels = self.levels.par_chunks(ROWS_PER_TASK / GROUP * pairs(&self.grid));
        let errors = self.errors.par_chunks(ROWS_PER_TASK);
        (levels, errors, lower.par_chunks_mut(ROWS_PER_TASK), upper.par_chunks_mut(ROWS_PER_TASK))
            .into_par_iter()
            .for_each(|(levels, errors, lower, upper)| {
                tables.write_bounds(levels, errors, lower, upper)
            });
    }
}

/// Packs a row's level indices into its group, and returns its quantisation error.
fn quantize(grid: &[Axis], numbers: &[f32], levels: &mut [Pair], row: usize) -> f32 {
    let ((word, shift), mut error) = (word_and_shift(row), 0.0);
    for (rank, axis) in grid.iter().enumerate() {
        let (number, mut level) = (numbers[axis.dimension as usize], 0);
        if let Some(pair) = levels.get_mut(rank / 2) {
            level = axis.nearest_level(number);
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
                let (lower, upper) = (bounds.lower[row], bounds.upper[row]);
                assert!(lower <= exact && exact <= upper, "{lower} {exact} {upper}");
                widths += upper - lower;
                whole += exact;
            }
            assert!(0.0 < widths && widths < 0.2 * whole, "{widths} of {whole}");
        }
    }
}
