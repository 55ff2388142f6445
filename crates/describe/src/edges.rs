//! Histograms of oriented gradients: edge strength in eight directions, in cells of 4 × 4 pixels.

use std::f32::consts::SQRT_2;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

/// The side of an image, in pixels.
pub const SIDE: usize = 112;
/// The side of an image, in cells.
pub const CELLS: usize = SIDE / 4;
/// The side of an image with a border of one pixel.
pub const PADDED: usize = SIDE + 2;

/// The strength of the gradient towards each multiple of 45°, anticlockwise from x.
pub type Directions = [f32; 8];
/// The cells of an image, row by row.
pub type EdgeMap = [[Directions; CELLS]; CELLS];

/// Sums the fourth root of the Sobel gradient, so that a crease counts nearly as much as an
/// outline. Gradients fainter than `noise` fade out instead.
#[inline(always)]
pub fn find<S: Simd>(simd: S, image: &[[f32; PADDED]; PADDED], noise: f32, map: &mut EdgeMap) {
    let zero = f32x8::splat(simd, 0.0);
    for (cell_row, cells) in map.iter_mut().enumerate() {
        let rows = &image[4 * cell_row..][..6];
        for (block, pair) in cells.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let (mut slopes, mut blurred, mut any) = ([zero; 6], [zero; 6], zero);
            for ((slope, blur), row) in slopes.iter_mut().zip(&mut blurred).zip(rows) {
                let pixels = &row[8 * block..][..10];
                let (left, right) =
                    (f32x8::from_slice(simd, &pixels[..8]), f32x8::from_slice(simd, &pixels[2..]));
                (*slope, *blur) = (
                    right - left,
                    f32x8::from_slice(simd, &pixels[1..9]).mul_add(2.0, left + right),
                );
                any = any.max(*blur);
            }
            if any.simd_gt(0.0).all_false() {
                *pair = [[0.0; 8]; 2];
                continue;
            }
            let mut sums = [zero; 8];
            for row in 0..4 {
                let x = slopes[row + 1].mul_add(2.0, slopes[row] + slopes[row + 2]);
                let y = blurred[row + 2] - blurred[row];
                // A gradient is a sum of steps along the nearest axis and the nearest diagonal.
                let (width, height) = (x.abs(), y.abs());
                let length =
                    width.min(height).mul_add(SQRT_2 - 1.0, width.max(height) + 4.0 * noise);
                let straight = inverse_three_quarters(length);
                let diagonal = straight * SQRT_2;
                sums[0] = (x - height).max(0.0).mul_add(straight, sums[0]);
                sums[1] = x.min(y).max(0.0).mul_add(diagonal, sums[1]);
                sums[2] = (y - width).max(0.0).mul_add(straight, sums[2]);
                sums[3] = (-x).min(y).max(0.0).mul_add(diagonal, sums[3]);
                sums[4] -= (x + height).min(0.0) * straight;
                sums[5] -= x.max(y).min(0.0) * diagonal;
                sums[6] -= (y + width).min(0.0) * straight;
                sums[7] = x.min(-y).max(0.0).mul_add(diagonal, sums[7]);
            }
            let low = add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3]));
            let high = add_pairs(add_pairs(sums[4], sums[5]), add_pairs(sums[6], sums[7]));
            let (left, right) = low.deinterleave(high);
            *pair = [left.to_array(), right.to_array()];
        }
    }
}

/// x^(−3/4) to within 5%, from the fact that a float's bits are nearly its logarithm.
#[inline(always)]
fn inverse_three_quarters<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    const BITS_OF_ONE: i32 = 0x3F7A_0000;
    let bits: i32x8<S> = x.bitcast();
    ((bits >> 2) - bits + BITS_OF_ONE / 4 * 7).bitcast()
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn add_pairs<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    let (even, odd) = a.deinterleave(b);
    even + odd
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn a_ramp_falls_into_the_two_directions_beside_its_gradient() {
        let steps = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        for first in 0..8 {
            let unit =
                |k: usize| akin3d_mesh::glam::IVec2::from(steps[k % 8]).as_vec2().normalize();
            // Sobel multiplies by 8, which makes 12 + 4 steps in all, of which the fourth root is 2.
            let slope = 1.5 * unit(first) + 0.5 * unit(first + 1);
            let image = std::array::from_fn(|y| {
                std::array::from_fn(|x| 500.0 + slope.x * x as f32 + slope.y * y as f32)
            });
            let mut map = [[[0.0; 8]; CELLS]; CELLS];
            dispatch!(Level::new(), simd => find(simd, &image, 0.0, &mut map));
            for (direction, found) in map[9][5].iter().enumerate() {
                let share = [0.75, 0.25].get((direction + 8 - first) % 8).unwrap_or(&0.0);
                assert!(
                    (found - 16.0 * 2.0 * share).abs() <= 1.6 * share,
                    "{first}: {:?}",
                    map[9][5]
                );
            }
        }
    }
}
