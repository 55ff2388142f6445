//! A query as a table for each axis, of its distances to the levels, which one shuffle of bytes
//! looks up for a whole group of rows.

use fearless_simd::{dispatch, f32x8, prelude::*, u8x32, u16x16};

use super::grid::{Axis, LEVELS};
use super::{GROUP, Pair, pairs};
use crate::simd_level;

/// Two entries must add up within a byte.
const MOST_STEPS: f64 = 127.0;
/// This many pairs of axes, which are about equally wide, share the length of a step.
const BLOCK: usize = 8;
/// Covers the rounding in sums of 32-bit floats.
const SLACK: f32 = 1e-3;

pub struct Tables {
    /// For each pair of axes. A shuffle stays within 16 bytes, so each table stands twice.
    entries: Vec<[[u8; 2 * LEVELS]; 2]>,
    /// For each block.
    steps: Vec<f32>,
    /// The part of the distance that is the same for every row.
    common: f32,
    /// How far the rounding of the entries can move a distance.
    error: f32,
}

impl Tables {
    pub fn new(grid: &[Axis], query: &[f32]) -> Self {
        let (mut common, mut error) = (0.0, f64::from(f32::MIN_POSITIVE));
        let mut above_least = |axis: &Axis| {
            let number = f64::from(query[axis.place as usize]);
            let distances = axis.levels.map(|level| (f64::from(level) - number).abs());
            let least = distances.into_iter().fold(f64::INFINITY, f64::min);
            common += least;
            distances.map(|distance| distance - least)
        };
        let mut distances = Vec::from_iter(grid.iter().map(&mut above_least));
        distances.resize(2 * pairs(grid), [0.0; LEVELS]);

        let (mut entries, mut steps) = (Vec::new(), Vec::new());
        for block in distances.chunks(2 * BLOCK) {
            let step = block.as_flattened().iter().copied().fold(1e-30, f64::max) / MOST_STEPS;
            let mut table = |distances: [f64; LEVELS]| {
                let entries = distances.map(|distance| (distance / step + 0.5) as u8);
                let errors =
                    distances.iter().zip(entries).map(|(d, it)| (d - f64::from(it) * step).abs());
                error += errors.fold(0.0, f64::max);
                bytemuck::cast([entries; 2])
            };
            entries.extend(block.as_chunks::<2>().0.iter().map(|pair| pair.map(&mut table)));
            steps.push(step as f32);
        }
        Self { entries, steps, common: common as f32, error: error as f32 }
    }

    /// Writes the bounds of the rows with these `levels` and `errors`.
    pub fn bound(&self, levels: &[Pair], errors: &[f32], least: &mut [f32], most: &mut [f32]) {
        dispatch!(simd_level(), simd => {
            // The estimates go where their lower bounds will be.
            let estimates = least[..errors.len()].chunks_mut(GROUP);
            for (group, estimates) in levels.chunks_exact(self.entries.len()).zip(estimates) {
                let sums = self.estimate(simd, group);
                match estimates.as_mut_array() {
                    Some(whole) => *whole = sums,
                    None => estimates.copy_from_slice(&sums[..estimates.len()]),
                }
            }
            for ((least, most), error) in least.iter_mut().zip(most).zip(errors) {
                let error = error + self.error;
                *most = (*least + error) * (1.0 + SLACK);
                *least = (*least * (1.0 - SLACK) - error * (1.0 + SLACK)).max(0.0);
            }
        });
    }

    /// The distance to each point of one group.
    #[inline(always)]
    fn estimate<S: Simd>(&self, simd: S, group: &[Pair]) -> [f32; GROUP] {
        let mut sums = [f32x8::splat(simd, self.common); GROUP / 8];
        let blocks = group.chunks(BLOCK).zip(self.entries.chunks(BLOCK));
        for ((levels, entries), &step) in blocks.zip(&self.steps) {
            let (mut both, mut high) = (u16x16::splat(simd, 0), u16x16::splat(simd, 0));
            for (levels, [first, second]) in levels.iter().zip(entries) {
                let levels = u16x16::load_array_ref(simd, levels);
                let (of_first, of_second): (u8x32<S>, u8x32<S>) =
                    ((levels & 0x0F0F).bitcast(), ((levels >> 4) & 0x0F0F).bitcast());
                let found = u8x32::load_array_ref(simd, first).swizzle_dyn_within_blocks(of_first)
                    + u8x32::load_array_ref(simd, second).swizzle_dyn_within_blocks(of_second);
                let found: u16x16<S> = found.bitcast();
                both += found;
                high += found >> 8;
            }
            let ((a, b), (c, d)) = ((both - (high << 8)).widen(), high.widen());
            for (sum, steps) in sums.iter_mut().zip([a, b, c, d]) {
                *sum += steps.bitcast::<fearless_simd::i32x8<S>>().to_float::<f32x8<S>>() * step;
            }
        }
        let mut estimates = [0.0; GROUP];
        for (lanes, sum) in estimates.chunks_exact_mut(8).zip(sums) {
            lanes.copy_from_slice(sum.as_slice());
        }
        estimates
    }
}
