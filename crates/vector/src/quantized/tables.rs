//! Asymmetric distance computation: a table for each axis holds the query's distance to each level,
//! and one byte shuffle looks it up for a whole group of rows.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u8x32, u16x16};

use super::grid::{Axis, LEVELS};
use super::packing::{GROUP, Pair, pairs};

/// The sum of two table entries must fit in a byte.
const MAX_ENTRY: f64 = 127.0;
/// This many pairs of axes, which are about equally wide, share one scale for their entries.
const BLOCK: usize = 8;
/// The relative margin for rounding in sums of 32-bit floats.
const MARGIN: f32 = 1e-3;

pub struct LookupTables {
    /// For each pair of axes. A shuffle stays within 16 bytes, so each table is stored twice.
    entries: Vec<[[u8; 2 * LEVELS]; 2]>,
    /// For each block, the distance that an entry of 1 represents.
    scales: Vec<f32>,
    /// The part of the distance that is the same for every row.
    common: f32,
    /// How far the rounding of the entries can move a distance.
    error: f32,
}

impl LookupTables {
    pub fn new(grid: &[Axis], query: &[f32]) -> Self {
        let (mut common, mut error) = (0.0, f64::from(f32::MIN_POSITIVE));
        let mut above_min = |axis: &Axis| {
            let number = f64::from(query[axis.dimension as usize]);
            let distances = axis.levels.map(|level| (f64::from(level) - number).abs());
            let min = distances.into_iter().fold(f64::INFINITY, f64::min);
            common += min;
            distances.map(|distance| distance - min)
        };
        let mut distances = Vec::from_iter(grid.iter().map(&mut above_min));
        distances.resize(2 * pairs(grid), [0.0; LEVELS]);

        let (mut entries, mut scales) = (Vec::new(), Vec::new());
        for block in distances.chunks(2 * BLOCK) {
            let scale = block.as_flattened().iter().copied().fold(1e-30, f64::max) / MAX_ENTRY;
            let mut table = |distances: [f64; LEVELS]| {
                let entries = distances.map(|distance| (distance / scale + 0.5) as u8);
                let errors =
                    distances.iter().zip(entries).map(|(d, it)| (d - f64::from(it) * scale).abs());
                error += errors.fold(0.0, f64::max);
                bytemuck::cast([entries; 2])
            };
            entries.extend(block.as_chunks::<2>().0.iter().map(|pair| pair.map(&mut table)));
            scales.push(scale as f32);
        }
        Self { entries, scales, common: common as f32, error: error as f32 }
    }

    /// Writes the bounds of the rows with these `levels` and `errors`.
    pub fn write_bounds(
        &self,
        levels: &[Pair],
        errors: &[f32],
        lower: &mut [f32],
        upper: &mut [f32],
    ) {
        dispatch!(Level::new(), simd => {
            // `lower` holds the estimates until the second loop turns them into bounds.
            let estimates = lower[..errors.len()].chunks_mut(GROUP);
            for (group, estimates) in levels.chunks_exact(self.entries.len()).zip(estimates) {
                let sums = self.estimate(simd, group);
                match estimates.as_mut_array() {
                    Some(whole) => *whole = sums,
                    None => estimates.copy_from_slice(&sums[..estimates.len()]),
                }
            }
            for ((lower, upper), error) in lower.iter_mut().zip(upper).zip(errors) {
                let error = error + self.error;
                *upper = (*lower + error) * (1.0 + MARGIN);
                *lower = (*lower * (1.0 - MARGIN) - error * (1.0 + MARGIN)).max(0.0);
            }
        });
    }

    /// The approximate distance to the grid point of each row of one group.
    #[inline(always)]
    fn estimate<S: Simd>(&self, simd: S, group: &[Pair]) -> [f32; GROUP] {
        let mut sums = [f32x8::splat(simd, self.common); GROUP / 8];
        let blocks = group.chunks(BLOCK).zip(self.entries.chunks(BLOCK));
        for ((levels, entries), &scale) in blocks.zip(&self.scales) {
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
            for (sum, total) in sums.iter_mut().zip([a, b, c, d]) {
                *sum += total.bitcast::<fearless_simd::i32x8<S>>().to_float::<f32x8<S>>() * scale;
            }
        }
        let mut estimates = [0.0; GROUP];
        for (lanes, sum) in estimates.chunks_exact_mut(8).zip(sums) {
            lanes.copy_from_slice(sum.as_slice());
        }
        estimates
    }
}
