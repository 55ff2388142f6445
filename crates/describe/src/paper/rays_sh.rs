//! Spherical harmonic magnitudes of the distance to the farthest hit (Saupe and Vranić, 2001).

use crate::{Context, harmonics};

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    harmonics::magnitudes(|direction| context.rays().hit(direction).distance, size)
}
