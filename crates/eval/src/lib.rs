//! Measures how well rankings find the other members of a query's class. Nothing here knows of 3D.
//!
//! A [`Benchmark`] is a collection with the true class of some of its items. It runs
//! [`Contender`]s under a [`Protocol`], and gives an [`Outcome`] for each.

mod benchmark;
mod measures;
mod outcome;
mod preference;
mod protocol;
mod report;
mod study;

pub use benchmark::{Benchmark, Contender, distances_by_row};
pub use measures::{Measures, RECALL_LEVELS};
pub use outcome::Outcome;
pub use preference::{best_first, descriptor_r_precisions};
pub use protocol::{Item, Protocol};
pub use report::{PAGE, Report, escaped};
pub use study::{Point, Study, as_map};
