//! Fitted affine maps, with their weights in 8 bits.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;

/// Outputs come in multiples of this.
const BLOCK: usize = 16;
/// How many inputs share one pass over the weights.
const BATCH: usize = 4;

/// `output = input · weights × scales + offsets`.
pub struct Projection {
    inputs: usize,
    scales: Vec<f32>,
    offsets: Vec<f32>,
    /// For each block of outputs, for each input, the block's weights.
    weights: Cow<'static, [[i8; BLOCK]]>,
}

impl Projection {
    /// Reads what [`Projection::to_bytes`] wrote: two counts, the scales, the offsets, the weights.
    pub fn from_bytes(bytes: &'static [u8]) -> Self {
        let words = bytes.as_chunks().0;
        let [inputs, outputs] = [0, 1].map(|place| u32::from_le_bytes(words[place]) as usize);
        let floats = |first: usize| {
            words[first..][..outputs].iter().map(|&word| f32::from_le_bytes(word)).collect()
        };
        let weights = bytemuck::cast_slice(&bytes[4 * (2 + 2 * outputs)..]);
        Self {
            inputs,
            scales: floats(2),
            offsets: floats(2 + outputs),
            weights: Cow::Borrowed(weights),
        }
    }

    pub fn outputs(&self) -> usize {
        self.scales.len()
    }

    /// The weights of each output.
    pub fn columns(&self) -> Vec<Vec<f32>> {
        let column = |(output, scale): (usize, &f32)| {
            let block = &self.weights[output / BLOCK * self.inputs..][..self.inputs];
            block.iter().map(|weights| f32::from(weights[output % BLOCK]) * scale).collect()
        };
        self.scales.iter().enumerate().map(column).collect()
    }

    /// Maps each of the vectors that are concatenated in `inputs`.
    pub fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        let mut outputs = vec![0.0; inputs.len() / self.inputs * self.outputs()];
        dispatch!(Level::new(), simd => match inputs.len() == self.inputs {
            true => apply_to_one(simd, self, inputs, &mut outputs),
            false => apply_to_many(simd, self, inputs, &mut outputs),
        });
        outputs
    }

    /// Like [`Projection::apply`], and scales each result to length 1.
    pub fn directions(&self, inputs: &[f32]) -> Vec<f32> {
        let mut outputs = self.apply(inputs);
        outputs.chunks_exact_mut(self.outputs()).for_each(normalise);
        outputs
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, block: usize, sums: [f32x8<S>; 2], outputs: &mut [f32]) {
        for (half, sum) in sums.into_iter().enumerate() {
            let lanes = block * BLOCK + half * 8..block * BLOCK + half * 8 + 8;
            let (scales, offsets) = (&self.scales[lanes.clone()], &self.offsets[lanes.clone()]);
            sum.mul_add(f32x8::from_slice(simd, scales), f32x8::from_slice(simd, offsets))
                .store_slice(&mut outputs[lanes]);
        }
    }
}

#[cfg(any(test, feature = "fit"))]
impl Projection {
    /// The map with one column of weights and one offset for each output, applied to the input
    /// less `centre`.
    pub fn new(columns: &[Vec<f32>], centre: &[f32], offsets: &[f32]) -> Self {
        assert_eq!(columns.len() % BLOCK, 0);
        let largest = |column: &Vec<f32>| {
            column.iter().fold(f32::MIN_POSITIVE, |max, weight| weight.abs().max(max))
        };
        let scales: Vec<f32> = columns.iter().map(|column| largest(column) / 127.0).collect();
        let row = |block: usize, input: usize| {
            std::array::from_fn(|lane| {
                let output: usize = block * BLOCK + lane;
                (columns[output][input] / scales[output]).round() as i8
            })
        };
        let weights = (0..columns.len() / BLOCK)
            .flat_map(|block| (0..centre.len()).map(move |input: usize| row(block, input)))
            .collect();
        let negated = offsets.iter().map(|offset| -offset).collect();
        let mut projection = Self { inputs: centre.len(), scales, offsets: negated, weights };
        projection.offsets = projection.apply(centre).iter().map(|output| -output).collect();
        projection
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let counts = [self.inputs, self.outputs()].map(|count| (count as u32).to_le_bytes());
        let floats = self.scales.iter().chain(&self.offsets).map(|float| float.to_le_bytes());
        counts
            .into_iter()
            .chain(floats)
            .flatten()
            .chain(self.weights.as_flattened().iter().map(|weight| weight.cast_unsigned()))
            .collect()
    }
}

/// Scales `vector` to length 1, unless it is zero.
#[inline(always)]
pub fn normalise(vector: &mut [f32]) {
    let scale = crate::dot::dot(vector, vector).sqrt().max(1e-12).recip();
    vector.iter_mut().for_each(|number| *number *= scale);
}

#[inline(always)]
fn widen<S: Simd>(simd: S, weights: &[i8; BLOCK]) -> [f32x8<S>; 2] {
    let mut floats = [[0.0; 8]; 2];
    for (float, &weight) in floats.as_flattened_mut().iter_mut().zip(weights) {
        *float = f32::from(weight);
    }
    [floats[0].simd_into(simd), floats[1].simd_into(simd)]
}

#[simd]
fn apply_to_one<S: Simd>(simd: S, projection: &Projection, input: &[f32], outputs: &mut [f32]) {
    for (block, weights) in projection.weights.chunks_exact(input.len()).enumerate() {
        // Two sets of sums, so that each addition need not wait for the one before.
        let mut sums = [[f32x8::splat(simd, 0.0); 2]; 2];
        for (weights, numbers) in weights.as_chunks::<2>().0.iter().zip(input.as_chunks::<2>().0) {
            for ((sums, weights), &number) in sums.iter_mut().zip(weights).zip(numbers) {
                let [low, high] = widen(simd, weights);
                *sums = [low.mul_add(number, sums[0]), high.mul_add(number, sums[1])];
            }
        }
        projection.finish(simd, block, [sums[0][0] + sums[1][0], sums[0][1] + sums[1][1]], outputs);
    }
}

#[simd]
fn apply_to_many<S: Simd>(simd: S, projection: &Projection, inputs: &[f32], outputs: &mut [f32]) {
    let (length, count) = (projection.inputs, inputs.len() / projection.inputs);
    let mut widened = vec![[f32x8::splat(simd, 0.0); 2]; length];
    for (block, weights) in projection.weights.chunks_exact(length).enumerate() {
        for (widened, weights) in widened.iter_mut().zip(weights) {
            *widened = widen(simd, weights);
        }
        for first in (0..count).step_by(BATCH) {
            // A last batch that is not full repeats its last input.
            let rows: [usize; BATCH] =
                std::array::from_fn(|offset| (first + offset).min(count - 1));
            let batch = rows.map(|row| &inputs[row * length..][..length]);
            let mut sums = [[f32x8::splat(simd, 0.0); 2]; BATCH];
            for (place, [low, high]) in widened[..length].iter().enumerate() {
                for (sums, input) in sums.iter_mut().zip(batch) {
                    *sums =
                        [low.mul_add(input[place], sums[0]), high.mul_add(input[place], sums[1])];
                }
            }
            for (row, sums) in rows.into_iter().zip(sums) {
                projection.finish(simd, block, sums, &mut outputs[row * projection.outputs()..]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_projection_agrees_with_its_matrix_for_one_input_and_for_many() {
        let wave = |n: usize| ((n * n) as f32).sin();
        let columns: Vec<Vec<f32>> = (0..32)
            .map(|output| (0..10).map(|input| wave(10 * output + input)).collect())
            .collect();
        let stored = Projection::new(&columns, &[0.25; 10], &[3.0; 32]).to_bytes();
        let projection = Projection::from_bytes(stored.leak());
        for count in [1, 6] {
            let inputs: Vec<f32> = (0..10 * count).map(|n| wave(n + 1000)).collect();
            let expected = inputs.chunks(10).flat_map(|input| {
                columns.iter().map(move |column| {
                    3.0 + column.iter().zip(input).map(|(w, x)| w * (x - 0.25)).sum::<f32>()
                })
            });
            let found = projection.apply(&inputs);
            assert_eq!(found.len(), 32 * count);
            assert!(expected.zip(found).all(|(expected, found)| (expected - found).abs() < 0.03));
        }
    }
}
