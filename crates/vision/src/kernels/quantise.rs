//! Rows of floats as small integers with one scale a row.
//!
//! A few of a transformer's channels are far larger than the rest, and would leave those no levels.
//! A Hadamard transform spreads them over all channels first. Inputs and weights both get it, so
//! their products stay the same (Ashkboos et al., "QuaRot", 2024).

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};

/// The transform mixes this many neighbours, and a row's length is a multiple of it.
const BLOCK: usize = 256;
/// Inputs have 7 bits, so that two products fit the 16-bit sums of processors without VNNI.
const MAX_INPUT: f32 = 63.0;
/// The byte that stands for an input of 0.
pub const INPUT_ZERO: i32 = 64;

/// The inputs of a linear layer.
pub struct Quantised {
    /// The rows, four bytes to a word.
    pub(super) words: Vec<i32>,
    pub(super) scales: Vec<f32>,
}

impl Quantised {
    /// The rows of `matrix`, each after `function` has been applied to a copy of it.
    pub fn of(matrix: &[f32], width: usize, function: impl Fn(&mut [f32])) -> Self {
        let (mut words, mut copy) = (vec![0; matrix.len() / 4], vec![0.0; width]);
        let outputs = bytemuck::cast_slice_mut(&mut words).chunks_exact_mut(width);
        let scales = matrix.chunks_exact(width).zip(outputs).map(|(row, bytes)| {
            copy.copy_from_slice(row);
            function(&mut copy);
            quantise(&mut copy, MAX_INPUT, INPUT_ZERO, bytes)
        });
        Self { scales: scales.collect(), words }
    }
}

/// Transforms `row`, writes it to `bytes` as integers within `max` of `zero`, and returns their unit.
pub fn quantise(row: &mut [f32], max: f32, zero: i32, bytes: &mut [i8]) -> f32 {
    dispatch!(Level::new(), simd => {
        let mut largest = f32x16::splat(simd, 1e-20);
        for block in row.as_chunks_mut::<BLOCK>().0 {
            let mut vectors = [largest; BLOCK / 16];
            for (vector, numbers) in vectors.iter_mut().zip(block.as_chunks().0) {
                *vector = f32x16::load_array_ref(simd, numbers);
            }
            let vectors = butterflies(butterflies(butterflies(butterflies(vectors))));
            let vectors = butterflies(butterflies(butterflies(butterflies(vectors))));
            for (vector, numbers) in vectors.iter().zip(block.as_chunks_mut().0) {
                largest = largest.max(vector.abs());
                vector.store_array(numbers);
            }
        }
        let step = largest.reduce_max() / max;
        for (numbers, bytes) in row.as_chunks().0.iter().zip(bytes.as_chunks_mut::<16>().0) {
            let rounded = (f32x16::load_array_ref(simd, numbers) * step.recip()).round_ties_even();
            let integers = (rounded.to_int::<i32x16<_>>() + zero).to_array();
            for (byte, integer) in bytes.iter_mut().zip(integers) {
                *byte = integer as i8;
            }
        }
        step / (BLOCK as f32).sqrt()
    })
}

/// One of the eight equal stages of the transform, in Pease's form.
#[inline(always)]
fn butterflies<S: Simd>(vectors: [f32x16<S>; 16]) -> [f32x16<S>; 16] {
    let mut next = vectors;
    for pair in 0..8 {
        let (even, odd) = vectors[2 * pair].deinterleave(vectors[2 * pair + 1]);
        (next[pair], next[pair + 8]) = (even + odd, even - odd);
    }
    next
}
