//! Specks: a little surface beyond a wide gap, and faces with no area that reach outside the rest.

use akin3d_mesh::glam::Vec3;
use akin3d_mesh::{Mesh, Moments};

use crate::groups::area;

/// The most of the area that specks may have.
const MAX_SHARE: f64 = 0.02;
/// A compact model lies within this many radii of gyration of its centroid, and needs no closer look.
const COMPACT: f32 = 3.0;
/// Distances from the centroid are counted in rings, this many to a doubling.
const RINGS_PER_OCTAVE: usize = 4;
/// An empty doubling of the distance parts a speck from the object.
const GAP: usize = RINGS_PER_OCTAVE;
const RINGS: usize = 128 * RINGS_PER_OCTAVE + 1;

/// Which triangles are specks, if any are.
pub fn find(mesh: &Mesh, moments: &Moments) -> Option<Vec<bool>> {
    let centroid = moments.centroid.as_vec3();
    let reach = COMPACT * COMPACT * moments.variance() as f32;
    if mesh.vertices.iter().all(|vertex| vertex.distance_squared(centroid) <= reach) {
        return None;
    }
    // The exponent of a squared distance and its next bit count quarters of the distance's octaves.
    let ring = |point: Vec3| (point.distance_squared(centroid).to_bits() >> 22) as usize;
    let span = |[a, b, c]: [Vec3; 3]| {
        let [a, b, c] = [ring(a), ring(b), ring(c)];
        (a.min(b).min(c), a.max(b).max(c))
    };
    // For the triangles that start in each ring: their area, and the farthest ring that they reach.
    let mut rings = [(0.0, 0); RINGS];
    for corners in mesh.corners().filter(|&corners| has_area(corners)) {
        let (near, far) = span(corners);
        rings[near] = (rings[near].0 + f64::from(area(corners)), rings[near].1.max(far));
    }
    let (mut within, mut last) = (0.0, 0);
    for (ring, &(area, far)) in rings.iter().enumerate().filter(|(_, ring)| ring.0 > 0.0) {
        if ring > last + GAP && within >= (1.0 - MAX_SHARE) * moments.area {
            break;
        }
        (within, last) = (within + area, last.max(far));
    }
    if mesh.vertices.iter().all(|&vertex| ring(vertex) <= last) {
        return None;
    }
    let litter: Vec<bool> = mesh.corners().map(|corners| span(corners).1 > last).collect();
    (within > 0.5 * moments.area).then_some(litter)
}

/// Three points in a line are seldom exactly so once they are rounded.
fn has_area(corners @ [a, b, c]: [Vec3; 3]) -> bool {
    area(corners) > 1e-6 * a.distance_squared(b).max(a.distance_squared(c))
}
