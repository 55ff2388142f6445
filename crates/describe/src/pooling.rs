//! Spatial pooling with soft windows, so that a small translation changes the features little.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::edges::{CELLS, Directions, EdgeMap};

/// The centre of each bin, from 0 to 1, after the bins are resized in proportion to their contents.
///
/// `adaptation` blends between a uniform grid (0) and an equalised one (1). Corresponding parts
/// then fall into the same cells though their proportions differ, as in the nonlinear normalisation
/// of handwriting.
pub fn adapted_places<const BINS: usize>(contents: [f32; BINS], adaptation: f32) -> [f32; BINS] {
    let total = contents.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let mut end = 0.0;
    contents.map(|content| {
        let width = adaptation * (content / total) + (1.0 - adaptation) / BINS as f32;
        end += width;
        end - width / 2.0
    })
}

/// Approximates a Gaussian, but is 0 beyond three standard deviations.
#[inline(always)]
pub fn gaussian(deviations: f32) -> f32 {
    (1.0 - deviations * deviations / 9.0).max(0.0).powi(4)
}

/// The weights of the cells of an edge map along one axis, in one cell of a coarser grid.
pub struct Window {
    weights: [f32; CELLS],
    reach: std::ops::Range<usize>,
}

impl Window {
    #[inline(always)]
    pub fn new(places: &[f32; CELLS], centre: f32, deviation: f32) -> Self {
        let weights = places.map(|place| gaussian((place - centre) / deviation));
        let first = weights.iter().position(|&weight| weight > 0.0).unwrap_or(0);
        Self {
            weights,
            reach: first
                ..weights.iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1),
        }
    }
}

/// Adds to `pooled` the square root of the map's sum in each window, row by row.
#[inline(always)]
pub fn pool<S: Simd>(
    simd: S,
    map: &EdgeMap,
    rows: &[Window],
    columns: &[Window],
    pooled: &mut Vec<Directions>,
) {
    const SPAN: usize = 7;
    let zero = f32x8::splat(simd, 0.0);
    for row in rows {
        let mut sums = [[zero; SPAN]; CELLS / SPAN];
        for (span, stored) in sums.iter_mut().enumerate() {
            let mut sums = [zero; SPAN];
            for y in row.reach.clone() {
                for (sum, cell) in sums.iter_mut().zip(&map[y][span * SPAN..]) {
                    *sum = f32x8::load_array_ref(simd, cell).mul_add(row.weights[y], *sum);
                }
            }
            *stored = sums;
        }
        for column in columns {
            let mut sum = zero;
            for (cell, &weight) in sums.as_flattened()[column.reach.clone()]
                .iter()
                .zip(&column.weights[column.reach.clone()])
            {
                sum = cell.mul_add(weight, sum);
            }
            pooled.push(sum.sqrt().to_array());
        }
    }
}

/// For each of the 8 symmetries of the square, the source index of each number of the mapped grid.
///
/// The first four are quarter turns; the rest are those after a left-right flip.
pub fn square_symmetries(side: usize) -> [Vec<usize>; 8] {
    std::array::from_fn(|symmetry| {
        let source = |number: usize| {
            let (mut x, mut y, mut direction) = (number / 8 % side, number / 8 / side, number % 8);
            for _ in 0..symmetry % 4 {
                (x, y, direction) = (y, side - 1 - x, (direction + 6) % 8);
            }
            if symmetry >= 4 {
                (x, direction) = (side - 1 - x, (12 - direction) % 8);
            }
            (y * side + x) * 8 + direction
        };
        (0..side * side * 8).map(source).collect()
    })
}
