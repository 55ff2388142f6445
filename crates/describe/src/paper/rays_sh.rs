//! Spherical harmonic magnitudes of the distance to the farthest hit (Saupe and Vranić, 2001).

use crate::{Context, harmonics};

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let distances: Vec<f32> =
        harmonics::directions().iter().map(|&d| context.rays().hit(d).distance).collect();
    harmonics::coefficients(&distances, size)
        .iter()
        .map(|coefficient| coefficient.length())
        .collect()
}
