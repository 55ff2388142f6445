//! A plain picture of a mesh, for a vision model to look at.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DMat3, Vec3A, vec3a};

use crate::picture::{SAMPLES, View};

/// A step in depth of this share of the picture's side is drawn as a dark line.
const EDGE_STEP: f32 = 0.03;

/// Levels from 0 to 1, row by row from the top: flat grey on white, with lines where the depth
/// jumps. `camera` takes the model's axes to right, up and towards the eye. `side` is a multiple of 4.
pub fn grey_picture(mesh: &Mesh, camera: DMat3, side: usize) -> Vec<f32> {
    let fine = side * SAMPLES;
    let view = View::of(mesh, camera, fine, brightness);
    let step = EDGE_STEP * fine as f32 * view.sample_depth;
    let mut levels = vec![0.0; side * side];
    for (at, sample) in view.samples.iter().enumerate() {
        let jumps = |other: usize| {
            view.samples
                .get(other)
                .is_some_and(|other| (other.depth() - sample.depth()).abs() > step)
        };
        let level = if sample.is_covered() { sample.shade() } else { 1.0 };
        let level = if jumps(at.wrapping_sub(1)) || jumps(at + fine) { 0.4 * level } else { level };
        let (x, y) = (at % fine / SAMPLES, side - 1 - at / fine / SAMPLES);
        levels[y * side + x] += level / (SAMPLES * SAMPLES) as f32;
    }
    levels
}

fn brightness(normal: Vec3A) -> f32 {
    let normal = normal * normal.z.signum();
    0.2 + 0.5 * normal.dot(vec3a(-0.398, 0.597, 0.697)).max(0.0) + 0.15 * normal.z
}
