//! Functions of one row at a time. Lengths are multiples of 16.

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};

const NORM_EPSILON: f32 = 1e-6;

/// Adds `other` to `sums`, number by number.
pub fn add(sums: &mut [f32], other: &[f32]) {
    dispatch!(Level::new(), _ => for (sum, other) in sums.iter_mut().zip(other) {
        *sum += other;
    });
}

/// Gives `row` a mean of 0 and a variance of 1, and then a gain and a bias.
pub fn layer_norm(row: &mut [f32], gain: &[f32], bias: &[f32]) {
    dispatch!(Level::new(), simd => {
        let (mut sums, mut squares) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for block in row.as_chunks().0 {
            sums += f32x16::load_array_ref(simd, block);
        }
        let mean = sums.reduce_sum() / row.len() as f32;
        for block in row.as_chunks().0 {
            let deviation = f32x16::load_array_ref(simd, block) - mean;
            squares = deviation.mul_add(deviation, squares);
        }
        let scale = (squares.reduce_sum() / row.len() as f32 + NORM_EPSILON).sqrt().recip();
        for ((number, gain), bias) in row.iter_mut().zip(gain).zip(bias) {
            *number = (*number - mean) * scale * gain + bias;
        }
    });
}

/// GELU in its tanh form, which is x / (1 + exp(−2√(2/π) (x + 0.044715 x³))).
pub fn gelu(row: &mut [f32]) {
    const SLOPE: f32 = -1.595_769 * LOG2_E;
    dispatch!(Level::new(), simd => for block in row.as_chunks_mut().0 {
        let x = f32x16::load_array_ref(simd, block);
        (x / (exp2(x * (x * x).mul_add(0.044715 * SLOPE, SLOPE)) + 1.0)).store_array(block);
    });
}

/// Turns `row` into the numerators of the softmax of `scale` times it, and returns their sum.
#[inline(always)]
pub fn softmax_numerators<S: Simd>(simd: S, row: &mut [f32], scale: f32) -> f32 {
    let (mut largest, mut sums) = (f32x16::splat(simd, f32::MIN), f32x16::splat(simd, 0.0));
    for block in row.as_chunks().0 {
        largest = largest.max(f32x16::load_array_ref(simd, block));
    }
    let largest = largest.reduce_max();
    for block in row.as_chunks_mut().0 {
        let powers = exp2((f32x16::load_array_ref(simd, block) - largest) * (scale * LOG2_E));
        powers.store_array(block);
        sums += powers;
    }
    sums.reduce_sum()
}

/// 2ˣ within 1 part in 10,000. The exponent is clamped, so that products are never subnormal and slow.
#[inline(always)]
fn exp2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let x = x.max(-60.0).min(60.0);
    let whole = x.round_ties_even();
    let rest = x - whole;
    let series = rest.mul_add(0.009_618_13, 0.055_504_11).mul_add(rest, 0.240_226_5);
    let series = series.mul_add(rest, std::f32::consts::LN_2).mul_add(rest, 1.0);
    series * ((whole.to_int::<i32x16<S>>() + 127) << 23).bitcast::<f32x16<S>>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_follows_its_definition() {
        let inputs: Vec<f32> = (-80..80).map(|step| (step as f32 / 20.0).powi(3)).collect();
        let mut found = inputs.clone();
        gelu(&mut found);
        for (x, found) in inputs.into_iter().zip(found) {
            let expected = 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044715 * x * x * x)).tanh());
            assert!((found - expected).abs() < 1e-4, "{x}: {found}");
        }
    }

    #[test]
    fn layer_norm_standardises_before_its_gain_and_bias() {
        let mut row = [[1.0, 5.0]; 16].concat();
        layer_norm(&mut row, &[3.0; 32], &[1.0; 32]);
        assert!((row[0] + 2.0).abs() < 1e-4 && (row[31] - 4.0).abs() < 1e-4, "{row:?}");
    }
}
