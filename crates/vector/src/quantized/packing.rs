//! The layout of 4-bit level indices in memory, chosen for SIMD table lookups.

use super::grid::Axis;

/// This many rows are interleaved, a byte each, so that no sum crosses SIMD lanes.
pub const GROUP: usize = 32;

/// A group's indices on two axes. Row i has the low byte of word i, and row 16 + i its high byte.
pub type Pair = [u16; GROUP / 2];

/// How many [`Pair`]s a group has. Axes with one level come last in the grid, and need none.
pub fn pairs(grid: &[Axis]) -> usize {
    grid.partition_point(|axis| axis.width() > 0.0).div_ceil(2).max(1)
}

/// The word of a [`Pair`] that holds a row, and the bit offset of the row's byte in it.
pub fn word_and_shift(row: usize) -> (usize, usize) {
    (row % (GROUP / 2), row % GROUP / (GROUP / 2) * 8)
}
