//! The answer to a query.

use akin3d_vector::Row;

/// A row that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Which row.
    pub row: Row,
    /// Its distance from the example, smaller for a better result. In a [`Ranking`] it is 0 or more.
    pub distance: f32,
}

/// The part that one descriptor played in a ranking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contribution {
    /// The descriptor's index among the collection's columns.
    pub column: usize,
    /// What its distances were multiplied by; 0 where selection chose another.
    pub weight: f32,
    /// The impurity of the example's nearest training objects by this descriptor.
    pub impurity: f32,
}

/// The nearest rows, and each descriptor's part in finding them.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// The wanted number of nearest rows, and any that tie with the last of them. They are in no
    /// order: the caller sorts by distance, and breaks ties by file name, which this crate does not know.
    pub hits: Vec<Hit>,
    /// One entry for each column that the ranker uses.
    pub descriptors: Vec<Contribution>,
}
