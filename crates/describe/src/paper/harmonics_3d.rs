//! The energy of each harmonic band on concentric spheres through an occupancy grid (Funkhouser and
//! others, 2003).

use akin3d_mesh::glam::{Vec3, ivec3};

use super::interleaved;
use crate::{Context, harmonics};

const CELLS: i32 = 32;
/// The side of the grid, in mean radii.
const SIDE: f32 = 4.0;

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    // Seven spheres to four bands: 14 and 8 at the usual size.
    let spheres = (size * 7 / 4).isqrt();
    let bands = size.div_ceil(spheres);
    let samples = context.samples();
    let grid = samples.shares_in_grid(Vec3::ZERO, SIDE * samples.mean_radius, CELLS);
    let energies = |sphere: usize| {
        let radius = (sphere as f32 + 0.5) / spheres as f32;
        let occupied = |direction: &Vec3| {
            let cell = ((direction * radius + 1.0) * (CELLS as f32 / 2.0)).as_ivec3();
            f32::from(grid[cell.dot(ivec3(CELLS * CELLS, CELLS, 1)) as usize] > 0.0)
        };
        let values: Vec<f32> = harmonics::directions().iter().map(occupied).collect();
        let coefficients = harmonics::coefficients(&values, harmonics::index(bands, 0));
        let norm = |l: usize| {
            let energy = |m: usize| coefficients[harmonics::index(l, m)].length_squared();
            (energy(0) + 2.0 * (1..=l).map(energy).sum::<f32>()).sqrt() * radius
        };
        (0..bands).map(norm).collect()
    };
    let norms = interleaved(&(0..spheres).map(energies).collect::<Vec<_>>(), size);
    let total = norms.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    norms.iter().map(|norm| norm / total).collect()
}
