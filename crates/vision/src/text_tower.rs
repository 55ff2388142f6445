//! From words to an embedding.

use half::f16;

use crate::tokenizer::{TOKENS, Tokenizer};
use crate::transformer::{encode, normalised};
use crate::weights::{Half, Tensors};
use crate::{DIMENSIONS, Embedding, Observer, Result, Source, Threads};

/// The half of the model that reads. It knows English best.
pub struct TextTower {
    tensors: Tensors,
    tokenizer: Tokenizer,
}

impl TextTower {
    /// Maps the weights, after fetching and preparing them if this is their first use.
    pub fn open(source: &Source, observer: Observer) -> Result<Self> {
        let tensors = source.open(Half::Text, observer)?;
        let pieces = serde_json::from_slice(tensors.get("vocabulary"));
        let tokenizer =
            Tokenizer::new(pieces.expect("its hash was checked"), tensors.get("character_map"));
        Ok(Self { tensors, tokenizer })
    }

    /// The tokens that the model reads: at most 63 of the text, and then end marks.
    pub fn tokens(&self, text: &str) -> [u32; TOKENS] {
        self.tokenizer.tokens(text)
    }

    /// The embedding of `text`, whose case and punctuation do not count.
    pub fn embed(&self, text: &str, threads: Threads) -> Embedding {
        let table: &[u16] = self.tensors.get("embeddings.token_embedding.weight");
        let mut tokens: Vec<f32> = self.tensors.get("embeddings.position_embedding.weight").into();
        for (sums, token) in tokens.chunks_exact_mut(DIMENSIONS).zip(self.tokens(text)) {
            for (sum, &bits) in sums.iter_mut().zip(&table[token as usize * DIMENSIONS..]) {
                *sum += f16::from_bits(bits).to_f32();
            }
        }
        let last = encode(&self.tensors, tokens, TOKENS - 1, threads);
        let inputs = normalised(&self.tensors, "final_layer_norm", &last);
        let mut numbers = vec![0.0; DIMENSIONS];
        self.tensors.linear("head").apply(&inputs, &mut numbers);
        Embedding::new(numbers)
    }
}
