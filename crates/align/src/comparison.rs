//! What a comparison takes and gives.

use std::fmt;

use akin3d_mesh::glam::{DAffine3, DMat4};
use serde::{Serialize, Serializer};

use crate::pose::{reflects, scale_of};
use crate::surface::Surface;
use crate::verdict::Verdict;

/// What to overlook.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CompareOptions {
    /// Surfaces up to this many millimetres apart count as one, even where meshing explains less.
    pub tolerance: Option<f64>,
    /// Extends `near` and `remeshed` to rescaled copies.
    pub any_scale: bool,
}

impl CompareOptions {
    /// The tolerance in the lengths of `surface`.
    pub(crate) fn tolerance_at(&self, surface: &Surface) -> f64 {
        self.tolerance.unwrap_or(0.0) / surface.millimetres
    }
}

/// How surface B is related to surface A.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Comparison {
    /// The first verdict that holds.
    pub verdict: Verdict,
    /// Whether the transform reflects. A revision of the other hand is `revised` and mirrored.
    pub mirrored: bool,
    /// The share of A's area that lies on B, and then of B's on A.
    pub shared: [f64; 2],
    /// B's size over A's, after units are converted.
    pub scale: f64,
    /// The Hausdorff distance between the aligned surfaces, as a share of B's diameter.
    pub deviation: f64,
    /// The Hausdorff distance in millimetres.
    pub deviation_mm: f64,
    /// From the coordinates of A's file to those of B's. In JSON, four rows of four.
    #[serde(serialize_with = "rows")]
    #[schema(value_type = Vec<Vec<f64>>)]
    pub transform: DAffine3,
    /// What makes B from A, largest first. Copies and `different` pairs have none.
    pub changes: Vec<Change>,
}

fn rows<S: Serializer>(transform: &DAffine3, serializer: S) -> Result<S::Ok, S::Error> {
    DMat4::from(*transform).transpose().to_cols_array_2d().serialize(serializer)
}

impl Comparison {
    /// Of two files with the same bytes.
    pub const IDENTICAL: Self = Self {
        verdict: Verdict::Identical,
        mirrored: false,
        shared: [1.0; 2],
        scale: 1.0,
        deviation: 0.0,
        deviation_mm: 0.0,
        transform: DAffine3::IDENTITY,
        changes: Vec::new(),
    };

    /// Of two surfaces that share everything under `pose`, and are `deviation` apart.
    pub(crate) fn new(
        verdict: Verdict,
        a: &Surface,
        b: &Surface,
        pose: DAffine3,
        deviation: f32,
    ) -> Self {
        let scale = scale_of(pose) * b.millimetres / a.millimetres;
        Self {
            verdict,
            mirrored: reflects(pose),
            // Single precision holds no more digits.
            scale: format!("{scale:.6e}").parse().unwrap_or(scale),
            deviation: f64::from(deviation) / b.diameter,
            deviation_mm: f64::from(deviation) * b.millimetres,
            transform: b.from_file.inverse() * pose * a.from_file,
            ..Self::IDENTICAL
        }
    }

    /// The transform as a pose between the two surfaces.
    pub(crate) fn pose(&self, a: &Surface, b: &Surface) -> DAffine3 {
        b.from_file * self.transform * a.from_file.inverse()
    }
}

/// One place where B differs from A. Lengths are millimetres, in the coordinates of B's file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Change {
    /// What happened to the material there.
    pub kind: ChangeKind,
    /// The changed area of A or of B, whichever is larger.
    pub area: f64,
    /// The largest distance between the two surfaces there.
    pub depth: f64,
    /// The middle of its box.
    pub centre: [f64; 3],
    /// The sides of its box, along the part's own axes that are closest to x, y and z.
    pub extents: [f64; 3],
    /// For a feature that moved clear of its old place, the centre of that place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<[f64; 3]>,
}

/// What happened to the material at a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// B has material that A lacks, such as a boss.
    Added,
    /// B lacks material that A has, as at a new hole.
    Removed,
    /// Some of each, as where a hole or a rib has shifted.
    Moved,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
        })
    }
}
