//! Spherical harmonic magnitudes of the cosine at the farthest hit (Vranić and Saupe, 2002).

use crate::{Context, harmonics};

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    harmonics::magnitudes(|direction| context.rays().hit(direction).cosine, size)
}
