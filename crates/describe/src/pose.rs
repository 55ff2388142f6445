//! Pose normalisation by continuous principal component analysis (Vranić, Saupe and Richter, 2001).

use akin3d_mesh::glam::{DAffine3, DMat3, Vec3, Vec3A};
use akin3d_mesh::{Mesh, Moments, principal_axes};

use crate::reduce;

/// A mesh with its centroid at zero, its principal axes along x, y and z, largest first, and a
/// root-mean-square radius of 1. A dense mesh is reduced to the detail that descriptors can see.
#[derive(Default)]
pub struct Posed {
    pub mesh: Mesh,
    /// A unit normal for each triangle, of either sign. In a reduced mesh, where triangles may have
    /// collapsed to lines, it is the normal of the original surface there.
    pub normals: Vec<Vec3>,
    /// The surface's variance along each axis; they add up to 1.
    pub variances: Vec3,
    /// The area of the surface before any reduction.
    pub area: f32,
}

impl Posed {
    /// `None` where no triangle has an area in single precision.
    pub fn new(mesh: &Mesh, moments: &Moments) -> Option<Self> {
        let (variances, axes) = principal_axes(moments.covariance);
        let total = variances.element_sum();
        let rotation: DMat3 = axes.transpose() / total.sqrt();
        let transform = DAffine3::from_mat3_translation(rotation, -(rotation * moments.centroid));
        let (mesh, normals) = reduce::placed(mesh, transform);
        let (variances, area) = ((variances / total).as_vec3(), (moments.area / total) as f32);
        let mut posed = Self { mesh, normals, variances, area };
        let flips = skew(&posed.mesh).signum();
        for vector in posed.mesh.vertices.iter_mut().chain(&mut posed.normals) {
            *vector *= flips;
        }
        posed.sort_triangles();
        (!posed.normals.is_empty()).then_some(posed)
    }

    /// Sorts the triangles in Morton order. Samples taken at even steps of that order are then even
    /// in space too, whatever order the file had.
    fn sort_triangles(&mut self) {
        let spread = |bits: i32| {
            [(8, 0x0000_F00F), (4, 0x000C_30C3), (2, 0x0024_9249)]
                .iter()
                .fold(bits as u64 & 0xFF, |bits, (shift, mask)| (bits | bits << shift) & mask)
        };
        let key = |(index, [a, b, c]): (usize, [Vec3; 3])| {
            // Few points lie beyond four times the root-mean-square radius, and those wrap around.
            let cell = ((a + b + c) * (32.0 / 3.0) + 128.3).as_ivec3();
            (spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z)) << 32 | index as u64
        };
        let mut order: Vec<u64> = self.mesh.corners().enumerate().map(key).collect();
        order.sort_unstable();
        let sorted = order.iter().map(|&key| key as u32 as usize);
        (self.mesh.triangles, self.normals) =
            sorted.map(|index| (self.mesh.triangles[index], self.normals[index])).unzip();
    }
}

/// The integral of sign(x)·x² over the surface for each axis, times a constant.
fn skew(mesh: &Mesh) -> Vec3 {
    let per_triangle = mesh.corners().map(|corners| {
        let [a, b, c] = corners.map(Vec3::to_vec3a);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let middle = a + b + c - low - high;
        let whole = a * a + b * b + c * c + a * b + b * c + c * a;
        // Where the plane x = 0 cuts the triangle, the corner alone on its side counts against it.
        let sign = middle.signum();
        let (lone, other) = (low * sign, high * sign);
        let (lone, other) = (lone.min(other).min(0.0 * sign), lone.max(other));
        let cut_off = lone * lone * lone * lone / ((middle.abs() - lone) * (other - lone) + 1e-20);
        sign * (whole - 2.0 * cut_off) * (b - a).cross(c - a).length()
    });
    per_triangle.sum::<Vec3A>().into()
}

#[cfg(test)]
mod tests {
    use akin3d_mesh::glam::DVec3;

    use super::*;

    #[test]
    fn the_skew_is_exact_so_subdivision_does_not_change_it() {
        let corners = [[-1.0, 2.0, 1.0], [3.0, -0.5, 2.0], [0.5, -1.0, 4.0]].map(DVec3::from);
        let mesh = Mesh {
            origin: DVec3::ZERO,
            vertices: corners.map(|c| c.as_vec3()).into(),
            triangles: vec![[0, 1, 2]],
        };
        assert!(skew(&mesh).abs_diff_eq(skew(&mesh.subdivided().subdivided()), 1e-3));
    }
}
