//! One vector for each row of a collection.

use crate::{Buffer, Space};

/// A place in a collection. The columns of one collection share their rows.
pub type Row = u32;

/// What is known beforehand of a descriptor's distances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// How much it should count beside others.
    pub weight: f32,
    /// The median distance between two objects.
    pub typical: f32,
    /// The share of that below which a distance says nothing more.
    pub noise: f32,
}

/// The vectors of one descriptor, side by side in memory.
#[derive(Clone, Debug)]
pub struct Column {
    /// The descriptor's name.
    pub name: String,
    /// How the vectors are stored and compared.
    pub space: Space,
    /// `None` where its distances have to be measured.
    pub calibration: Option<Calibration>,
    /// The rows' vectors, one after another.
    pub bytes: Buffer<u8>,
}

impl Column {
    /// A column with no rows.
    pub fn new(name: impl Into<String>, space: Space) -> Self {
        Self { name: name.into(), space, calibration: None, bytes: Buffer::default() }
    }

    /// Adds a row.
    ///
    /// # Panics
    /// If `vector` does not have the length that the space gives.
    pub fn push(&mut self, vector: &[u8]) {
        assert_eq!(
            vector.len(),
            self.space.bytes(),
            "a vector of {} has the wrong length",
            self.name
        );
        self.bytes.extend_from_slice(vector);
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

    /// The vectors in the order of their rows.
    pub fn vectors(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.space.bytes())
    }

    /// The distance from `query` to every row.
    pub fn distances(&self, query: &[u8]) -> Vec<f32> {
        let probe = self.space.probe(query);
        self.vectors().map(|vector| probe.distance(vector)).collect()
    }
}
