//! Typed words, which match names in any order and case, whatever the separators and accents.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A search by words has no more than this many; the rest are passed over.
const MAX_WORDS: usize = 32;

/// The words of a search.
pub struct Words(Vec<(String, Letters)>);

/// Which bytes a text has, roughly. Most texts lack a letter of a word, and so are not searched for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Letters(u32);

impl Letters {
    pub fn of(folded: &str) -> Self {
        Self(folded.bytes().fold(0, |bits, byte| bits | 1 << (byte % 32)))
    }
}

impl Words {
    /// The words in `typed`.
    pub fn new(typed: &str) -> Self {
        let typed = folded(typed);
        let words = typed.split_whitespace().take(MAX_WORDS);
        Self(words.map(|word| (word.into(), Letters::of(word))).collect())
    }

    /// Whether `text` has every word.
    pub fn are_in(&self, text: &str) -> bool {
        let text = folded(text);
        self.lacking(self.all(), &text, Letters::of(&text)) == 0
    }

    /// A bit for each word.
    pub(super) fn all(&self) -> u32 {
        ((1u64 << self.0.len()) - 1) as u32
    }

    /// Those of the `wanted` words that a folded text lacks.
    pub(super) fn lacking(&self, mut wanted: u32, text: &str, letters: Letters) -> u32 {
        for (place, (word, own)) in self.0.iter().enumerate() {
            let may_be_there = wanted & 1 << place != 0 && own.0 & !letters.0 == 0;
            if may_be_there && has_word(text.as_bytes(), word.as_bytes()) {
                wanted &= !(1 << place);
            }
        }
        wanted
    }
}

/// A word may lie anywhere inside another. It runs across separators only from a word's start and
/// within one name, so that `hotend` is in `hot_end`, but `arm` is not in `gear_mount`.
fn has_word(text: &[u8], word: &[u8]) -> bool {
    memchr::memchr_iter(word[0], text).any(|start| {
        let rest = &text[start..];
        if start == 0 || text[start - 1].is_ascii_whitespace() {
            rest.iter().filter(|&&byte| byte != b' ').take(word.len()).eq(word)
        } else {
            rest.starts_with(word)
        }
    })
}

/// `text` in lower case, without accents, and with a space for each separator and a line for each name.
pub(super) fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut push = |letter: char| match letter {
        '/' | '\\' => folded.push('\n'),
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'œ' => folded.push_str("oe"),
        'ø' => folded.push('o'),
        'ł' => folded.push('l'),
        'đ' => folded.push('d'),
        'ı' => folded.push('i'),
        'ς' => folded.push('σ'),
        _ => folded.push(if letter.is_alphanumeric() { letter } else { ' ' }),
    };
    if text.is_ascii() {
        text.chars().for_each(|letter| push(letter.to_ascii_lowercase()));
    } else {
        let letters = text.nfkd().filter(|&it| !is_combining_mark(it));
        letters.flat_map(char::to_lowercase).for_each(push);
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn words_match_whatever_the_order_case_separators_and_accents() {
        for (typed, name) in [
            ("hotend mount", "Mount_Hot-End.stl"),
            ("hot end", "HotendMount.stl"),
            ("gehause", "Geha\u{308}use.stl"),
            ("GRÖSSE", "Größe.stl"),
            ("lodz", "Łódź.obj"),
            ("歯車", "平歯車.stl"),
            ("", "any.stl"),
        ] {
            assert!(Words::new(typed).are_in(name), "{typed} is in {name}");
        }
    }

    #[test]
    fn every_word_must_match_and_none_from_the_middle_of_one_word_into_the_next() {
        assert!(!Words::new("hotend fan").are_in("hotend_mount.stl"));
        assert!(!Words::new("arm").are_in("gear_mount.stl"));
        assert!(!Words::new("mk3s").are_in("prusa-mk3/stl"));
    }
}
