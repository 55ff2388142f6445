//! Says how two surfaces are related, and what changed between them.
//!
//! ```
//! use akin3d_align::{Precision, Surface, Verdict, compare};
//! use akin3d_mesh::Mesh;
//! use akin3d_mesh::glam::{DAffine3, DVec3};
//!
//! let corners = [DVec3::ZERO, 10.0 * DVec3::X, 20.0 * DVec3::Y, 30.0 * DVec3::Z];
//! let left = Mesh::from_points(&corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
//! let right = left.transformed(DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)));
//!
//! let left = Surface::new(&left, Precision::default())?;
//! let right = Surface::new(&right, Precision::default())?;
//! assert_eq!(compare(&left, &right).verdict, Verdict::Mirrored);
//! # Ok::<(), akin3d_align::Error>(())
//! ```
//!
//! A [`Surface`] is a mesh prepared for any number of comparisons. [`compare`] works in three steps:
//!
//! 1. **Exact copies** (`exact`). If the [`Signature`]s allow it, poses from `anchors` are tried,
//!    and `hausdorff` proves the distance to be within rounding.
//! 2. **Shared surface** (`aligner`). Planes and cylinders (`datums`), principal axes and
//!    `point_pairs` propose poses. `overlap` scores them on samples and refines them by robust ICP.
//! 3. **What differs** (`difference`). Distances that meshing explains make a pair `remeshed`. The
//!    others are grouped into `changes`, which [`picture`] draws.
//!
//! [`verify`] gives the verdict alone. [`link`] chooses
//! which pairs of a collection to verify, and [`Wanted`] finds a part in a scene. Triangles that two
//! meshes share give a pose at any scale (`hinged`), and a [`Scan`] is laid on parts of its true size.

mod aligner;
mod anchors;
mod bvh;
mod canvas;
mod changes;
mod cloud;
mod compare;
mod comparison;
mod convex;
mod datums;
mod difference;
mod exact;
mod facets;
mod hausdorff;
mod higher_moments;
mod hinged;
mod kd_tree;
mod links;
mod minimax;
mod near;
mod overlap;
mod packet;
mod paint;
mod picture;
mod pieces;
mod point_pairs;
mod pose;
mod probes;
mod raster;
mod relation;
mod samples;
mod scan;
mod scan_votes;
mod signature;
mod sphere;
mod strays;
mod surface;
mod triangle;
mod verdict;
mod wanted;

pub use compare::{
    Effort, Question, compare, compare_with, relate, relate_by_hinges, verify, with_changes,
};
pub use comparison::{Change, ChangeKind, CompareOptions, Comparison};
pub use links::{Judge, Link, link, link_across, link_candidates};
pub use paint::{Painted, paint};
pub use picture::picture;
pub use pieces::{Piece, split};
pub use relation::Relation;
pub use scan::{Scan, ScanFit, is_one_sided};
pub use signature::{Precision, Signature};
pub use surface::{Error, Surface};
pub use verdict::Verdict;
pub use wanted::{Occurrence, Wanted};

/// Grows whenever stored signatures or verdicts would come out differently.
pub const VERSION: u32 = 3;
