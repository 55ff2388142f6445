//! Spherical harmonic magnitudes of distance + i·cosine at the farthest hit (Vranić and Saupe, 2002).

use crate::{Context, harmonics};

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let hits = harmonics::directions().iter().map(|&direction| context.rays().hit(direction));
    let (distances, cosines): (Vec<f32>, Vec<f32>) =
        hits.map(|hit| (hit.distance, hit.cosine)).unzip();
    let bands = (size - 1).isqrt() + 1;
    let [real, imaginary] =
        [distances, cosines].map(|part| harmonics::coefficients(&part, harmonics::index(bands, 0)));
    let band = |l: usize| {
        let positive = (0..=l).map(move |m| (harmonics::index(l, m), 1.0));
        positive.chain((1..=l).map(move |m| (harmonics::index(l, m), -1.0)))
    };
    // For order −m both parts are conjugated, which leaves the magnitude of real − i·imaginary.
    let magnitudes = (0..bands)
        .flat_map(band)
        .map(|(at, sign)| (real[at] + sign * imaginary[at].perp()).length());
    magnitudes.take(size).collect()
}
