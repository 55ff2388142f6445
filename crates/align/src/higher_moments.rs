//! A surface's moments of the third and fourth order, taken over eight triangles at a time.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DVec3, Vec3};
use akin3d_mesh::lanes::Vec3x8;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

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
        let mut moments = Self::default();
        dispatch!(Level::new(), simd => for batch in mesh.batches() {
            let (centre, rest) = (Vec3x8::splat(simd, centre), Vec3x8::splat(simd, rest));
            let mut corners = batch.corners(simd);
            for corner in &mut corners {
                *corner = (*corner - centre) * scale - rest;
            }
            moments.add(simd, corners);
        });
        moments
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, [a, b, c]: [Vec3x8<S>; 3]) {
        let (side, other_side, sum) = (b - a, c - a, a + b + c);
        let area = side.cross(other_side).length_squared().sqrt() * 0.5;
        let (mut third, mut fourth) = (Vec3x8::splat(simd, Vec3::ZERO), f32x8::splat(simd, 0.0));
        for (share, weight) in RULE {
            for corner in [a, b, c] {
                let point = sum * share + corner * (1.0 - 3.0 * share);
                let weighted = point.length_squared() * area * weight;
                third = third + point * weighted;
                fourth += point.length_squared() * weighted;
            }
        }
        let outermost = a.length_squared().max(b.length_squared()).max(c.length_squared());
        let rims = (side.length_squared() + other_side.length_squared())
            * (outermost + 1.0)
            * (outermost + 1.0);
        self.third += third.sum().as_dvec3();
        self.fourth += f64::from(fourth.reduce_sum());
        self.rims += f64::from(rims.reduce_sum());
        self.farthest = self.farthest.max(outermost.reduce_max().into());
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
