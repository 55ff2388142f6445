//! Polygon triangulation: fans for convex polygons, and ear clipping for the rest.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::DVec3;

/// Holds the buffers that one polygon after another reuses.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    ring: Vec<[f64; 3]>,
    flat: Vec<[f64; 2]>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Adds the triangles of a polygon that may be concave. `holes` gives the place in `corners`
    /// where each inner ring starts.
    pub fn cut(
        &mut self,
        points: &[DVec3],
        corners: &[u32],
        holes: &[u32],
        triangles: &mut Vec<[u32; 3]>,
    ) {
        let point = |index: u32| points[index as usize];
        if let (&[a, b, c, d], []) = (corners, holes) {
            // Halves that face opposite ways mean that the diagonal runs outside.
            let agreement = |corners: [u32; 4]| {
                let [p, q, r, s] = corners.map(point);
                (q - p).cross(r - p).dot((r - p).cross(s - p))
            };
            let first = agreement([a, b, c, d]);
            let turn = first < 0.0 && agreement([b, c, d, a]) > first;
            triangles.extend(if turn { [[b, c, d], [b, d, a]] } else { [[a, b, c], [a, c, d]] });
            return;
        }
        let outer = &corners[..holes.first().map_or(corners.len(), |&start| start as usize)];
        let Some(&apex) = outer.first() else { return };
        let fan = outer[1..].windows(2).map(|edge| [apex, edge[0], edge[1]]);
        let normals = fan.clone().map(|[a, b, c]| (point(b) - point(a)).cross(point(c) - point(a)));
        let normal: DVec3 = normals.clone().sum();
        let fan_fits = holes.is_empty() && normals.clone().all(|part| part.dot(normal) >= 0.0);
        if fan_fits || !normal.is_finite() || !self.flatten(points, corners, outer.len()) {
            triangles.extend(fan);
            return;
        }
        self.earcut.earcut(self.flat.iter().copied(), holes, &mut self.ears);
        let ears = self.ears.as_chunks::<3>().0;
        // Projecting a far from planar polygon can hide corners, which a fan keeps.
        let leaves_plane = |&index: &u32| {
            (point(index) - point(apex)).normalize_or_zero().dot(normal.normalize()).abs() > 0.25
        };
        if holes.is_empty() && ears.len() < fan.len() && outer.iter().any(leaves_plane) {
            triangles.extend(fan);
            return;
        }
        triangles.extend(ears.iter().map(|ear| ear.map(|corner| corners[corner as usize])));
    }

    fn flatten(&mut self, points: &[DVec3], corners: &[u32], outer: usize) -> bool {
        let first = points[corners[0] as usize];
        self.ring.clear();
        self.ring.extend(corners.iter().map(|&index| (points[index as usize] - first).to_array()));
        self.ring.as_flattened().iter().all(|value| value.is_finite())
            && project3d_to_2d(&self.ring, outer, &mut self.flat)
    }
}
