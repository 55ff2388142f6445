//! Vectors as they are stored, and the distances between them. Nothing here knows of 3D.
//!
//! A vector is a run of bytes whose meaning its [`Space`] gives. A [`Column`] holds one vector for
//! each row of a collection.

mod column;
mod dense;
mod space;

pub use column::{Column, Row};
pub use space::{Metric, Probe, Space};

use std::sync::LazyLock;

use fearless_simd::Level;

/// The best vector instructions that this processor has.
pub fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);
    *LEVEL
}
