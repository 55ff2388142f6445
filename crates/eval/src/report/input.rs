//! What a report is made from.

use crate::{Benchmark, Contender, Outcome, Protocol, Study};

/// All that a report shows.
pub struct Report<'a> {
    /// One sentence on what was measured.
    pub summary: String,
    /// What was searched.
    pub benchmark: Benchmark<'a>,
    /// For each of its columns, whether another program computed it.
    pub imported: Vec<bool>,
    /// The protocol that was followed.
    pub protocol: &'a Protocol,
    /// The methods that were compared.
    pub contenders: &'a Study<Contender<'a>>,
    /// Their results.
    pub outcomes: &'a Study<Outcome>,
    /// The name of each class.
    pub classes: Vec<String>,
    /// The name of each item.
    pub names: Vec<String>,
    /// A PNG of an item, where there is one.
    pub picture: &'a dyn Fn(usize) -> Option<Vec<u8>>,
}
