//! Words and lines of text, read eight bytes at a time.

mod numbers;

use std::borrow::Cow;

use crate::Error;

const ONES: u64 = u64::from_le_bytes([1; 8]);

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A position in a text whose lines end in LF, CRLF or CR and whose comments start with `#`.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The largest run of significant digits read so far, as an integer.
    mantissa: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0, mantissa: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// The end of the text reads as the end of a line.
    #[inline(always)]
    fn byte_at(&self, position: usize) -> u8 {
        self.bytes.get(position).copied().unwrap_or(b'\n')
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte_at(self.position)
    }

    #[inline(always)]
    fn eight_at(&self, position: usize) -> u64 {
        let tail = &self.bytes[position..];
        match (tail.first_chunk(), self.bytes.last_chunk()) {
            (Some(&eight), _) => u64::from_le_bytes(eight),
            (None, Some(&last)) => {
                u64::from_le_bytes(last).unbounded_shr(64 - 8 * tail.len() as u32)
            }
            (None, None) => tail.iter().rev().fold(0, |eight, &byte| eight << 8 | u64::from(byte)),
        }
    }

    /// Runs a slow path on a copy, which lets `self` stay in registers on the fast path.
    #[inline(always)]
    fn slow_path<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = self.clone();
        let outcome = step(&mut copy);
        (self.position, self.mantissa) = (copy.position, copy.mantissa);
        outcome
    }

    /// Steps over `prefix` if it comes next.
    #[inline(always)]
    pub fn take(&mut self, prefix: &[u8]) -> bool {
        let found = self.rest().starts_with(prefix);
        if found {
            self.position += prefix.len();
        }
        found
    }

    /// Moves to the next word of this line, which a backslash may continue; false if there is none.
    #[inline(always)]
    pub fn more_on_line(&mut self) -> bool {
        loop {
            match self.peek() {
                b' ' | b'\t' => self.position += 1,
                b'\n' | b'\r' | b'#' => return false,
                b'\\' if self.slow_path(Self::continue_line) => {}
                ..b' ' => self.position += 1,
                _ => return true,
            }
        }
    }

    #[cold]
    fn continue_line(&mut self) -> bool {
        let blanks = self.rest()[1..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let ends_line = matches!(self.byte_at(self.position + 1 + blanks), b'\n' | b'\r');
        if ends_line {
            self.skip_line();
            let _ = self.take(b"\r\n") || self.take(b"\n") || self.take(b"\r");
        }
        ends_line
    }

    /// Moves to the next word of any line; false at the end of the text.
    #[inline(always)]
    pub fn more(&mut self) -> bool {
        loop {
            match self.bytes.get(self.position) {
                Some(..=b' ') => self.position += 1,
                Some(b'#') => self.skip_line(),
                next => return next.is_some(),
            }
        }
    }

    /// Moves to just before the line's end.
    #[inline(always)]
    pub fn skip_line(&mut self) {
        self.take(b" ");
        if !matches!(self.peek(), b'\n' | b'\r') {
            let rest = self.rest();
            self.position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        }
    }

    /// Moves to the next of three bytes, on any line.
    #[inline(always)]
    pub fn skip_to(&mut self, [a, b, c]: [u8; 3]) {
        self.position += memchr::memchr3(a, b, c, self.rest()).unwrap_or(self.rest().len());
    }

    /// What is left of the line, as a name.
    pub fn line(&mut self) -> String {
        let start = self.position;
        self.skip_line();
        let line = String::from_utf8_lossy(&self.bytes[start..self.position]);
        line.trim_matches(|letter| letter <= ' ').into()
    }

    /// The bytes from here to the next blank.
    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        let start = self.position;
        loop {
            let eight = self.eight_at(self.position);
            let blanks = eight.wrapping_sub(ONES * 0x21) & !eight & (ONES * 0x80);
            self.position += blanks.trailing_zeros() as usize / 8;
            if blanks != 0 {
                return &self.bytes[start..self.position];
            }
        }
    }

    /// The next word of this line; empty if there is none.
    pub fn next_word(&mut self) -> &'a [u8] {
        if self.more_on_line() { self.word() } else { &[] }
    }

    /// The error for finding something other than `what` here.
    #[cold]
    pub fn expected(mut self, what: &str) -> Error {
        let before = &self.bytes[..self.position];
        let breaks = |byte| memchr::memchr_iter(byte, before).count();
        let line = 1 + breaks(b'\n').max(breaks(b'\r'));
        if self.peek() > b' ' {
            self.position -= before.iter().rev().take_while(|&&byte| byte > b' ').count();
        }
        let word = self.next_word();
        if self.rest().is_empty() || word.is_empty() && !self.more() {
            return Error::cut_off(format!("it ends on line {line}, where {what} should be"));
        }
        let found = String::from_utf8_lossy(&word[..word.len().min(24)]);
        Error::damaged(format!("line {line} has {found:?} where {what} should be"))
    }
}
