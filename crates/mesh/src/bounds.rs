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
        // Eight boxes at once, so that no comparison waits for the one before.
        let first = [points.first().copied().unwrap_or_default().to_array(); 8];
        let (mut low, mut high) = (first, first);
        let (batches, rest) = points.as_chunks::<8>();
        for batch in batches {
            let ends = low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut());
            for ((low, high), &own) in ends.zip(bytemuck::cast_ref::<_, [f32; 24]>(batch)) {
                (*low, *high) =
                    (if own < *low { own } else { *low }, if own > *high { own } else { *high });
            }
        }
        let rest = rest.iter().copied();
        Self {
            low: low
                .map(Vec3::from)
                .into_iter()
                .chain(rest.clone())
                .fold(Vec3::INFINITY, Vec3::min),
            high: high.map(Vec3::from).into_iter().chain(rest).fold(Vec3::NEG_INFINITY, Vec3::max),
        }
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
