//! How the models of a library are related: duplicates, variants, re-exports, and the pairs of a diff.
//!
//! Signatures, rankings and fingerprints propose pairs (`candidates`). `judge` aligns each on its
//! geometry, and keeps the verdict. A [`Finder`] turns the verdicts into [`Duplicates`] or a [`Diff`].

mod candidates;
mod diff;
mod entry;
mod find;
mod finder;
mod found;
mod groups;
mod judge;
mod marks;
mod memo;
mod twins;

pub use diff::found::{Diff, PairStatus, Succession};
pub use diff::pairing::DiffOptions;
pub use entry::Signatures;
pub use find::Request;
pub use finder::Finder;
pub use found::{Duplicates, Group, Member, Variant};
pub use marks::Marks;
pub use twins::{Twins, find_twins};
