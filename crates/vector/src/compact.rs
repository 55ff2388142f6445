//! Numbers from −1 to 1 stored as signed bytes, and the Euclidean distance between such vectors.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x32, i16x16, i32x8};

/// The byte value that encodes 1.
pub const ONE: f32 = 127.0;
/// Vector sizes are multiples of this.
pub const BLOCK: usize = 32;
/// Longer vectors could overflow a sum of squares.
pub const MAX_SIZE: usize = 1 << 15;

pub fn encode(numbers: &[f32]) -> Vec<u8> {
    numbers
        .iter()
        .map(|number| ((number.clamp(-1.0, 1.0) * ONE).round() as i8).cast_unsigned())
        .collect()
}

#[inline]
pub fn number(byte: u8) -> f32 {
    f32::from(byte.cast_signed()) / ONE
}

pub fn decode(bytes: &[u8]) -> Vec<f32> {
    bytes.iter().copied().map(number).collect()
}

#[inline(always)]
pub fn widen<S: Simd>(simd: S, block: &[u8; BLOCK]) -> (i16x16<S>, i16x16<S>) {
    i8x32::load_array_ref(simd, bytemuck::cast_ref(block)).widen()
}

pub fn distance(a: &[u8], b: &[u8]) -> f32 {
    let squared = dispatch!(Level::new(), simd => {
        let mut sums = i32x8::splat(simd, 0);
        for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
            let (a, b) = (widen(simd, a), widen(simd, b));
            let (low, high) = (a.0 - b.0, a.1 - b.1);
            sums += low.pairwise_dot_product(low) + high.pairwise_dot_product(high);
        }
        sums.reduce_sum()
    });
    (squared as f32).sqrt() / ONE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_is_euclidean_and_numbers_beyond_one_are_clipped() {
        let (mut a, b) = ([0.0; 64], [0.0; 64]);
        (a[3], a[20], a[40], a[63]) = (1.0, -1.0, 7.0, -7.0);
        assert_eq!(distance(&encode(&a), &encode(&b)), 2.0);
    }
}
