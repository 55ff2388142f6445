//! Trading vectors with other programs.

pub mod export;
pub mod import;
