//! How two models are related.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The largest deviation of a near pair, as a share of the diameter.
pub(crate) const NEAR_DEVIATION: f64 = 0.01;
/// How far the area and the extents of a near pair may differ, as a share of the larger.
pub(crate) const NEAR_PROPORTION: f64 = 0.02;
/// The scales of a near pair: the same size, or a mix-up of units.
pub(crate) const NEAR_SCALES: [f64; 7] = [1.0, 10.0, 0.1, 25.4, 1.0 / 25.4, 1000.0, 0.001];

/// Whether two areas or extents are as close as those of a near pair.
pub(crate) fn in_proportion(a: f64, b: f64) -> bool {
    (a - b).abs() <= NEAR_PROPORTION * a.max(b)
}

/// The relations, closest first. A pair gets the first that holds.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The same bytes. Only a caller that has the files can tell.
    Identical,
    /// A rigid transform maps one surface onto the other, within the rounding of their numbers.
    Same,
    /// The same, with a uniform scale.
    Scaled,
    /// One design in other triangles: the two differ by no more than their meshing explains.
    Remeshed,
    /// `same`, `scaled` or `remeshed`, but only through a reflection.
    Mirrored,
    /// Within 1% of the diameter, with the area and extents within 2%.
    Near,
    /// At least 75% of A lies on B, and that share is at least 0.2 above B's on A.
    Within,
    /// The reverse of `within`.
    Contains,
    /// At least half of each lies on the other.
    Revised,
    /// Anything else.
    Different,
}

impl Verdict {
    /// Every verdict, closest first.
    pub const ALL: [Self; 10] = [
        Self::Identical,
        Self::Same,
        Self::Scaled,
        Self::Remeshed,
        Self::Mirrored,
        Self::Near,
        Self::Within,
        Self::Contains,
        Self::Revised,
        Self::Different,
    ];

    /// The name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Identical => "identical",
            Self::Same => "same",
            Self::Scaled => "scaled",
            Self::Remeshed => "remeshed",
            Self::Mirrored => "mirrored",
            Self::Near => "near",
            Self::Within => "within",
            Self::Contains => "contains",
            Self::Revised => "revised",
            Self::Different => "different",
        }
    }

    /// The verdict with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.name() == name)
    }

    /// The verdict of B against A.
    pub fn reversed(self) -> Self {
        match self {
            Self::Within => Self::Contains,
            Self::Contains => Self::Within,
            other => other,
        }
    }

    /// What the shares of A on B and of B on A amount to.
    pub(crate) fn of_shares([a, b]: [f64; 2]) -> Self {
        if a.max(b) >= 0.75 && (a - b).abs() >= 0.2 {
            if a > b { Self::Within } else { Self::Contains }
        } else if a.min(b) >= 0.5 {
            Self::Revised
        } else {
            Self::Different
        }
    }

    /// Whether one of the two can stand in for the other.
    pub fn is_duplicate(self) -> bool {
        self <= Self::Same
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
