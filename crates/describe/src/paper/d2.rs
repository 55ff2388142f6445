//! The histogram of distances between surface points, over their mean (Osada, Funkhouser, Chazelle
//! and Dobkin, 2002).

use super::{histogram, smoothed, square_roots};
use crate::Context;

const PAIRS: u32 = 1 << 16;
/// The end of the histogram, in mean distances.
const RANGE: f32 = 3.0;

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let points = &context.samples().points;
    // Pairs on a lattice of sample numbers are spread more evenly than random ones.
    let distances: Vec<f32> = (0..PAIRS)
        .map(|pair| {
            let [a, b] = [0xC13F_A9A9, 0x91E1_0DA5].map(|step: u32| {
                points[((u64::from(pair.wrapping_mul(step)) * points.len() as u64) >> 32) as usize]
            });
            a.distance(b)
        })
        .collect();
    let mean = distances.iter().sum::<f32>() / distances.len() as f32;
    let scale = (RANGE * mean).recip();
    let shares = histogram(distances.iter().map(|distance| distance * scale), size);
    square_roots(smoothed(&shares, 0.012))
}
