//! Chooses the point that a mesh's 32-bit vertices are measured from.

use glam::DVec3;

/// How many triangles are sampled at most.
const SAMPLES: usize = 64;
/// A point this many times farther from the surface's middle than its triangles are is a stray.
const STRAY: f64 = 32.0;

/// `first`, unless it is a stray far from most of the surface: then a corner in the surface's midst.
///
/// Measuring from a stray would round the model's detail away. `triangle` gives each of `count`.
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
    if spread > 0.0 && first.distance(middle) > STRAY * spread { typical } else { first }
}
