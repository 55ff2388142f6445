//! Fourier magnitudes of a fine voxel grid of the surface (Vranić and Saupe, 2001).

use akin3d_mesh::glam::{IVec3, ivec3};

use crate::Context;
use crate::fourier::{DftTable, Signal};

const CELLS: usize = 32;
/// The side of the grid, in mean radii.
const PERIOD: f32 = 4.0;

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let samples = context.samples();
    let cells_per_unit = CELLS as f32 / (PERIOD * samples.mean_radius);
    let mut grid = vec![0.0; CELLS.pow(3)];
    // The transform takes means, which this turns back into sums of shares.
    let weight = grid.len() as f32 / samples.points.len() as f32;
    for point in &samples.points {
        // The waves repeat, so a point beyond the grid belongs where it wraps round to.
        let cell = (point * cells_per_unit + 1024.0).as_ivec3() & (CELLS as i32 - 1);
        grid[(cell.z as usize * CELLS + cell.y as usize) * CELLS + cell.x as usize] += weight;
    }

    let reach =
        (0..).find(|reach: &i32| (2 * reach + 1).pow(3) as usize + 1 >= 2 * size).unwrap_or(0);
    let waves = DftTable::new(CELLS, reach as usize + 1);
    let along = |(real, imaginary): &Signal, frequency: i32| -> Signal {
        let rows = real.chunks_exact(CELLS).zip(imaginary.chunks_exact(CELLS));
        rows.map(|(re, im)| <(f32, f32)>::from(waves.of_complex(re, im, frequency as isize)))
            .unzip()
    };
    let mut magnitudes: Vec<(IVec3, f32)> = Vec::new();
    for u in 0..=reach {
        let plane = waves.of_rows(&grid, u as isize);
        for v in -reach..=reach {
            let line = along(&plane, v);
            // Of each conjugate pair, the one that is not negative in this order.
            for w in (-reach..=reach).filter(|&w| (u, v, w) >= (0, 0, 0)) {
                let (real, imaginary) = along(&line, w);
                magnitudes.push((ivec3(u, v, w), real[0].hypot(imaginary[0])));
            }
        }
    }
    magnitudes.sort_by_key(|(k, _)| (k.abs().max_element(), k.length_squared()));
    magnitudes[..size].iter().map(|&(_, magnitude)| magnitude).collect()
}
