//! The answer to a query.

use akin3d_vector::Row;

/// A row that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Which row.
    pub row: Row,
    /// The method's distance from the example: 0 or more, and smaller for a better result.
    pub distance: f32,
}

/// The part that one descriptor played in a ranking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contribution {
    /// The descriptor's place among the collection's columns.
    pub column: usize,
    /// What its distances were multiplied by; 0 where selection chose another.
    pub weight: f32,
    /// The impurity of the example's nearest training objects by this descriptor.
    pub impurity: f32,
}

/// The nearest rows, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// The wanted number of nearest rows, and any that tie with the last of them. They are in no
    /// order: the caller sorts by distance, and breaks ties by the names that only it knows.
    pub hits: Vec<Hit>,
    /// One entry for each column that the ranker uses.
    pub descriptors: Vec<Contribution>,
}

/// Keeps the `wanted` nearest hits and those that tie with the last.
pub(crate) fn keep_nearest(hits: &mut Vec<Hit>, wanted: usize) {
    if wanted == 0 {
        hits.clear();
    } else if wanted < hits.len() {
        let by_distance = |a: &Hit, b: &Hit| a.distance.total_cmp(&b.distance);
        let last = hits.select_nth_unstable_by(wanted - 1, by_distance).1.distance;
        hits.retain(|hit| hit.distance <= last);
    }
}
