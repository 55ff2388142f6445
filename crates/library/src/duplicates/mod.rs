//! Groups of duplicates, and relations between variants.

pub mod candidates;
pub mod entry;
pub mod find;
pub mod found;
mod groups;
pub mod judge;
pub mod marks;
