//! Groups of duplicates, and relations between variants.

pub mod entry;
pub mod find;
mod groups;
mod judge;
pub mod marks;
pub mod report;
