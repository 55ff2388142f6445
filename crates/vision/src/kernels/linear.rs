//! A linear layer in 8-bit integers, which is nine tenths of the model's work.

use fearless_simd::{Level, dispatch, prelude::*};

use super::quantise::{INPUT_ZERO, Quantised, quantise};

/// Weights are stored in panels of this many outputs.
const PANEL: usize = 64;
const MAX_WEIGHT: f32 = 127.0;

/// For each output of a panel, the weights of four inputs.
type Step = [i32; PANEL];

/// Weights in the order that the kernels read them.
pub struct PackedWeights {
    /// Panel by panel and step by step.
    pub words: Vec<i32>,
    /// The unit of each output's weights.
    pub scales: Vec<f32>,
    /// What each output's sum starts from, to cancel the offset of the inputs.
    pub starts: Vec<i32>,
}

impl PackedWeights {
    /// `matrix` has a row of `inputs` numbers for each output.
    pub fn of(matrix: &[f32], inputs: usize) -> Self {
        let mut packed =
            Self { words: vec![0; matrix.len() / 4], scales: Vec::new(), starts: Vec::new() };
        let mut row_words = vec![0; inputs / 4];
        for (output, row) in matrix.chunks_exact(inputs).enumerate() {
            let bytes = bytemuck::cast_slice_mut(&mut row_words);
            packed.scales.push(quantise(&mut row.to_vec(), MAX_WEIGHT, 0, bytes));
            packed.starts.push(-INPUT_ZERO * bytes.iter().copied().map(i32::from).sum::<i32>());
            for (step, &word) in row_words.iter().enumerate() {
                packed.words[(output / PANEL * inputs / 4 + step) * PANEL + output % PANEL] = word;
            }
        }
        packed
    }
}

/// The fields of [`PackedWeights`], borrowed, and a bias.
pub struct Linear<'a> {
    pub words: &'a [i32],
    pub scales: &'a [f32],
    pub starts: &'a [i32],
    pub bias: &'a [f32],
}

impl Linear<'_> {
    /// Writes a row to `outputs` for each row of `inputs`.
    pub fn apply(&self, inputs: &Quantised, outputs: &mut [f32]) {
        #[cfg(target_arch = "x86_64")]
        match (Level::new().as_avx512(), Level::new().as_avx2()) {
            (Some(avx512), _) => return x86::with_avx512(avx512, self, inputs, outputs),
            (_, Some(avx2)) => return x86::with_avx2(avx2, self, inputs, outputs),
            _ => {}
        }
        self.apply_portably(Level::new(), inputs, outputs);
    }

    fn apply_portably(&self, level: Level, inputs: &Quantised, outputs: &mut [f32]) {
        #[inline(always)]
        fn dot<S: Simd>(sums: S::i32s, inputs: S::i32s, weights: S::i32s) -> S::i32s {
            let pairs =
                inputs.bitcast::<S::i8s>().pairwise_dot_product(weights.bitcast::<S::i8s>());
            sums + pairs.pairwise_dot_product(1)
        }
        #[inline(always)]
        fn run<S: Simd>(simd: S, linear: &Linear, inputs: &Quantised, outputs: &mut [f32]) {
            linear.tiles::<S, 4, 2>(simd, inputs, outputs, dot::<S>, |_| ());
        }
        dispatch!(level, simd => run(simd, self, inputs, outputs));
    }

    /// Keeps `ROWS` by `VECTORS` sums in registers. `dot` adds four products to each lane.
    #[inline(always)]
    fn tiles<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        inputs: &Quantised,
        outputs: &mut [f32],
        dot: impl Fn(S::i32s, S::i32s, S::i32s) -> S::i32s,
        prefetch: impl Fn(*const i32),
    ) {
        let (lanes, width, rows) = (S::i32s::LEN, self.bias.len(), inputs.scales.len());
        let steps = self.words.len() / width;
        // The next panel is fetched from memory bit by bit while this one is in use.
        let stride = (PANEL * ROWS).div_ceil(rows).min(PANEL);
        for first_output in (0..width).step_by(VECTORS * lanes) {
            let panel: &[Step] = &self.words.as_chunks().0[first_output / PANEL * steps..][..steps];
            // The minimum changes nothing, but spares the inner loop a bounds check.
            let place = (first_output % PANEL).min(PANEL - VECTORS * lanes);
            let mut ahead = panel.as_ptr_range().end.cast::<i32>();
            for first_row in (0..rows).step_by(ROWS) {
                let mut sums = [[S::i32s::splat(simd, 0); VECTORS]; ROWS];
                let mut words = [&inputs.words[..steps]; ROWS];
                for row in 0..ROWS {
                    words[row] = &inputs.words[(first_row + row).min(rows - 1) * steps..][..steps];
                    for (vector, sum) in sums[row].iter_mut().enumerate() {
                        let starts = &self.starts[first_output + vector * lanes..][..lanes];
                        *sum = S::i32s::from_slice(simd, starts);
                    }
                }
                for step in 0..steps {
                    prefetch(ahead);
                    ahead = ahead.wrapping_add(stride);
                    let mut weights = [S::i32s::splat(simd, 0); VECTORS];
                    for (vector, weights) in weights.iter_mut().enumerate() {
                        let stored = &panel[step][place + vector * lanes..][..lanes];
                        *weights = S::i32s::from_slice(simd, stored);
                    }
                    for row in 0..ROWS {
                        let four = S::i32s::splat(simd, words[row][step]);
                        for vector in 0..VECTORS {
                            sums[row][vector] = dot(sums[row][vector], four, weights[vector]);
                        }
                    }
                }
                for (row, sums) in (first_row..rows).zip(sums) {
                    for (vector, sum) in sums.into_iter().enumerate() {
                        let at = first_output + vector * lanes;
                        let scales = S::f32s::from_slice(simd, &self.scales[at..][..lanes]);
                        let bias = S::f32s::from_slice(simd, &self.bias[at..][..lanes]);
                        (sum.to_float::<S::f32s>().mul_add(scales * inputs.scales[row], bias))
                            .store_slice(&mut outputs[row * width + at..][..lanes]);
                    }
                }
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, kernel, prelude::*};

    use super::{Linear, Quantised};

    kernel!(
        pub fn with_avx512(simd: Avx512, linear: &Linear, inputs: &Quantised, outputs: &mut [f32]) {
            linear.tiles::<Avx512, 6, 4>(
                simd,
                inputs,
                outputs,
                |sums, a, b| _mm512_dpbusd_epi32(sums.into(), a.into(), b.into()).simd_into(simd),
                |address| _mm_prefetch::<_MM_HINT_T1>(address.cast()),
            );
        }
    );

    kernel!(
        pub fn with_avx2(simd: Avx2, linear: &Linear, inputs: &Quantised, outputs: &mut [f32]) {
            linear.tiles::<Avx2, 4, 2>(
                simd,
                inputs,
                outputs,
                |sums, a, b| {
                    let pairs = _mm256_maddubs_epi16(a.into(), b.into());
                    let fours = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
                    _mm256_add_epi32(sums.into(), fours).simd_into(simd)
                },
                |address| _mm_prefetch::<_MM_HINT_T1>(address.cast()),
            );
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::noise;

    #[test]
    fn every_instruction_set_gives_the_product_in_spite_of_an_outlying_channel() {
        let (rows, inputs, width) = (7, 512, 128);
        let (mut matrix, weights, bias) =
            (noise(rows * inputs, 1), noise(width * inputs, 2), noise(width, 3));
        matrix.iter_mut().step_by(inputs).for_each(|number| *number = 30.0);
        let PackedWeights { words, scales, starts } = &PackedWeights::of(&weights, inputs);
        let linear = Linear { words, scales, starts, bias: &bias };
        let quantised = Quantised::of(&matrix, inputs, |_| ());

        let check = |apply: &dyn Fn(&mut [f32])| {
            let mut outputs = vec![0.0; rows * width];
            apply(&mut outputs);
            for (at, found) in outputs.into_iter().enumerate() {
                let row = &matrix[at / width * inputs..][..inputs];
                let products = row.iter().zip(&weights[at % width * inputs..]).map(|(a, b)| a * b);
                let expected = products.sum::<f32>() + bias[at % width];
                // Outputs are about 20 in size.
                assert!((found - expected).abs() < 1.2, "{found} for {expected}");
            }
        };
        check(&|outputs| linear.apply(&quantised, outputs));
        check(&|outputs| linear.apply_portably(Level::baseline(), &quantised, outputs));
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Level::new().as_avx2() {
            check(&|outputs| x86::with_avx2(avx2, &linear, &quantised, outputs));
        }
    }
}
