//! The area, centroid and covariance of a surface.

use glam::{DMat3, DVec3};

use crate::Mesh;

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
        let (mut area, mut first) = (0.0, DVec3::ZERO);
        let (mut squares, mut products) = (DVec3::ZERO, DVec3::ZERO);
        let next = |p: DVec3| DVec3::new(p.y, p.z, p.x);
        for corners in mesh.corners() {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - pivot);
            let weight = (b - a).cross(c - a).length() / 2.0;
            let sum = a + b + c;
            area += weight;
            first += weight * sum;
            squares += weight * (a * a + b * b + c * c + sum * sum);
            products += weight * (a * next(a) + b * next(b) + c * next(c) + sum * next(sum));
        }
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
