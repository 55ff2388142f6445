//! Triangle meshes, the scenes that hold them, and the geometry that every other crate needs.

mod bounds;
mod eigen;
pub mod instancing;
mod mesh;
mod moments;
mod origin;
mod scene;

pub use bounds::Bounds;
pub use eigen::principal_axes;
pub use glam;
pub use mesh::Mesh;
pub use moments::Moments;
pub use origin::steady_origin;
pub use scene::{Part, Placement, Scene, Unit};
