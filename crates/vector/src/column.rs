//! One vector for each row of a collection.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use crate::{Bounds, Buffer, Metric, Quantized, Space};

/// Fewer rows than this are not worth handing to another thread.
const ROWS_PER_TASK: usize = 1024;

/// An index into a collection. The columns of one collection share their rows.
pub type Row = u32;

/// The scale and weight of a descriptor's distances, fixed in advance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// Its weight relative to other descriptors.
    pub weight: f32,
    /// The median distance between two objects.
    pub typical: f32,
    /// The noise floor, as a fraction of `typical`. Smaller distances all mean "equal".
    pub noise: f32,
}

/// The vectors of one descriptor, side by side in memory.
#[derive(Clone, Debug)]
pub struct Column {
    /// The descriptor's name.
    pub name: String,
    /// How the vectors are stored and compared.
    pub space: Space,
    /// `None` if the typical distance has to be estimated from the rows.
    pub calibration: Option<Calibration>,
    /// The rows' vectors, one after another.
    pub bytes: Buffer<u8>,
    /// The scalar quantisation of the rows, which bounds their distances. It may be empty.
    pub quantized: Quantized,
}

impl Column {
    /// A column with no rows.
    pub fn new(name: impl Into<String>, space: Space) -> Self {
        let (bytes, quantized) = Default::default();
        Self { name: name.into(), space, calibration: None, bytes, quantized }
    }

    /// Adds a row.
    ///
    /// # Panics
    /// If `vector` does not have the length that the space gives.
    pub fn push(&mut self, vector: &[u8]) {
        assert_eq!(vector.len(), self.space.bytes(), "wrong vector length for {}", self.name);
        self.bytes.extend_from_slice(vector);
    }

    /// Removes a row, and moves the last row there. A quantised row can be removed only if no row
    /// has been added since the column was quantised.
    pub fn swap_remove(&mut self, row: Row) {
        if (row as usize) < self.quantized.errors.len() {
            assert_eq!(self.quantized.errors.len(), self.len());
            self.quantized.swap_remove(row as usize);
        }
        self.bytes.swap_remove(row as usize, self.space.bytes());
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.space.bytes()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The vector of one row.
    pub fn vector(&self, row: Row) -> &[u8] {
        let length = self.space.bytes();
        &self.bytes[row as usize * length..][..length]
    }

    /// Like [`Column::vector`], for work that must not make a column in a file resident.
    #[inline]
    pub fn load(&self, row: Row) -> Cow<'_, [u8]> {
        self.load_rows(row as usize..row as usize + 1)
    }

    /// Like [`Column::load`], for the vectors of several rows, end to end.
    #[inline]
    pub fn load_rows(&self, rows: Range<usize>) -> Cow<'_, [u8]> {
        self.bytes.load(rows.start * self.space.bytes()..rows.end * self.space.bytes())
    }

    /// Readies a few scattered rows for reading, which is quicker than to wait for each in turn.
    pub fn prefetch(&self, rows: &[Row]) {
        let length = self.space.bytes();
        self.bytes
            .prefetch(rows.iter().map(|&row| row as usize * length).map(|at| at..at + length));
    }

    /// The vectors in the order of their rows.
    pub fn vectors(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.space.bytes())
    }

    /// The distance from `query` to every row.
    pub fn distances(&self, query: &[u8]) -> Vec<f32> {
        let probe = self.space.probe(query);
        let vectors = self.bytes.par_chunks_exact(self.space.bytes()).with_min_len(ROWS_PER_TASK);
        vectors.map(|vector| probe.distance(vector)).collect()
    }

    /// Whether [`Column::bounds`] reads less than [`Column::distances`] does.
    pub fn is_quantized(&self) -> bool {
        self.space.metric == Metric::Minkowski(1.0) && !self.quantized.is_empty()
    }

    /// Bounds on the distance from `query` to every row. They are exact for unquantised rows.
    pub fn bounds(&self, query: &[u8]) -> Bounds {
        let mut bounds = Bounds { lower: vec![0.0; self.len()], upper: vec![0.0; self.len()] };
        let mut quantized_rows = 0;
        if self.is_quantized() {
            quantized_rows = self.quantized.errors.len();
            self.quantized.write_bounds(&self.space.decode(query), &mut bounds);
        }
        let probe = self.space.probe(query);
        for row in quantized_rows..self.len() {
            let distance = probe.distance(self.vector(row as Row));
            (bounds.lower[row], bounds.upper[row]) = (distance, distance);
        }
        bounds
    }
}
