//! Directions stored as signed bytes, and the chord between them.
//!
//! All zeros is a *blank*: a vector that is not known yet. It is orthogonal to everything.

use fearless_simd::{Level, dispatch, i8x64, i32x16, prelude::*};

use crate::compact;

/// Lengths are multiples of this.
pub(crate) const BLOCK: usize = 64;
/// The distance from a blank. No two pictures' embeddings are so far apart.
pub const BLANK_DISTANCE: f32 = std::f32::consts::SQRT_2;

/// Whether a stored vector is a blank.
pub fn is_blank(vector: &[u8]) -> bool {
    vector.iter().all(|&byte| byte == 0)
}

/// Scaled to use the whole range of a byte.
pub(crate) fn encode(numbers: &[f32]) -> Vec<u8> {
    let largest = numbers.iter().fold(f32::MIN_POSITIVE, |largest, it| largest.max(it.abs()));
    compact::encode(&Vec::from_iter(numbers.iter().map(|number| number / largest)))
}

/// A unit vector, or a blank.
pub(crate) fn decode(vector: &[u8]) -> Vec<f32> {
    let scale = (products(vector, vector)[0] as f32).max(1.0).sqrt().recip();
    vector.iter().map(|&byte| f32::from(byte.cast_signed()) * scale).collect()
}

/// `query` is the first vector's squared length and its bytes.
pub(crate) fn distance((squared, query): (i32, &[u8]), vector: &[u8]) -> f32 {
    let [between, own] = products(query, vector);
    let cosine = f64::from(between) / (f64::from(squared) * f64::from(own)).max(1.0).sqrt();
    (2.0 - 2.0 * cosine).max(0.0).sqrt() as f32
}

/// a·b and b·b.
pub(crate) fn products(a: &[u8], b: &[u8]) -> [i32; 2] {
    dispatch!(Level::new(), simd => {
        let [mut between, mut own] = [i32x16::splat(simd, 0); 2];
        for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
            let a = i8x64::load_array_ref(simd, bytemuck::cast_ref::<[u8; BLOCK], _>(a)).widen();
            let b = i8x64::load_array_ref(simd, bytemuck::cast_ref::<[u8; BLOCK], _>(b)).widen();
            between += a.0.pairwise_dot_product(b.0) + a.1.pairwise_dot_product(b.1);
            own += b.0.pairwise_dot_product(b.0) + b.1.pairwise_dot_product(b.1);
        }
        [between.reduce_sum(), own.reduce_sum()]
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Metric, Space};

    #[test]
    fn only_directions_count_and_a_blank_is_far_from_everything() {
        let space = Space { metric: Metric::Embedding, size: 64 };
        let (mut a, mut b) = ([0.0; 64], [0.0; 64]);
        (a[3], a[40], b[3], b[63]) = (0.01, -0.01, 9.0, 9.0);
        let [a, b, blank] = [a, b, [0.0; 64]].map(|numbers| space.encode(&numbers));
        assert_eq!([space.distance(&a, &a), space.distance(&a, &b)], [0.0, 1.0]);
        assert_eq!([&a, &blank].map(|it| space.distance(it, &blank)), [BLANK_DISTANCE; 2]);
        assert!((space.decode(&b)[3] - 0.5_f32.sqrt()).abs() < 1e-6 && is_blank(&blank));
    }
}
