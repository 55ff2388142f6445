//! Pose normalisation by continuous principal component analysis (Vranić, Saupe and Richter, 2001).

use akin3d_mesh::glam::{DAffine3, DMat3, Vec3};
use akin3d_mesh::lanes::LANES;
use akin3d_mesh::{Mesh, Moments, principal_axes};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8};
use fearless_simd_macros::simd;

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
        let mut order = dispatch!(Level::new(), simd => morton_codes(simd, &self.mesh));
        radsort::sort_by_key(&mut order, |&(code, _)| code);
        let sorted = order.iter().map(|&(_, index)| index as usize);
        (self.mesh.triangles, self.normals) =
            sorted.map(|index| (self.mesh.triangles[index], self.normals[index])).unzip();
    }
}

/// The code of each triangle's centre, with its number.
#[simd]
fn morton_codes<S: Simd>(simd: S, mesh: &Mesh) -> Vec<(u32, u32)> {
    let mut codes = Vec::with_capacity(mesh.triangles.len() + LANES);
    for batch in mesh.batches() {
        let ([a, b, c], mut code) = (batch.corners(simd), i32x8::splat(simd, 0));
        for sum in (a + b + c).0 {
            // Few points lie beyond four times the root-mean-square radius, and those wrap around.
            let mut bits = (sum * (32.0 / 3.0) + 128.3).to_int::<i32x8<S>>() & 0xFF;
            for (shift, mask) in [(8, 0x0000_F00F), (4, 0x000C_30C3), (2, 0x0024_9249)] {
                bits = (bits | bits << shift) & mask;
            }
            code = code << 1 | bits;
        }
        let (first, code) = (codes.len() as u32, code.cast_unsigned().to_array());
        codes.extend((0..LANES).map(|lane| (code[lane], first + lane as u32)));
    }
    codes.truncate(mesh.triangles.len());
    codes
}

/// The integral of sign(x)·x² over the surface for each axis, times a constant.
fn skew(mesh: &Mesh) -> Vec3 {
    dispatch!(Level::new(), simd => {
        let mut sums = [f32x8::splat(simd, 0.0); 3];
        for batch in mesh.batches() {
            let [a, b, c] = batch.corners(simd);
            let area = (b - a).cross(c - a).length_squared().sqrt();
            for (axis, sum) in sums.iter_mut().enumerate() {
                let (a, b, c) = (a.0[axis], b.0[axis], c.0[axis]);
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                let middle = a + b + c - low - high;
                let whole = a * a + b * b + c * c + a * b + b * c + c * a;
                // Where the plane x = 0 cuts the triangle, the corner alone on its side counts against it.
                let sign = f32x8::splat(simd, 1.0).copysign(middle);
                let (lone, other) = (low * sign, high * sign);
                let (lone, other) = (lone.min(other).min(0.0), lone.max(other));
                let cut_off = lone * lone * lone * lone / ((middle.abs() - lone) * (other - lone) + 1e-20);
                *sum += sign * (whole - cut_off * 2.0) * area;
            }
        }
        Vec3::from(sums.map(|sum| sum.reduce_sum()))
    })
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
