//! Distances between vectors of little-endian 32-bit floats.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

const LANES: usize = 16;

pub fn encode(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> f32x16<S> {
    let mut lanes = [0.0; LANES];
    for (lane, number) in lanes.iter_mut().zip(bytes.as_chunks().0) {
        *lane = f32::from_le_bytes(*number);
    }
    lanes.simd_into(simd)
}

/// Folds `step` over the lanes of two vectors, padded with zeros to a whole number of lanes.
#[inline(always)]
fn fold<S: Simd, T>(
    simd: S,
    (a, b): (&[u8], &[u8]),
    mut total: T,
    step: impl Fn(T, f32x16<S>, f32x16<S>) -> T,
) -> T {
    let (whole_a, rest_a) = a.as_chunks::<{ 4 * LANES }>();
    let (whole_b, rest_b) = b.as_chunks::<{ 4 * LANES }>();
    for (a, b) in whole_a.iter().zip(whole_b) {
        total = step(total, load(simd, a), load(simd, b));
    }
    step(total, load(simd, rest_a), load(simd, rest_b))
}

pub fn minkowski(a: &[u8], b: &[u8], p: f32) -> f32 {
    dispatch!(Level::new(), simd => {
        let zero = f32x16::splat(simd, 0.0);
        let largest = || fold(simd, (a, b), zero, |most, a, b| most.max((a - b).abs())).reduce_max();
        match p {
            1.0 => fold(simd, (a, b), zero, |sum, a, b| sum + (a - b).abs()).reduce_sum(),
            2.0 => fold(simd, (a, b), zero, |sum, a, b| sum + (a - b) * (a - b)).reduce_sum().sqrt(),
            f32::INFINITY => largest(),
            _ => {
                // Scaling by the largest difference keeps the powers from overflow and underflow.
                let scale = largest().max(f32::MIN_POSITIVE);
                let powers = fold(simd, (a, b), 0.0, |sum, a, b| {
                    sum + ((a - b).abs() / scale).as_slice().iter().map(|d| d.powf(p)).sum::<f32>()
                });
                scale * powers.powf(p.recip())
            }
        }
    })
}

pub fn chord(a: &[u8], b: &[u8]) -> f32 {
    let [ab, aa, bb] = dispatch!(Level::new(), simd => {
        let zeros = [f32x16::splat(simd, 0.0); 3];
        fold(simd, (a, b), zeros, |[ab, aa, bb], a, b| [ab + a * b, aa + a * a, bb + b * b])
            .map(|sum| f64::from(sum.reduce_sum()))
    });
    // A zero vector has no direction: it equals another zero vector and is orthogonal to the rest.
    let cosine =
        if aa == 0.0 && bb == 0.0 { 1.0 } else { ab / (aa * bb).sqrt().max(f64::MIN_POSITIVE) };
    (2.0 - 2.0 * cosine).max(0.0).sqrt() as f32
}

#[cfg(test)]
mod tests {
    use crate::{Metric, Space};

    fn distance(metric: Metric, a: &[f32], b: &[f32]) -> f32 {
        let space = Space { metric, size: a.len() };
        space.distance(&space.encode(a), &space.encode(b))
    }

    #[test]
    fn every_norm_follows_its_formula_at_every_length() {
        for size in 1..40 {
            let a: Vec<f32> = (0..size).map(|i| (i as f32).sin()).collect();
            let b: Vec<f32> = (0..size).map(|i| (i as f32 * 0.3).cos()).collect();
            let differences = || a.iter().zip(&b).map(|(a, b)| (a - b).abs());
            for p in [0.5, 1.0, 2.0, 3.0] {
                let expected = differences().map(|d| d.powf(p)).sum::<f32>().powf(1.0 / p);
                assert!((distance(Metric::Minkowski(p), &a, &b) / expected - 1.0).abs() < 1e-5);
            }
            let largest = differences().fold(0.0, f32::max);
            assert_eq!(distance(Metric::Minkowski(f32::INFINITY), &a, &b), largest);
        }
    }

    #[test]
    fn the_cosine_distance_ignores_length() {
        assert_eq!(distance(Metric::Cosine, &[1.0, 2.0], &[2.0, 4.0]), 0.0);
        assert_eq!(distance(Metric::Cosine, &[3.0, 0.0], &[0.0, 5.0]), 2f32.sqrt());
        assert_eq!(distance(Metric::Cosine, &[3.0, 0.0], &[-1.0, 0.0]), 2.0);
    }
}
