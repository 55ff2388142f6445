//! What changed between two folders of models.

mod assignment;
pub mod found;
pub mod pairing;
