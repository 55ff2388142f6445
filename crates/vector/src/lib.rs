//! Vectors as they are stored, and the distances between them. Nothing here knows of 3D.
//!
//! A vector is a run of bytes whose meaning its [`Space`] gives. A [`Column`] holds one vector for
//! each row of a collection.

mod buffer;
mod code;
mod column;
mod compact;
pub mod cube_field;
mod dense;
mod id_map;
mod sketch;
mod space;
pub mod view_set;

pub use buffer::Buffer;
pub use code::{CODE_BITS, Code, NearestCodes};
pub use column::{Calibration, Column, Row};
pub use id_map::{IdMap, Key};
pub use sketch::{Bounds, Quantized};
pub use space::{Metric, Probe, Space};

use std::sync::LazyLock;

use fearless_simd::Level;

/// The best vector instructions that this processor has.
pub fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);
    *LEVEL
}
