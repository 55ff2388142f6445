//! Spherical harmonic magnitudes of the cosine at the farthest hit (Vranić and Saupe, 2002).

use crate::{Context, harmonics};

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let cosines: Vec<f32> =
        harmonics::directions().iter().map(|&d| context.rays().hit(d).cosine).collect();
    harmonics::coefficients(&cosines, size).iter().map(|c| c.length()).collect()
}
