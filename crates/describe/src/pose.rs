//! Pose normalisation by continuous principal component analysis (Vranić, Saupe and Richter, 2001).

use akin3d_mesh::glam::{DAffine3, DMat3, Vec3};
use akin3d_mesh::{Mesh, Moments, principal_axes};

use crate::reduce;

/// A mesh with its centroid at zero, its principal axes along x, y and z, largest first, and a
/// root-mean-square radius of 1. A dense mesh is reduced to the detail that descriptors can see.
pub struct Posed {
    pub mesh: Mesh,
    /// A unit normal for each triangle, of either sign. In a reduced mesh, where triangles may have
    /// collapsed to lines, it is the normal of the original surface there.
    pub normals: Vec<Vec3>,
}

impl Posed {
    /// `None` where the mesh has no area.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        let moments = Moments::of(mesh)?;
        let (variances, axes) = principal_axes(moments.covariance);
        let turn: DMat3 = axes.transpose() / variances.element_sum().sqrt();
        let placing = DAffine3::from_mat3_translation(turn, -(turn * moments.centroid));
        let (mesh, normals) = reduce::placed(mesh, placing);
        let mut posed = Self { mesh, normals };
        let flips = skew(&posed.mesh).signum();
        for vector in posed.mesh.vertices.iter_mut().chain(&mut posed.normals) {
            *vector *= flips;
        }
        (!posed.normals.is_empty()).then_some(posed)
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
    per_triangle.sum::<akin3d_mesh::glam::Vec3A>().into()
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
