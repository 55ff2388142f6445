//! A surface's moments of the third and fourth order, taken over four triangles at a time.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DVec3, Mat4, Vec4};

use crate::packet::Wide;

/// Dunavant's six-point rule, which is exact up to the fourth degree. Each entry stands for three
/// points: the share of each of two corners in a point, and the point's weight.
const RULE: [(f32, f32); 2] = [(0.445_948_5, 0.223_381_6), (0.091_576_21, 0.109_951_74)];

/// Integrals over a surface, about its centroid and in units of a radius.
#[derive(Default)]
pub struct HigherMoments {
    /// Of |x|²x.
    pub third: DVec3,
    /// Of |x|⁴.
    pub fourth: f64,
    /// The squared sides of the triangles, weighted by how far out they lie.
    pub rims: f64,
    /// The largest |x|².
    pub farthest: f64,
}

impl HigherMoments {
    pub fn of(mesh: &Mesh, centroid: DVec3, radius: f64) -> Self {
        // The centroid in two parts, so that single precision loses nothing far from zero.
        let (centre, scale) = (centroid.as_vec3(), radius.recip() as f32);
        let rest = ((centroid - centre.as_dvec3()) / radius).as_vec3();
        let place = |index: u32| {
            (mesh.vertices[index as usize] - centre).extend(0.0) * scale - rest.extend(0.0)
        };
        let (whole, last) = mesh.triangles.as_chunks::<4>();
        // Points have no area, so they can fill up the last four.
        let last = last
            .first()
            .map(|first| std::array::from_fn(|lane| *last.get(lane).unwrap_or(&[first[0]; 3])));
        let mut moments = Self::default();
        for [p, q, r, s] in whole.iter().chain(&last) {
            let mut corners = [Wide::default(); 3];
            for (corner, lanes) in corners.iter_mut().enumerate() {
                let by_axis = Mat4::from_cols(
                    place(p[corner]),
                    place(q[corner]),
                    place(r[corner]),
                    place(s[corner]),
                )
                .transpose();
                *lanes = Wide([by_axis.x_axis, by_axis.y_axis, by_axis.z_axis]);
            }
            moments.add(corners);
        }
        moments
    }

    #[inline(always)]
    fn add(&mut self, [a, b, c]: [Wide; 3]) {
        let (side, other_side) = (b - a, c - a);

        let area = side.cross(other_side).squared().map(f32::sqrt) / 2.0;
        let sum = a.with(b, |a, b| a + b).with(c, |ab, c| ab + c);
        let (mut third, mut fourth) = (Wide::default(), Vec4::ZERO);
        for (share, weight) in RULE {
            for corner in [a, b, c] {
                let point =
                    sum.with(corner, |sum, corner| sum * share + corner * (1.0 - 3.0 * share));
                let weighted = point.squared() * area * weight;
                third = third.with(point, |third, point| third + point * weighted);
                fourth += point.squared() * weighted;
            }
        }
        let outermost = a.squared().max(b.squared()).max(c.squared());
        let rims = (side.squared() + other_side.squared()) * (1.0 + outermost) * (1.0 + outermost);
        let total = |lanes: Vec4| f64::from(lanes.element_sum());
        self.third += DVec3::new(total(third.0[0]), total(third.0[1]), total(third.0[2]));
        self.fourth += total(fourth);
        self.rims += total(rims);
        self.farthest = self.farthest.max(outermost.max_element().into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unit_square_has_the_integrals_of_its_polynomials() {
        let corners = [DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y];
        let square = Mesh::from_points(&corners, vec![[0, 1, 2], [0, 2, 3]]);
        for mesh in [square.subdivided(), square] {
            let moments = HigherMoments::of(&mesh, DVec3::ZERO, 1.0);
            assert!(moments.third.abs_diff_eq(DVec3::new(5.0 / 12.0, 5.0 / 12.0, 0.0), 1e-6));
            assert!((moments.fourth - 28.0 / 45.0).abs() < 1e-6 && moments.farthest == 2.0);
        }
    }
}
