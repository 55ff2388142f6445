//! Points spread evenly over a surface.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{Vec3, Vec3A};

const COUNT: usize = 1 << 15;

/// Points that each stand for an equal share of the area, in the order of their triangles.
pub struct Samples {
    pub points: Vec<Vec3>,
    /// Their mean distance from zero.
    pub mean_radius: f32,
}

impl Samples {
    pub fn new(mesh: &Mesh) -> Self {
        // A trace of area for lines, so that a mesh reduced to nothing but wires still has points.
        let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).length()) + 1e-12;
        let per_area = COUNT as f64 / mesh.corners().map(area).sum::<f64>();
        let mut points = Vec::with_capacity(COUNT);
        let mut end = 0.0;
        for corners in mesh.corners() {
            let (start, share) = (end, area(corners) * per_area);
            end += share;
            let [a, b, c] = corners.map(Vec3::to_vec3a);
            // A Fibonacci lattice: even steps of area from the first corner, golden steps across.
            points.extend((points.len()..(end + 0.5) as usize).map(|index| {
                let along = (((index as f64 + 0.5 - start) / share) as f32).max(0.0).sqrt();
                let across =
                    ((index as u32).wrapping_mul(0x9E37_79B9) >> 8) as f32 / (1 << 24) as f32;
                Vec3::from(Vec3A::lerp(a, b.lerp(c, across), along))
            }));
        }
        let mean_radius =
            points.iter().map(|point| point.length()).sum::<f32>() / points.len() as f32;
        Self { points, mean_radius }
    }
}
