//! Numbers that stand in XML attributes and elements.

use crate::precision::Precision;
use crate::text::Cursor;
use crate::{Error, huge_pages};

/// Reads coordinates one at a time, and remembers how many digits they have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decimals {
    digits: u32,
}

impl Decimals {
    #[inline]
    pub fn number(&mut self, text: &str) -> Result<f64, Error> {
        let mut cursor = Cursor::new(text.as_bytes());
        cursor.more();
        let value = cursor.number().ok().filter(|_| !cursor.more());
        self.digits = self.digits.max(cursor.digit_count());
        value.ok_or_else(|| not_a("number", text))
    }

    pub fn numbers(&mut self, text: &str) -> Result<Vec<f64>, Error> {
        let mut cursor = Cursor::new(text.as_bytes());
        let numbers = list(&mut cursor, "number", Cursor::number);
        self.digits = self.digits.max(cursor.digit_count());
        numbers
    }

    pub fn precision(self) -> Precision {
        Precision::Digits(self.digits)
    }
}

/// Exactly `N` numbers, such as those of a transform.
pub(crate) fn array<const N: usize>(text: &str) -> Result<[f64; N], Error> {
    let numbers = Decimals::default().numbers(text)?;
    numbers.try_into().map_err(|_| not_a(&format!("list of {N} numbers"), text))
}

#[inline]
pub(crate) fn index(text: &str) -> Result<u32, Error> {
    text.trim_ascii().parse().map_err(|_| not_a("whole number", text))
}

pub(crate) fn indices(text: &str) -> Result<Vec<u32>, Error> {
    list(&mut Cursor::new(text.as_bytes()), "whole number", |cursor| {
        // Exporters write -1 for a texture coordinate that is missing.
        let negative = cursor.take(b"-");
        cursor.index().map(|index| if negative { u32::MAX } else { index })
    })
}

#[inline(always)]
fn list<'a, T>(
    cursor: &mut Cursor<'a>,
    what: &str,
    read: impl Fn(&mut Cursor<'a>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    // Few numbers take under six bytes.
    let mut values = huge_pages::vec_for(cursor.rest().len() / 6);
    while cursor.more() {
        let rest = cursor.rest();
        let refusal = |_| not_a(what, &String::from_utf8_lossy(Cursor::new(rest).word()));
        values.push(read(cursor).map_err(refusal)?);
    }
    Ok(values)
}

#[cold]
fn not_a(what: &str, text: &str) -> Error {
    Error::damaged(format!("{:?} is not a {what}", &text[..text.floor_char_boundary(40)]))
}
