//! Axis-aligned boxes.

use glam::Vec3;

/// The smallest axis-aligned box around some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub low: Vec3,
    /// The corner with the greatest coordinates.
    pub high: Vec3,
}

impl Bounds {
    /// The box around `points`; a point at the origin when there are none.
    pub fn around(points: &[Vec3]) -> Self {
        let first = points.first().copied().unwrap_or_default().to_vec3a();
        let (low, high) = points.iter().fold((first, first), |(low, high), point| {
            (low.min(point.to_vec3a()), high.max(point.to_vec3a()))
        });
        Self { low: low.into(), high: high.into() }
    }

    /// The lengths of the sides.
    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }

    /// The point midway between the corners.
    pub fn centre(&self) -> Vec3 {
        self.low.midpoint(self.high)
    }
}
