//! Scaled dot-product attention with several heads and no mask.

use fearless_simd::{Level, dispatch};

use super::float::{COLUMN_BLOCK, Matrix, multiply};
use super::rowwise::softmax_numerators;

/// The channels of one head.
const HEAD: usize = 64;

/// Replaces each row of `queries` with the mix of `values` that it attends to.
pub fn attend(queries: &mut [f32], keys: &[f32], values: &[f32], width: usize) {
    let (rows, tokens) = (queries.len() / width, keys.len() / width);
    let padded = tokens.next_multiple_of(COLUMN_BLOCK);
    let (mut head_keys, mut head_values) = (vec![0.0; HEAD * padded], vec![0.0; tokens * HEAD]);
    let (mut scores, mut totals) = (vec![0.0; rows * padded], vec![0.0; rows]);
    let mut mixed = vec![0.0; rows * HEAD];
    for head in (0..width).step_by(HEAD) {
        for token in 0..tokens {
            let at = token * width + head;
            head_values[token * HEAD..][..HEAD].copy_from_slice(&values[at..][..HEAD]);
            for (channel, &key) in keys[at..][..HEAD].iter().enumerate() {
                head_keys[channel * padded + token] = key;
            }
        }
        multiply(
            Matrix { numbers: &queries[head..], stride: width },
            HEAD,
            &head_keys,
            &mut scores,
        );
        dispatch!(Level::new(), simd => {
            for (row, total) in scores.chunks_exact_mut(padded).zip(&mut totals) {
                row[tokens..].fill(f32::MIN);
                *total = softmax_numerators(simd, row, (HEAD as f32).sqrt().recip());
            }
        });
        multiply(Matrix { numbers: &scores, stride: padded }, tokens, &head_values, &mut mixed);
        for (row, (mixed, total)) in mixed.chunks_exact(HEAD).zip(&totals).enumerate() {
            for (output, mixed) in queries[row * width + head..].iter_mut().zip(mixed) {
                *output = mixed * total.recip();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::noise;

    #[test]
    fn attention_follows_its_definition() {
        let (rows, tokens, width) = (7, 37, 2 * HEAD);
        let queries: Vec<f32> = noise(rows * width, 1).iter().map(|x| 8.0 * x).collect();
        let (keys, values) = (noise(tokens * width, 2), noise(tokens * width, 3));
        let mut found = queries.clone();
        attend(&mut found, &keys, &values, width);
        for (at, found) in found.into_iter().enumerate() {
            let query = &queries[at / HEAD * HEAD..][..HEAD];
            let weight = |token: usize| {
                let key = &keys[token * width + at % width / HEAD * HEAD..];
                (query.iter().zip(key).map(|(a, b)| a * b).sum::<f32>() / 8.0).exp()
            };
            let mix: f32 = (0..tokens).map(|t| weight(t) * values[t * width + at % width]).sum();
            assert!((found - mix / (0..tokens).map(weight).sum::<f32>()).abs() < 1e-3);
        }
    }
}
