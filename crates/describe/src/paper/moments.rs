//! The means of xⁱyʲzᵏ over the surface, from order 2 up (Paquet and Rioux, 2000).

use super::square_roots;
use crate::Context;

const LANES: usize = 32;
/// Order 13 holds the 512th moment.
const POWERS: usize = 14;
/// Coordinates are clamped to this many mean radii, so that an outlier's powers stay finite.
const MAX_COORDINATE: f32 = 100.0;

/// Signs are dropped, because odd moments depend on axis flips, the least stable part of a pose.
pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let of_order = |order: usize| {
        (0..=order).flat_map(move |k| (0..=order - k).map(move |j| [order - j - k, j, k]))
    };
    let exponents: Vec<[usize; 3]> = (2..POWERS).flat_map(of_order).take(size).collect();
    let highest = exponents[size - 1].iter().sum();
    let samples = context.samples();
    let mut sums = vec![[0.0; LANES]; size];
    let mut powers = [[[1.0; LANES]; POWERS]; 3];
    let batches = samples.points.as_chunks::<LANES>().0;
    for batch in batches {
        for (axis, powers) in powers.iter_mut().enumerate() {
            let coordinates = batch.map(|point| {
                (point[axis] / samples.mean_radius).clamp(-MAX_COORDINATE, MAX_COORDINATE)
            });
            for power in 1..=highest {
                powers[power] =
                    std::array::from_fn(|lane| powers[power - 1][lane] * coordinates[lane]);
            }
        }
        for (sum, &[i, j, k]) in sums.iter_mut().zip(&exponents) {
            let (x, y, z) = (&powers[0][i], &powers[1][j], &powers[2][k]);
            *sum = std::array::from_fn(|lane| sum[lane] + x[lane] * y[lane] * z[lane]);
        }
    }
    let count = (batches.len() * LANES) as f32;
    square_roots(sums.iter().map(|sum| sum.iter().sum::<f32>().abs() / count).collect())
}
