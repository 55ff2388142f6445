//! How closely triangles follow curves and surfaces.

use std::f64::consts::TAU;

use glam::DVec3;

/// How far the mesh may lie from the exact surface, as a share of the part's size.
const TOLERANCE: f64 = 1e-3;
/// A cell's diagonal sags twice as far as its sides, and a triangle's middle a third more again.
const SAG: f64 = TOLERANCE * 3.0 / 8.0;
/// The angular deflection: the most that a curve may turn along one chord. It preserves the area of
/// wires, threads and small balls, which a distance tolerance alone would flatten. It gives just
/// under 28 chords to a circle, so that rounding never makes 29 and a chord ends at each quarter.
pub const MAX_TURN: f64 = TAU / 27.99;

/// The fineness for a part whose box has the diagonal `size`. It scales with the part, so that
/// a model gives the same triangles in any unit.
#[derive(Clone, Copy)]
pub struct Fineness {
    pub size: f64,
}

impl Fineness {
    /// The fineness for a part that reaches at least as far as `points`.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let corners = points.into_iter().map(|point| (point, point));
        let corners = corners.reduce(|(low, high), (point, _)| (low.min(point), high.max(point)));
        Self { size: corners.map_or(0.0, |(low, high)| low.distance(high)) }
    }

    pub fn coarser(self, other: Self) -> Self {
        Self { size: self.size.max(other.size) }
    }

    /// How far the mesh may lie from the surface.
    pub fn tolerance(self) -> f64 {
        TOLERANCE * self.size
    }

    /// How far a chord may lie from its curve.
    pub fn sag(self) -> f64 {
        SAG * self.size
    }

    /// A length too short to be worth dividing, however much the surface turns there.
    pub fn min_length(self) -> f64 {
        self.sag() / 20.0
    }

    /// How many chords an arc needs, as a fraction.
    pub fn chords(self, length: f64, turn: f64) -> f64 {
        let for_turn = (turn / MAX_TURN).min(length / self.min_length());
        for_turn.max((turn * length / (8.0 * self.sag())).sqrt())
    }
}
