//! Numbers in text, with quick paths for the short decimals that most files hold.

use glam::DVec3;

use super::{Cursor, ONES};
use crate::Error;
use crate::precision::Precision;

const POWERS: [u64; 20] = {
    let mut powers = [1; 20];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The value and length of the digits that eight bytes start with.
#[inline(always)]
fn leading_digits(eight: u64) -> (u64, usize) {
    let values = eight ^ (ONES * u64::from(b'0'));
    let others = (values.wrapping_add(ONES * 0x76) | values) & (ONES * 0x80);
    let length = others.trailing_zeros() / 8;
    let digits = values.unbounded_shl(64 - 8 * length);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, length as usize)
}

/// Without a branch, since signs are unpredictable.
#[inline(always)]
fn signed(negative: bool, magnitude: f64) -> f64 {
    f64::from_bits(magnitude.to_bits() | u64::from(negative) << 63)
}

impl Cursor<'_> {
    /// The significant digits of the longest number read so far.
    #[inline]
    pub fn digit_count(&self) -> u32 {
        self.mantissa.max(1).ilog10() + 1
    }

    pub fn precision(&self) -> Precision {
        Precision::Digits(self.digit_count())
    }

    /// The value and length of the digits at `position`, up to eight.
    #[inline(always)]
    fn digits_at(&self, position: usize) -> (u64, usize) {
        leading_digits(self.eight_at(position))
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
        self.slow_path(Self::unusual_number)
    }

    #[inline(always)]
    pub fn point(&mut self) -> Result<DVec3, Error> {
        match self.short_point() {
            Some(point) => Ok(point),
            None => Ok(DVec3::new(self.number()?, self.number()?, self.number()?)),
        }
    }

    /// The next three words of this line as indices.
    #[inline(always)]
    pub fn triangle(&mut self) -> Result<[u32; 3], Error> {
        match self.short_triangle() {
            Some(corners) => Ok(corners),
            None => Ok([self.index()?, self.index()?, self.index()?]),
        }
    }

    /// Three decimals with one blank between them and at most eight digits on each side of the
    /// point. Most lines are so, and a window of known size needs no further bounds checks.
    #[inline(always)]
    fn short_point(&mut self) -> Option<DVec3> {
        let window = self.rest().first_chunk::<64>()?;
        let digits =
            |at: usize| Some(leading_digits(u64::from_le_bytes(*window[at..].first_chunk()?)));
        let (mut point, mut longest) = ([0.0; 3], self.mantissa);
        let mut at = usize::from(window[0] == b' ');
        for (axis, coordinate) in point.iter_mut().enumerate() {
            let negative = window[at] == b'-';
            at += usize::from(negative);
            let (whole, length) = match window[at..] {
                [digit @ b'0'..=b'9', b'.', ..] => (u64::from(digit - b'0'), 1),
                _ => digits(at).filter(|&(_, length)| length > 0)?,
            };
            at += length;
            let (mut fraction, mut decimals) = (0, 0);
            if window[at] == b'.' {
                (fraction, decimals) = digits(at + 1)?;
                at += 1 + decimals;
            }
            if window[at] != b' ' && (axis < 2 || window[at] > b' ') {
                return None;
            }
            at += 1;
            let mantissa = whole * POWERS[decimals] + fraction;
            longest = longest.max(mantissa);
            *coordinate = signed(negative, mantissa as i64 as f64 / POWERS[decimals] as i64 as f64);
        }
        (self.position, self.mantissa) = (self.position + at - 1, longest);
        Some(point.into())
    }

    /// Three numbers of at most eight digits with one blank between them.
    #[inline(always)]
    fn short_triangle(&mut self) -> Option<[u32; 3]> {
        let window = self.rest().first_chunk::<32>()?;
        let (mut corners, mut at) = ([0; 3], 0);
        for (corner, index) in corners.iter_mut().enumerate() {
            let (value, length) = leading_digits(u64::from_le_bytes(*window[at..].first_chunk()?));
            at += length;
            if length == 0 || window[at] != b' ' && (corner < 2 || window[at] > b' ') {
                return None;
            }
            at += 1;
            *index = value as u32;
        }
        self.position += at - 1;
        Some(corners)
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
        Some(signed(negative, value))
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
    fn points_are_the_same_on_and_off_the_short_path() {
        let words =
            ["0", "-7", "12.5", "-0.12345678", "0.123456789", "12345678.", "123456789", "1e2"];
        for (x, y, z) in
            words.iter().flat_map(|x| words.map(|y| words.map(|z| (x, y, z)))).flatten()
        {
            let line = format!("{x} {y} {z}\n{:64}", "");
            let (found, right) =
                (Cursor::new(line.as_bytes()).point(), [x, y, z].map(|w| w.parse().unwrap()));
            assert!(found.unwrap().abs_diff_eq(right.into(), 1e-15), "{line}");
        }
    }

    #[test]
    fn a_word_that_only_starts_as_a_number_is_refused() {
        for word in ["- ", ". ", "1.2.3 ", "1e+ ", "12x ", "1,2,3 ", "1,234.5 "] {
            assert!(Cursor::new(word.as_bytes()).number().is_err(), "{word}");
        }
    }
}
