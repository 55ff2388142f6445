//! Triangle meshes, the scenes that hold them, and the geometry that every other crate needs.
//!
//! A file becomes a [`Scene`]: distinct [`Part`]s and their [`Placement`]s. It flattens into one
//! [`Mesh`], from which come [`Bounds`], [`Moments`] and [`principal_axes`].
//!
//! ```
//! use akin3d_mesh::{Mesh, Moments, glam::DVec3};
//!
//! let triangle = Mesh::from_points(&[DVec3::ZERO, DVec3::X, DVec3::Y], vec![[0, 1, 2]]);
//! assert_eq!(Moments::of(&triangle).unwrap().area, 0.5);
//! ```

mod bounds;
mod calipers;
mod eigen;
pub mod instancing;
pub mod lanes;
mod mesh;
mod moments;
mod origin;
mod scene;
mod up;
mod weld;

pub use bounds::Bounds;
pub use calipers::Calipers;
pub use eigen::principal_axes;
pub use glam;
pub use mesh::Mesh;
pub use moments::Moments;
pub use origin::steady_origin;
pub use scene::{Part, Placement, Scene, Unit};
pub use up::{Orientation, Up};
pub use weld::{weld, without_doubled_faces};
