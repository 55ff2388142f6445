//! The numbers in PLY's records, and how they are read from text.

use glam::Vec3;

use super::header::Element;
use crate::Error;
use crate::precision::Precision;
use crate::scalar::Scalar;
use crate::text::Cursor;

/// What a negative or oversized index becomes. In a strip it starts the next strip.
pub(super) const RESTART: u32 = u32::MAX;

/// The numbers after the header.
pub(super) trait Values {
    fn number(&mut self, scalar: Scalar) -> Result<f64, Error>;
    fn index(&mut self, scalar: Scalar) -> Result<u32, Error>;
    fn skip(&mut self, scalar: Scalar, count: u32) -> Result<(), Error>;
    fn end_record(&mut self) {}
    fn bytes_left(&self) -> usize;
    fn precision(&self) -> Precision;

    /// Reads all the vertices in a tight loop, if they have the usual layout.
    fn usual_vertices(&mut self, _: &Element) -> Option<Vec<Vec3>> {
        None
    }

    /// Reads faces in a tight loop while they are triangles in the usual layout, and counts them.
    fn usual_faces(&mut self, _: &Element, _: &mut Vec<[u32; 3]>) -> Option<u64> {
        None
    }
}

impl Values for Cursor<'_> {
    #[inline(always)]
    fn number(&mut self, _: Scalar) -> Result<f64, Error> {
        self.more();
        Cursor::number(self)
    }

    #[inline(always)]
    fn index(&mut self, scalar: Scalar) -> Result<u32, Error> {
        self.more();
        if self.peek() == b'-' || matches!(scalar, Scalar::F32 | Scalar::F64) {
            return Cursor::number(self).map(to_index);
        }
        Cursor::index(self)
    }

    #[inline(always)]
    fn skip(&mut self, _: Scalar, count: u32) -> Result<(), Error> {
        for _ in 0..count {
            if !self.more() {
                return Err(cut_off());
            }
            self.word();
        }
        Ok(())
    }

    #[inline(always)]
    fn end_record(&mut self) {
        self.skip_line();
    }

    fn bytes_left(&self) -> usize {
        self.rest().len()
    }

    fn precision(&self) -> Precision {
        Cursor::precision(self)
    }
}

#[inline(always)]
pub(super) fn to_index(number: f64) -> u32 {
    if number >= 0.0 { number as u32 } else { RESTART }
}

#[cold]
pub(super) fn cut_off() -> Error {
    Error::cut_off("it holds fewer records than its header counts")
}
