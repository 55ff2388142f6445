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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The same bytes. Only a caller that has the files can tell.
    Identical,
    /// A turn and a shift map one surface onto the other, within the rounding of their numbers.
    Same,
    /// The same, with a uniform scale.
    Scaled,
    /// The same, with or without a scale, but only through a reflection.
    Mirrored,
    /// Within 1% of the diameter, with the area and extents within 2%.
    Near,
    /// Anything else.
    Different,
}

impl Verdict {
    /// Every verdict, closest first.
    pub const ALL: [Self; 6] =
        [Self::Identical, Self::Same, Self::Scaled, Self::Mirrored, Self::Near, Self::Different];

    /// The name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Identical => "identical",
            Self::Same => "same",
            Self::Scaled => "scaled",
            Self::Mirrored => "mirrored",
            Self::Near => "near",
            Self::Different => "different",
        }
    }

    /// The verdict with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.name() == name)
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
