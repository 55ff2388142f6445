//! The inverted index of fingerprints: for each hash, the shapes that have it.
//!
//! A row for each posting would take ten times the room, so postings are packed into `bucket`s by
//! the leading bits of their hashes, which works alike in both stores. As in a log-structured merge
//! tree, buckets are never changed: a first *segment* has most shapes, a second those that came
//! since, and the last few fingerprints are read as they are. A removed shape's postings stay until
//! their segment is written again, so a candidate is always checked against its own fingerprint.

mod bucket;
mod lookup;
mod pairs;
mod update;

pub use lookup::{Sharers, sharers};
pub use pairs::Pairs;
pub use update::update_postings;
