//! Histograms of the angles to the first two axes, and of the length, of cords from the centroid to
//! the surface (Paquet and Rioux, 2000).

use std::f32::consts::PI;

use super::{histogram, interleaved, square_roots};
use crate::Context;

/// The end of the histogram of lengths, in mean radii.
const RANGE: f32 = 3.0;

/// Cords go to evenly spread points, where the original takes each triangle's centre and so depends
/// on the triangulation.
pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let samples = context.samples();
    let cords = || samples.points.iter().step_by(2);
    let bins = |list: usize| (size - list).div_ceil(3);
    let angles = |axis: usize| {
        let cosines = cords().map(|cord| cord.normalize_or_zero()[axis].clamp(-1.0, 1.0));
        histogram(cosines.map(|cosine| cosine.acos() / PI), bins(axis))
    };
    let scale = (RANGE * samples.mean_radius).recip();
    let lengths = histogram(cords().map(|cord| cord.length() * scale), bins(2));
    square_roots(interleaved(&[angles(0), angles(1), lengths], size))
}
