//! Words and numbers from text, read eight bytes at a time.

use std::borrow::Cow;

use glam::DVec3;

use crate::{Error, precision::Precision};

const ONES: u64 = u64::from_le_bytes([1; 8]);
const POWERS: [u64; 20] = {
    let mut powers = [1; 20];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A place in a text whose lines end in LF, CRLF or CR and whose comments start with `#`.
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

    /// The significant digits of the longest number read so far.
    #[inline]
    pub fn digit_count(&self) -> u32 {
        self.mantissa.max(1).ilog10() + 1
    }

    pub fn precision(&self) -> Precision {
        Precision::Digits(self.digit_count())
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
        #[cold]
        fn padded(tail: &[u8]) -> u64 {
            tail.iter().rev().fold(0, |eight, &byte| eight << 8 | u64::from(byte))
        }
        let tail = &self.bytes[position..];
        tail.first_chunk().map_or_else(|| padded(tail), |eight| u64::from_le_bytes(*eight))
    }

    /// Steps over `prefix` if it comes next.
    #[inline(always)]
    pub fn take(&mut self, prefix: &[u8]) -> bool {
        let found = self.rest().starts_with(prefix);
        self.position += if found { prefix.len() } else { 0 };
        found
    }

    /// Moves to the next word of this line, which a backslash may continue; false if there is none.
    #[inline(always)]
    pub fn more_on_line(&mut self) -> bool {
        loop {
            match self.peek() {
                b' ' | b'\t' => self.position += 1,
                b'\n' | b'\r' | b'#' => return false,
                b'\\' if self.continue_line() => {}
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
        if !self.more_before_line_end() {
            return;
        }
        let rest = self.rest();
        self.position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    #[inline(always)]
    fn more_before_line_end(&mut self) -> bool {
        if self.peek() == b' ' {
            self.position += 1;
        }
        !matches!(self.peek(), b'\n' | b'\r')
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

    /// The value and length of the digits at `position`, up to eight.
    #[inline(always)]
    fn digits_at(&self, position: usize) -> (u64, usize) {
        let values = self.eight_at(position) ^ (ONES * u64::from(b'0'));
        let others = (values.wrapping_add(ONES * 0x76) | values) & (ONES * 0x80);
        let length = others.trailing_zeros() / 8;
        let digits = values.unbounded_shl(64 - 8 * length);
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32, length as usize)
    }

    /// The digits that come next, whatever follows them. A huge value saturates.
    #[inline(always)]
    pub fn digits(&mut self) -> Option<u64> {
        let (mut value, mut length) = self.digits_at(self.position);
        if length == 0 {
            return None;
        }
        self.position += length;
        while length == 8 {
            let more;
            (more, length) = self.digits_at(self.position);
            value = value.saturating_mul(POWERS[length]).saturating_add(more);
            self.position += length;
        }
        Some(value)
    }

    /// The next word of this line as a whole number.
    #[inline(always)]
    pub fn count(&mut self) -> Result<u64, Error> {
        self.more_on_line();
        match self.digits() {
            Some(value) if matches!(self.peek(), 0..=b' ' | b'#') => Ok(value),
            _ => Err(self.clone().expected("a whole number")),
        }
    }

    /// The next word of this line as a whole number that is small enough to be an index.
    #[inline(always)]
    pub fn index(&mut self) -> Result<u32, Error> {
        Ok(self.count()?.try_into().unwrap_or(u32::MAX))
    }

    /// The next word of this line as a number, with a decimal point or a decimal comma.
    #[inline(always)]
    pub fn number(&mut self) -> Result<f64, Error> {
        if self.more_on_line()
            && let Some(value) = self.plain_number()
        {
            return Ok(value);
        }
        // A copy keeps `self` in registers on the usual path.
        let mut copy = self.clone();
        let value = copy.unusual_number();
        *self = copy;
        value
    }

    #[inline(always)]
    pub fn point(&mut self) -> Result<DVec3, Error> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// A decimal of up to 18 digits with a small exponent, to within a double's last bit.
    #[inline(always)]
    fn plain_number(&mut self) -> Option<f64> {
        let negative = self.peek() == b'-';
        let mut end = self.position + usize::from(negative);
        let (mut mantissa, whole) = self.digits_at(end);
        end += whole;
        let mut decimals = 0;
        if self.byte_at(end) == b'.' {
            end += 1;
            loop {
                let (value, length) = self.digits_at(end);
                mantissa = mantissa.wrapping_mul(POWERS[length]).wrapping_add(value);
                end += length;
                decimals += length;
                if length < 8 {
                    break;
                }
            }
        }
        if !(1..=18).contains(&(whole + decimals)) {
            return None;
        }
        let mut value = mantissa as i64 as f64 / POWERS[decimals] as i64 as f64;
        if self.byte_at(end) > b' ' {
            let sign = self.byte_at(end + 1);
            if self.byte_at(end) | 0x20 != b'e' || !matches!(sign, b'+' | b'-') {
                return None;
            }
            let (exponent, length) = self.digits_at(end + 2);
            end += 2 + length;
            if length == 0 || exponent > 18 || self.byte_at(end) > b' ' {
                return None;
            }
            let scale = POWERS[exponent as usize] as i64 as f64;
            value = if sign == b'-' { value / scale } else { value * scale };
        }
        self.position = end;
        self.mantissa = self.mantissa.max(mantissa);
        Some(f64::from_bits(value.to_bits() | u64::from(negative) << 63))
    }

    #[cold]
    fn unusual_number(&mut self) -> Result<f64, Error> {
        let start = self.position;
        let word = String::from_utf8_lossy(self.next_word()).to_ascii_lowercase();
        // Microsoft's C library prints 1.#INF, 1.#QNAN, -1.#IND and -nan(ind).
        if ["#inf", "#ind", "nan"].iter().any(|mark| word.contains(mark)) {
            return Ok(f64::NAN);
        }
        let word = word.split(['#', '\\']).next().unwrap_or_default();
        self.position = start;
        // A comma at the end separates; it is no decimal mark.
        let decimal = word.strip_suffix(',').unwrap_or(word);
        let Ok(value) = decimal.replace(',', ".").parse() else {
            return Err(self.clone().expected(if word.contains(',') {
                "a number with one decimal point or decimal comma"
            } else {
                "a number"
            }));
        };
        let digits = word.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit);
        let mantissa = digits
            .fold(0u64, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
        self.mantissa = self.mantissa.max(mantissa);
        self.position += word.len();
        Ok(value)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_agree_with_the_standard_parser() {
        let words = "0 -0.5 .5 5. +3 12345678 123456789.25 0.12345678 -0.12345678901234567 1e5 \
                     1.5E+02 -2.500000e-003 1e-30 0.000000000000000000000123 99999999999999999999";
        let mut cursor = Cursor::new(words.as_bytes());
        for word in words.split(' ') {
            let (found, right) = (cursor.number().unwrap(), word.parse::<f64>().unwrap());
            assert!((found - right).abs() <= right.abs() * 2.0 * f64::EPSILON, "{word}: {found}");
        }
    }

    #[test]
    fn a_word_that_only_starts_as_a_number_is_refused() {
        for word in ["- ", ". ", "1.2.3 ", "1e+ ", "12x ", "1,2,3 ", "1,234.5 "] {
            assert!(Cursor::new(word.as_bytes()).number().is_err(), "{word}");
        }
    }
}
