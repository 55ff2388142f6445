//! A facet whose outline is convex, such as the cap of a cylinder.

use akin3d_mesh::glam::{Vec2, Vec3A};

/// Tells in logarithmic time how far a point is from the facet, however that is triangulated.
pub struct Convex {
    centre: Vec3A,
    axes: [Vec3A; 2],
    /// The corners of the outline's convex hull with their angles about the centre, anticlockwise.
    hull: Vec<(f32, Vec2)>,
    /// How far the outline falls inside the hull at most.
    dent: f32,
}

impl Convex {
    /// `None` unless the `outline`'s edges make one turn about `centre`, each after the other.
    pub fn new(centre: Vec3A, normal: Vec3A, outline: &[[Vec3A; 2]]) -> Option<Self> {
        let axes = normal.try_normalize()?.any_orthonormal_pair().into();
        let mut convex = Self { centre, axes, hull: Vec::new(), dent: 0.0 };
        let anticlockwise = |edge: &[Vec3A; 2]| {
            let [a, b] = edge.map(|end| convex.project(end));
            if a.perp_dot(b) > 0.0 { (a.to_angle(), a, b) } else { (b.to_angle(), b, a) }
        };
        let mut edges = Vec::from_iter(outline.iter().map(anticlockwise));
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let following = edges.iter().cycle().skip(1);
        if !edges.iter().zip(following).all(|(edge, next)| edge.2 == next.1) {
            return None;
        }

        // Graham's scan, from a corner that is surely on the hull.
        let farthest = (0..edges.len()).max_by_key(|&at| edges[at].1.length_squared().to_bits())?;
        let hull = &mut convex.hull;
        for &(angle, corner, _) in edges[farthest..].iter().chain(&edges[..=farthest]) {
            while let [.., (_, a), (_, b)] = hull[..]
                && (b - a).perp_dot(corner - b) <= 0.0
            {
                hull.pop();
            }
            hull.push((angle, corner));
        }
        hull.pop();
        hull.sort_by(|a, b| a.0.total_cmp(&b.0));
        convex.dent = edges.iter().map(|edge| convex.to_side(edge.1).0).fold(0.0, f32::max);
        Some(convex)
    }

    /// An upper bound on the distance from the facet, within its plane, of any point in `polygon`.
    pub fn overhang(&self, polygon: &[Vec3A]) -> f32 {
        let sides = polygon.iter().map(|&corner| self.to_side(self.project(corner)));
        self.dent + sides.filter(|side| side.1).map(|side| side.0).fold(0.0, f32::max)
    }

    fn project(&self, point: Vec3A) -> Vec2 {
        self.axes.map(|axis| axis.dot(point - self.centre)).into()
    }

    /// The distance to the side of the hull in the point's direction, and whether it lies beyond.
    fn to_side(&self, point: Vec2) -> (f32, bool) {
        let (angle, count) = (point.to_angle(), self.hull.len());
        let next = self.hull.partition_point(|corner| corner.0 <= angle);
        let [start, end] = [next + count - 1, next].map(|at| self.hull[at % count].1);
        let (side, offset) = (end - start, point - start);
        let along = (offset.dot(side) / side.length_squared()).clamp(0.0, 1.0);
        (offset.distance(along * side), side.perp_dot(offset) < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point([x, y]: [f32; 2]) -> Vec3A {
        Vec3A::new(x, y, 0.0)
    }

    fn convex(loops: &[&[[f32; 2]]]) -> Option<Convex> {
        let edges = loops.iter().flat_map(|it| it.iter().zip(it.iter().cycle().skip(1)));
        Convex::new(Vec3A::ZERO, Vec3A::Z, &Vec::from_iter(edges.map(|(a, b)| [*a, *b].map(point))))
    }

    const SQUARE: &[[f32; 2]] = &[[4.0, 4.0], [-4.0, 4.0], [-4.0, -4.0], [4.0, -4.0]];

    #[test]
    fn the_overhang_is_that_of_the_farthest_corner() {
        let square = convex(&[SQUARE]).unwrap();
        assert_eq!(square.overhang(&[[4.0, 4.0], [-4.0, 0.0], [1.0, -3.0]].map(point)), 0.0);
        assert_eq!(square.overhang(&[[0.0, 0.0], [-6.0, 1.0], [0.0, 5.0]].map(point)), 2.0);
        assert_eq!(square.overhang(&[point([7.0, 8.0])]), 5.0);
    }

    #[test]
    fn a_notch_counts_everywhere_and_a_hole_rules_a_facet_out() {
        let notched = convex(&[&[SQUARE, &[[3.0, 0.0]]].concat()]).unwrap();
        assert_eq!(notched.overhang(&[Vec3A::ZERO]), 1.0);
        assert!(convex(&[SQUARE, &[[1.0, 1.0], [2.0, 1.0], [1.0, 2.0]]]).is_none());
    }
}
