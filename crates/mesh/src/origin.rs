//! Chooses the point that a mesh's 32-bit vertices are measured from.

use glam::DVec3;

/// How many triangles are sampled at most.
const SAMPLES: usize = 64;
/// A point is an outlier if it is this many times farther from the median than a typical corner.
const OUTLIER_RATIO: f64 = 32.0;

/// `first`, unless it is an outlier far from most of the surface; then a typical corner.
///
/// An outlier as the origin would round the model's detail away. `triangle` gives each of the
/// `count` triangles by index.
pub fn steady_origin(first: DVec3, count: usize, triangle: impl Fn(usize) -> [DVec3; 3]) -> DVec3 {
    let samples = count.min(SAMPLES);
    let sampled = (0..samples).map(|sample| triangle(sample * count / samples));
    let solid: Vec<_> =
        sampled.filter(|&[a, b, c]| (b - a).cross(c - a).length().is_normal()).collect();
    let mut corners = solid.into_flattened();
    if corners.is_empty() {
        return first;
    }
    let mut median = |key: &dyn Fn(DVec3) -> f64| {
        let half = corners.len() / 2;
        *corners.select_nth_unstable_by(half, |&a, &b| key(a).total_cmp(&key(b))).1
    };
    let middle = DVec3::from([0, 1, 2].map(|axis| median(&|corner| corner[axis])[axis]));
    let typical = median(&|corner| corner.distance_squared(middle));
    let spread = typical.distance(middle);
    if spread > 0.0 && first.distance(middle) > OUTLIER_RATIO * spread { typical } else { first }
}
