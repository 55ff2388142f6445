//! Groups of duplicates, and relations between variants.

mod against;
pub mod candidates;
pub mod entry;
mod families;
pub mod find;
pub mod found;
mod groups;
pub mod judge;
pub mod marks;
