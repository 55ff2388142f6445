//! How well a model would stand each way up, judged by its geometry alone.
//!
//! Things rest on a wide, flat base under their centre, and their plane of symmetry is upright
//! (Fu et al., "Upright orientation of man-made objects", 2008).

use akin3d_mesh::glam::{Mat3, Vec2, Vec3};
use akin3d_mesh::{Mesh, Up};

use crate::samples::Samples;

const SAMPLES: usize = 768;
/// The base is what lies within this share of the height from the ground.
const BASE: f32 = 0.02;

/// A log-likelihood for each of [`Up::ALL`], up to a constant. The weights are those of a softmax
/// regression on generated shapes.
pub fn stance(mesh: &Mesh) -> [f32; 6] {
    let bounds = mesh.bounds();
    let (middle, scale) = (bounds.centre(), bounds.size().max_element().recip());
    let vertices = mesh.vertices.iter().map(|vertex| (vertex - middle) * scale).collect();
    let mesh = Mesh { vertices, triangles: mesh.triangles.clone(), ..Mesh::default() };
    let points = Samples::new(&mesh, SAMPLES).points;
    let centre = points.iter().sum::<Vec3>() / points.len() as f32;
    let asymmetry = Vec3::from(Vec3::AXES.map(|axis| asymmetry(&points, axis)));
    let symmetry = (asymmetry.min_element() / asymmetry).powf(10.0);

    Up::ALL.map(|up| {
        let rotation = up.to_z_up().as_mat3();
        let size = (rotation * bounds.size() * scale).abs().max(Vec3::splat(1e-6));
        // Into a unit cube about zero, with z up.
        let placed = Mat3::from_diagonal(size.recip()) * rotation;
        let is_low = |point: Vec3| placed.row(2).dot(point) < BASE - 0.5;
        let base = mesh.vertices.iter().filter(|&&vertex| is_low(vertex));
        let base = base.map(|&vertex| (placed * vertex).truncate());
        let (low, high) = base.fold((Vec2::splat(0.5), Vec2::splat(-0.5)), |(low, high), point| {
            (low.min(point), high.max(point))
        });
        let centre = placed * centre;
        let support = (high - low).max(Vec2::ZERO).element_product().sqrt();
        let margin = (centre.truncate() - low).min(high - centre.truncate()).min_element();
        let contact = points.iter().filter(|&&point| is_low(point)).count() as f32 / SAMPLES as f32;
        let symmetry = symmetry.dot(rotation.row(2).abs());
        1.1 * support + 1.3 * margin + 2.0 * contact.sqrt() + 0.7 * centre.z - 1.7 * symmetry
    })
}

/// The sum of the distances from `points` to the nearest of their reflections along `axis`.
fn asymmetry(points: &[Vec3], axis: Vec3) -> f32 {
    let distance = |point: &Vec3| {
        let reflection = point.reflect(axis);
        // Floats above zero are ordered as their bits, whose minimum the compiler can vectorise.
        let nearest = points.iter().map(|other| other.distance_squared(reflection).to_bits()).min();
        f32::from_bits(nearest.unwrap_or(0)).sqrt()
    };
    points.iter().map(distance).sum::<f32>() + 1e-6
}
