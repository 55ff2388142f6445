//! Triangle meshes, the scenes that hold them, and the geometry that every other crate needs.

mod bounds;
mod calipers;
mod eigen;
pub mod instancing;
mod mesh;
mod moments;
mod origin;
mod scene;
mod union_find;
mod weld;

pub use bounds::Bounds;
pub use calipers::Calipers;
pub use eigen::principal_axes;
pub use glam;
pub use mesh::Mesh;
pub use moments::Moments;
pub use origin::steady_origin;
pub use scene::{Part, Placement, Scene, Unit};
pub use union_find::UnionFind;
pub use weld::weld;
