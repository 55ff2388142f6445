//! Groups of duplicates, and relations between variants.

mod against;
mod families;
pub mod find;
mod marks;
