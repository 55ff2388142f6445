//! The layers that both towers are made of.

use rayon::prelude::*;

use crate::DIMENSIONS as WIDTH;
use crate::kernels::{Quantised, add, attend, gelu, layer_norm};
use crate::weights::Tensors;

const LAYERS: usize = 12;
const HIDDEN: usize = 3072;
/// With fewer tokens than this, a thread would only wait for weights to come from memory.
const MIN_TOKENS_PER_THREAD: usize = 16;

/// How one embedding is computed. The result is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    /// On the calling thread, which is the most efficient where each thread has its own input.
    One,
    /// On all of rayon's threads, for someone who is waiting.
    All,
}

/// Runs the encoder on a row for each token, and returns the rows from `first_wanted` on.
pub fn encode(
    tensors: &Tensors,
    mut tokens: Vec<f32>,
    first_wanted: usize,
    threads: Threads,
) -> Vec<f32> {
    let threads = if threads == Threads::All { rayon::current_num_threads() } else { 1 };
    let share = (tokens.len() / WIDTH).div_ceil(threads).max(MIN_TOKENS_PER_THREAD) * WIDTH;
    let [mut queries, mut keys, mut values] = [(); 3].map(|()| vec![0.0; tokens.len()]);
    let mut hidden = vec![0.0; tokens.len() / WIDTH * HIDDEN];
    for number in 0..LAYERS {
        let layer = Block { tensors, name: &format!("encoder.layers.{number}") };
        let outputs = (queries.chunks_mut(share), keys.chunks_mut(share), values.chunks_mut(share));
        let shares = tokens.chunks(share).zip(outputs.0).zip(outputs.1).zip(outputs.2);
        for_each(shares, |(((tokens, queries), keys), values)| {
            let inputs = layer.normalised("layer_norm1", tokens);
            layer.linear("self_attn.q_proj", &inputs, queries);
            layer.linear("self_attn.k_proj", &inputs, keys);
            layer.linear("self_attn.v_proj", &inputs, values);
        });
        if number == LAYERS - 1 {
            tokens.drain(..first_wanted * WIDTH);
            queries.drain(..first_wanted * WIDTH);
        }
        let shares = tokens.chunks_mut(share).zip(queries.chunks_mut(share));
        for_each(
            shares.zip(hidden.chunks_mut(share / WIDTH * HIDDEN)),
            |((tokens, mix), hidden)| {
                attend(mix, &keys, &values, WIDTH);
                layer.linear("self_attn.out_proj", &quantised(mix), mix);
                add(tokens, mix);
                layer.perceptron("layer_norm2", tokens, hidden, mix);
                add(tokens, mix);
            },
        );
    }
    tokens
}

/// Multi-head attention pooling: a learnt probe attends to all tokens.
pub fn pool(tensors: &Tensors, tokens: &[f32]) -> Vec<f32> {
    let head = Block { tensors, name: "head" };
    let inputs = normalised(tensors, "post_layernorm", tokens);
    let [mut keys, mut values] = [(); 2].map(|()| vec![0.0; tokens.len()]);
    let [mut pooled, mut update] = [(); 2].map(|()| vec![0.0; WIDTH]);
    head.linear("attention.q_proj", &quantised(tensors.get("head.probe")), &mut pooled);
    head.linear("attention.k_proj", &inputs, &mut keys);
    head.linear("attention.v_proj", &inputs, &mut values);
    attend(&mut pooled, &keys, &values, WIDTH);
    head.linear("attention.out_proj", &quantised(&pooled), &mut pooled);
    head.perceptron("layernorm", &pooled, &mut [0.0; HIDDEN], &mut update);
    add(&mut pooled, &update);
    pooled
}

/// `tokens` after the layer norm called `name`.
pub fn normalised(tensors: &Tensors, name: &str, tokens: &[f32]) -> Quantised {
    let [gain, bias] = ["weight", "bias"].map(|part| tensors.get(&format!("{name}.{part}")));
    Quantised::of(tokens, WIDTH, |row| layer_norm(row, gain, bias))
}

fn quantised(tokens: &[f32]) -> Quantised {
    Quantised::of(tokens, WIDTH, |_| ())
}

/// A lone share stays on this thread.
fn for_each<T: Send>(shares: impl Iterator<Item = T>, work: impl Fn(T) + Send + Sync) {
    match Vec::from_iter(shares) {
        shares if shares.len() == 1 => shares.into_iter().for_each(work),
        shares => shares.into_par_iter().for_each(work),
    }
}

/// The tensors whose names start with `name`.
struct Block<'a> {
    tensors: &'a Tensors,
    name: &'a str,
}

impl Block<'_> {
    fn linear(&self, name: &str, inputs: &Quantised, outputs: &mut [f32]) {
        self.tensors.linear(&format!("{}.{name}", self.name)).apply(inputs, outputs);
    }

    fn normalised(&self, name: &str, tokens: &[f32]) -> Quantised {
        normalised(self.tensors, &format!("{}.{name}", self.name), tokens)
    }

    fn perceptron(&self, norm: &str, tokens: &[f32], hidden: &mut [f32], outputs: &mut [f32]) {
        let hidden = &mut hidden[..tokens.len() / WIDTH * HIDDEN];
        self.linear("mlp.fc1", &self.normalised(norm, tokens), hidden);
        self.linear("mlp.fc2", &Quantised::of(hidden, HIDDEN, gelu), outputs);
    }
}
