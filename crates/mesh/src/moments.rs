//! The area, centroid and covariance of a surface.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};
use fearless_simd_macros::simd;
use glam::{DMat3, DVec3};

use crate::Mesh;
use crate::lanes::{Vec3x8, Vectors};

/// A surface's moments up to the second order, integrated exactly over each triangle.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    /// The area of the surface.
    pub area: f64,
    /// The mean point of the surface, relative to the mesh's origin.
    pub centroid: DVec3,
    /// The covariance of the surface's points.
    pub covariance: DMat3,
}

impl Moments {
    /// The moments of `mesh`, or `None` where it has no area.
    pub fn of(mesh: &Mesh) -> Option<Self> {
        // Sums are taken about a point of the surface, so that they do not cancel far from zero.
        let pivot = mesh.steady(mesh.corners().next()?[0]);
        let (area, [first, squares, products]) =
            dispatch!(Level::new(), simd => integrate(simd, mesh, pivot));
        let next = |p: DVec3| DVec3::new(p.y, p.z, p.x);
        let mean = first / (3.0 * area);
        let [xx, yy, zz] = (squares / (12.0 * area) - mean * mean).to_array();
        let [xy, yz, zx] = (products / (12.0 * area) - mean * next(mean)).to_array();
        let covariance = DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]);
        covariance.is_finite().then_some(Self { area, centroid: pivot + mean, covariance })
    }

    /// The mean square distance from the centroid: the square of the radius of gyration.
    pub fn variance(&self) -> f64 {
        self.covariance.x_axis.x + self.covariance.y_axis.y + self.covariance.z_axis.z
    }
}

/// The area, and about `pivot` three times the integral of x, and twelve times those of x² and of xy.
#[simd]
fn integrate<S: Simd>(simd: S, mesh: &Mesh, pivot: DVec3) -> (f64, [DVec3; 3]) {
    let mut area = f64x4::splat(simd, 0.0);
    let pivot = Vectors([area + pivot.x, area + pivot.y, area + pivot.z]);
    let [mut first, mut squares, mut products] = [Vectors([area; 3]); 3];
    for batch in mesh.batches() {
        let [a, b, c] = batch.corners(simd);
        let (a, b, c) = (widen(a), widen(b), widen(c));
        for half in 0..2 {
            let (a, b, c) = (a[half] - pivot, b[half] - pivot, c[half] - pivot);
            let weight = (b - a).cross(c - a).length_squared().sqrt() * 0.5;
            let sum = a + b + c;
            area += weight;
            first = first + sum * weight;
            squares = squares + (a.times(a) + b.times(b) + c.times(c) + sum.times(sum)) * weight;
            products = products + (mixed(a) + mixed(b) + mixed(c) + mixed(sum)) * weight;
        }
    }
    let total = |Vectors(lanes): Vectors<f64x4<S>>| DVec3::from(lanes.map(|it| it.reduce_sum()));
    (area.reduce_sum(), [first, squares, products].map(total))
}

#[inline(always)]
fn widen<S: Simd>(Vectors([x, y, z]): Vec3x8<S>) -> [Vectors<f64x4<S>>; 2] {
    let (x, y, z) = (x.widen(), y.widen(), z.widen());
    [Vectors([x.0, y.0, z.0]), Vectors([x.1, y.1, z.1])]
}

/// xy, yz and zx.
#[inline(always)]
fn mixed<S: Simd>(Vectors([x, y, z]): Vectors<f64x4<S>>) -> Vectors<f64x4<S>> {
    Vectors([x * y, y * z, z * x])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_has_the_variance_of_two_uniform_distributions() {
        let corners = [[1.0, 1.0, 5.0], [7.0, 1.0, 5.0], [7.0, 3.0, 5.0], [1.0, 3.0, 5.0]];
        let mesh = Mesh::from_points(&corners.map(DVec3::from), vec![[0, 1, 2], [0, 2, 3]]);
        let moments = Moments::of(&mesh).unwrap();
        assert_eq!(moments.area, 12.0);
        assert!((mesh.origin + moments.centroid).abs_diff_eq(DVec3::new(4.0, 2.0, 5.0), 1e-12));
        let variances = DVec3::new(36.0 / 12.0, 4.0 / 12.0, 0.0);
        assert!(moments.covariance.abs_diff_eq(DMat3::from_diagonal(variances), 1e-12));
    }
}
