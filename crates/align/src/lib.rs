//! Aligns two surfaces and proves how far apart they are.
//!
//! A [`Signature`] rules most pairs out, and [`link`] uses it to choose a few pairs for each shape
//! of a collection. For one pair, [`compare`] proposes poses from features that no triangulation
//! changes, tries them on a few probe points, refines the best, and then bounds the distance over
//! the whole of both surfaces.

mod compare;
mod deviation;
mod higher_moments;
mod links;
mod neighbours;
mod packet;
mod pieces;
mod poses;
mod probes;
mod search;
mod sets;
mod signature;
mod sphere;
mod strays;
mod surface;
mod tree;
mod verdict;
mod weld;

pub use compare::{Comparison, compare, verify};
pub use links::{Judge, Link, link, link_across};
pub use pieces::{Occurrence, Piece, Wanted, split};
pub use signature::{Precision, Signature};
pub use surface::{Error, Surface};
pub use verdict::Verdict;

/// Grows whenever stored signatures or verdicts would come out differently.
pub const VERSION: u32 = 2;
