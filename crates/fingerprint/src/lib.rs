//! Fingerprints of a mesh that survive cuts, additions, rigid motion, reflection and scaling.
//!
//! Supports, Booleans, cuts and hollowing leave most triangles as they were, so triangles can be
//! hashed as plagiarism detectors hash text. A *hinge* is two triangles on one edge, and its hash is
//! that of its proportions. [`Hinges`] is a sample of them that any two meshes choose alike, and a
//! [`Fingerprint`] is the hashes of the first few. [`Overlap`] weighs the hashes that two
//! fingerprints share by their rarity, and [`poses`] turns matched hinges into transforms, which a
//! caller checks on the geometry.

mod fingerprint;
mod hinge;
mod overlap;
mod poses;
mod sample;

pub use fingerprint::Fingerprint;
pub use overlap::{Overlap, share_only_stock, weight};
pub use poses::{Pose, poses};
pub use sample::Hinges;

/// Grows whenever the same mesh would get another fingerprint. Raise the readers' versions with it,
/// so that each library's next scan takes the new ones.
pub const VERSION: u32 = 1;
