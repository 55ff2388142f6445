//! Stored vectors and the distances between them. Nothing here knows of 3D.
//!
//! A vector is a byte slice, and its [`Space`] says how to decode and compare it. A [`Column`] holds
//! one vector for each row, and an [`IdMap`] says which object is in which row. Two compressed forms
//! speed up scans: a binary [`Code`] approximates a distance, and [`Quantized`] rows bound it.
//!
//! ```
//! use akin3d_vector::{Column, Space};
//!
//! let space = Space::l1(2);
//! let mut column = Column::new("points", space);
//! column.push(&space.encode(&[3.0, 4.0]));
//! assert_eq!(column.distances(&space.encode(&[1.0, 1.0])), [5.0]);
//! ```

mod buffer;
mod code;
mod column;
mod compact;
pub mod cube_field;
mod dense;
pub mod embedding;
mod id_map;
mod quantized;
mod space;
pub mod view_set;

pub use buffer::{Buffer, Mapping};
pub use code::{CODE_BITS, Code, NearestCodes};
pub use column::{Calibration, Column, Row};
pub use id_map::{IdMap, Key};
pub use quantized::{Bounds, Quantized};
pub use space::{Metric, Probe, Space};
