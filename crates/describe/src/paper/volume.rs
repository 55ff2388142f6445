//! The volume of the tetrahedra from the centroid to each triangle that falls in each of the narrow
//! pyramids from the centroid to a grid on a cube's faces (Heczko, Keim, Saupe and Vranić, 2002).

use akin3d_mesh::glam::Vec3Swizzles;

use super::{folded, square_roots};
use crate::Context;
use crate::rays::{face_of, seen_through};

/// Volumes are unsigned, since the winding of real files cannot be trusted.
pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let cells = (size.div_ceil(6) - 1).isqrt() + 1;
    let samples = context.samples();
    let mut volumes = vec![0.0; 6 * cells * cells];
    for (points, triangle) in samples.by_triangle() {
        let normal = context.posed.normals[triangle];
        for &point in points {
            let face = face_of(point);
            let seen = seen_through(face, point);
            let on_face = (seen.xy() / seen.z + 1.0) * (cells as f32 / 2.0);
            let [column, row] = on_face.to_array().map(|at| (at as usize).min(cells - 1));
            volumes[(face * cells + row) * cells + column] += normal.dot(point).abs();
        }
    }
    // The lower bound gives a flat model zeros, instead of amplified rounding errors.
    let total = volumes.iter().sum::<f32>().max(1e-3 * samples.points.len() as f32);
    square_roots(folded(&volumes, size).iter().map(|volume| volume / total).collect())
}
