//! Products of small matrices of floats, which fit the cache as they are.

use fearless_simd::{Level, dispatch, prelude::*};

/// The number of a product's columns is a multiple of this.
pub const COLUMN_BLOCK: usize = 32;
const ROWS: usize = 6;

/// Rows that start `stride` numbers apart.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub numbers: &'a [f32],
    pub stride: usize,
}

/// Fills `product` with the product of `left`, whose rows are `depth` long, and `right`, whose rows
/// have no gaps between them.
pub fn multiply(left: Matrix, depth: usize, right: &[f32], product: &mut [f32]) {
    dispatch!(Level::new(), simd => tiles(simd, left, depth, right, product));
}

#[inline(always)]
fn tiles<S: Simd>(simd: S, left: Matrix, depth: usize, right: &[f32], product: &mut [f32]) {
    let (lanes, width) = (S::f32s::LEN, right.len() / depth);
    let rows = product.len() / width;
    for column in (0..width).step_by(2 * lanes) {
        for first_row in (0..rows).step_by(ROWS) {
            let mut factors = [&left.numbers[..depth]; ROWS];
            for (row, factors) in (first_row..).zip(&mut factors) {
                *factors = &left.numbers[row.min(rows - 1) * left.stride..][..depth];
            }
            let mut sums = [[S::f32s::splat(simd, 0.0); 2]; ROWS];
            for (step, right) in (0..depth).zip(right.chunks_exact(width)) {
                let (low, high) = right[column..][..2 * lanes].split_at(lanes);
                let (low, high) = (S::f32s::from_slice(simd, low), S::f32s::from_slice(simd, high));
                for (sums, factors) in sums.iter_mut().zip(factors) {
                    let factor = S::f32s::splat(simd, factors[step]);
                    *sums = [low.mul_add(factor, sums[0]), high.mul_add(factor, sums[1])];
                }
            }
            for (row, [low, high]) in (first_row..rows).zip(sums) {
                low.store_slice(&mut product[row * width + column..][..lanes]);
                high.store_slice(&mut product[row * width + column + lanes..][..lanes]);
            }
        }
    }
}
