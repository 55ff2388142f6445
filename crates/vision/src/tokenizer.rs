//! SigLIP's tokenizer: a unigram language model (Kudo, "Subword regularization", 2018).
//!
//! The `tokenizers` crate would bring fifty more crates for this one file.

use std::collections::HashMap;
use std::ffi::CStr;

/// The length of every input. The padding is part of what the model learnt.
pub const TOKENS: usize = 64;
const END: u32 = 1;
/// A character that is in no piece is spelt in bytes, whose tokens start here.
const FIRST_BYTE: u32 = 3;
const FIRST_PIECE: u32 = FIRST_BYTE + 256;
const MAX_PIECE_CHARACTERS: usize = 16;
const UNKNOWN_PENALTY: f32 = 10.0;
const WORD_START: char = '▁';

pub struct Tokenizer {
    /// Each piece's token and log-probability.
    pieces: HashMap<String, (u32, f32)>,
    unknown_score: f32,
    character_map: CharacterMap,
}

impl Tokenizer {
    /// `vocabulary` has each token's text and log-probability.
    pub fn new(vocabulary: Vec<(String, f32)>, character_map: &[u8]) -> Self {
        let least = vocabulary.iter().map(|&(_, score)| score).fold(0.0, f32::min);
        let pieces = vocabulary.into_iter().zip(0..).skip(FIRST_PIECE as usize);
        Self {
            pieces: pieces.map(|((piece, score), token)| (piece, (token, score))).collect(),
            unknown_score: least - UNKNOWN_PENALTY,
            character_map: CharacterMap::new(character_map),
        }
    }

    pub fn tokens(&self, text: &str) -> [u32; TOKENS] {
        let text = self.character_map.apply(&canonical(text));
        let words = text.split([' ', WORD_START]).filter(|word| !word.is_empty());
        let found = words.flat_map(|word| self.viterbi(&format!("{WORD_START}{word}")));
        let mut tokens = [END; TOKENS];
        tokens[..TOKENS - 1].iter_mut().zip(found).for_each(|(token, found)| *token = found);
        tokens
    }

    /// The likeliest pieces that spell `word`.
    fn viterbi(&self, word: &str) -> Vec<u32> {
        let cuts: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
        // For each cut: the best score up to it, the cut before, and the token between the two.
        let mut best = vec![(0.0, 0, None)];
        for end in 1..cuts.len() {
            let mut chosen = (f32::NEG_INFINITY, 0, None);
            for start in end.saturating_sub(MAX_PIECE_CHARACTERS)..end {
                let (token, score) = match self.pieces.get(&word[cuts[start]..cuts[end]]) {
                    Some(&(token, score)) => (Some(token), score),
                    None if start + 1 == end => (None, self.unknown_score),
                    None => continue,
                };
                if best[start].0 + score > chosen.0 {
                    chosen = (best[start].0 + score, start, token);
                }
            }
            best.push(chosen);
        }
        let (mut tokens, mut end) = (Vec::new(), cuts.len() - 1);
        while end > 0 {
            let (_, start, token) = best[end];
            let bytes = word[cuts[start]..cuts[end]].bytes().rev();
            match token {
                Some(token) => tokens.push(token),
                None => tokens.extend(bytes.map(|byte| FIRST_BYTE + u32::from(byte))),
            }
            end = start;
        }
        tokens.reverse();
        tokens
    }
}

/// Lower case, without punctuation, and with single spaces. What is too long to be read is cut.
fn canonical(text: &str) -> String {
    let text = text.to_lowercase().replace(|c: char| c.is_ascii_punctuation(), "");
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, '\x1c'..='\x1f'));
    let characters =
        words.filter(|word| !word.is_empty()).flat_map(|word| word.chars().chain([' ']));
    characters.take(4 * TOKENS * MAX_PIECE_CHARACTERS).collect()
}

/// The model's Unicode normalisation: a double-array trie of texts, and what replaces each.
struct CharacterMap {
    units: Vec<u32>,
    /// Each ends in a zero byte.
    replacements: Vec<u8>,
}

impl CharacterMap {
    fn new(bytes: &[u8]) -> Self {
        let (length, rest) = bytes.split_first_chunk().expect("its hash was checked");
        let (trie, replacements) = rest.split_at(u32::from_le_bytes(*length) as usize);
        let units = trie.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Self { units, replacements: replacements.to_vec() }
    }

    fn apply(&self, mut text: &str) -> String {
        let mut result = String::new();
        while let Some(first) = text.chars().next() {
            let unchanged = (first.len_utf8(), &text[..first.len_utf8()]);
            let (length, replacement) = self.longest_match(text).unwrap_or(unchanged);
            result.push_str(replacement);
            text = &text[length..];
        }
        result
    }

    /// A unit holds its byte, whether a text ends there, and the offset to its children.
    fn longest_match(&self, text: &str) -> Option<(usize, &str)> {
        const IS_VALUE: u32 = 1 << 31;
        const ENDS_TEXT: u32 = 1 << 8;
        let offset = |unit: u32| (unit as usize >> 10) << ((unit & 1 << 9) >> 6);
        let (mut node, mut found) = (offset(self.units[0]), None);
        for (length, byte) in (1..).zip(text.bytes().take_while(|&byte| byte != 0)) {
            let unit = self.units[node ^ usize::from(byte)];
            if unit & (IS_VALUE | 0xFF) != u32::from(byte) {
                break;
            }
            node ^= usize::from(byte) ^ offset(unit);
            if unit & ENDS_TEXT != 0 {
                found = Some((length, (self.units[node] & !IS_VALUE) as usize));
            }
        }
        let (length, start) = found?;
        Some((length, CStr::from_bytes_until_nul(&self.replacements[start..]).ok()?.to_str().ok()?))
    }
}
