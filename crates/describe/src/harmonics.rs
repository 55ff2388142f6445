//! Spherical harmonic coefficients of a real function sampled on a grid of latitudes and longitudes.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use akin3d_mesh::glam::{DVec3, Vec3};

use crate::fourier::{Complex, DftTable};

const RINGS: usize = 64;
const SPOKES: usize = 64;
/// Enough for 512 coefficients with m ≥ 0.
const MAX_BANDS: usize = 32;

struct Tables {
    directions: Vec<Vec3>,
    waves: DftTable,
    /// For each l and m ≥ 0, the normalised Legendre function on each ring times the ring's area.
    legendre: Vec<[f32; RINGS]>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let colatitude = |ring: usize| PI * (ring as f64 + 0.5) / RINGS as f64;
    let directions = (0..RINGS * SPOKES).map(|index| {
        let (radius, height) = colatitude(index / SPOKES).sin_cos();
        let (sin, cos) = (TAU * ((index % SPOKES) as f64 + 0.5) / SPOKES as f64).sin_cos();
        // The pole is the longest axis, since the rotation about it is the least stable part of a pose.
        DVec3::new(height, radius * cos, radius * sin).as_vec3()
    });
    let mut legendre = vec![[0.0; RINGS]; index(MAX_BANDS, 0)];
    for (ring, (sin, cos)) in (0..RINGS).map(|ring| colatitude(ring).sin_cos()).enumerate() {
        let area = TAU * sin * PI / RINGS as f64;
        let mut diagonal = (2.0 * TAU).sqrt().recip();
        for m in 0..MAX_BANDS {
            let step =
                |l: usize| (((l * l - m * m) as f64) / (4.0 * (l * l) as f64 - 1.0)).abs().sqrt();
            let (mut before, mut value) = (0.0, diagonal);
            for l in m..MAX_BANDS {
                legendre[index(l, m)][ring] = (value * area) as f32;
                (before, value) = (value, (cos * value - step(l) * before) / step(l + 1));
            }
            diagonal *= sin * ((2 * m + 3) as f64 / (2 * m + 2) as f64).sqrt();
        }
    }
    Tables { directions: directions.collect(), waves: DftTable::new(SPOKES, MAX_BANDS), legendre }
});

/// The index of the coefficient of degree `l` and order `m` ≥ 0.
pub const fn index(l: usize, m: usize) -> usize {
    l * (l + 1) / 2 + m
}

/// The unit vectors at which [`coefficients`] wants a function's values.
pub fn directions() -> &'static [Vec3] {
    &TABLES.directions
}

/// The magnitudes of the first `count` coefficients of `function` on the unit sphere.
pub fn magnitudes(function: impl Fn(Vec3) -> f32, count: usize) -> Vec<f32> {
    let values: Vec<f32> = directions().iter().copied().map(function).collect();
    coefficients(&values, count).iter().map(|coefficient| coefficient.length()).collect()
}

/// The first `count` coefficients with m ≥ 0, in the order of [`index`]. Those with m < 0 are
/// their conjugates, up to sign.
pub fn coefficients(values: &[f32], count: usize) -> Vec<Complex> {
    let bands = (0..).find(|&l| index(l, 0) >= count).unwrap_or(MAX_BANDS);
    let around: Vec<Vec<Complex>> = (0..bands as isize)
        .map(|m| {
            values.chunks_exact(SPOKES).map(|ring| TABLES.waves.coefficient(ring, m)).collect()
        })
        .collect();
    let orders = (0..bands).flat_map(|l| 0..=l);
    let integrals = orders
        .zip(&TABLES.legendre)
        .map(|(m, weights)| around[m].iter().zip(weights).map(|(c, w)| c * w).sum());
    integrals.take(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_of_two_coordinates_is_one_harmonic_with_its_known_norm() {
        let values: Vec<f32> = directions().iter().map(|d| d.x * d.y).collect();
        for (place, coefficient) in coefficients(&values, 512).iter().enumerate() {
            // The integral of (xy)² over the sphere is 4π/15, shared between m = 1 and m = −1.
            let expected = if place == index(2, 1) { (TAU / 15.0).sqrt() as f32 } else { 0.0 };
            assert!((coefficient.length() - expected).abs() < 2e-3, "{place}: {coefficient}");
        }
    }
}
