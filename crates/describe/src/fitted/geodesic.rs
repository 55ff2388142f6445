//! `geodesic`: how much of the surface lies within each geodesic distance of a point. Bending a
//! figure changes every view of it, but hardly changes distances along its surface.
//!
//! Paths step between the occupied cells of a grid, so the mesh need not be connected or closed.

use std::sync::LazyLock;

use akin3d_mesh::Bounds;
use akin3d_mesh::glam::{IVec3, UVec3, Vec3A};
use akin3d_vector::{Calibration, Metric, Space};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::projection::Projection;
use crate::{Context, cells};

pub const SPACE: Space = Space { metric: Metric::Compact, size: 64 };
pub const CALIBRATION: Calibration = Calibration { weight: 0.14, typical: 0.6, noise: 0.05 };
/// Grid cells per square root of the area, a length that bending does not change.
const CELLS: f32 = 28.0;
/// Cells along the longest side, at most. Only wires come near it.
const MAX_CELLS: f32 = 200.0;
/// Path lengths are fixed-point numbers, with this many steps to a cell.
const STEPS_PER_CELL: f32 = 32.0;
/// Cells whose points are farther apart than this, in cells, are not joined.
const STRIDE: f32 = 1.6;
/// The distance to a disconnected piece counts as this many times the straight line.
const DETOUR: f32 = 1.3;
const STARTS: usize = 128;
const RADII: usize = 10;
/// Each measure is sorted over the start cells, and averaged in this many equal groups.
const QUANTILES: usize = 8;

static PROJECTION: LazyLock<Projection> = super::weights!("geodesic");

/// The path length from each start to one cell.
type PathLengths = [u16; STARTS];

struct Cell {
    key: i32,
    /// The mean of its points, in cells.
    centre: Vec3A,
    /// Its share of the surface.
    share: f32,
}

pub fn compute(context: &Context, _size: usize) -> Vec<f32> {
    PROJECTION.apply(&features(context))
}

pub fn features(context: &Context) -> Vec<f32> {
    let points = &context.few_samples().points;
    let bounds = Bounds::around(points);
    let cells_per_unit = CELLS / context.posed.area.sqrt();
    let cells_per_unit = cells_per_unit.min(MAX_CELLS / bounds.size().max_element().max(1e-3));
    let cells = occupied(
        points
            .iter()
            .map(|point| (point.to_vec3a() - bounds.low.to_vec3a()) * cells_per_unit + 1.5),
    );
    let measures = dispatch!(Level::new(), simd => measure(simd, &cells));
    let quantiles = measures.into_iter().flat_map(|mut measure| {
        measure.sort_unstable_by_key(|number| number.to_bits());
        let runs = measure.chunks_exact(STARTS / QUANTILES);
        runs.map(|run| (run.iter().sum::<f32>() / run.len() as f32 + 1e-3).ln()).collect::<Vec<_>>()
    });
    quantiles.collect()
}

fn key(cell: IVec3) -> i32 {
    (cell.x << 16) + (cell.y << 8) + cell.z
}

/// The cells that hold points, in the order of their keys.
fn occupied(points: impl ExactSizeIterator<Item = Vec3A>) -> Vec<Cell> {
    let share = 1.0 / points.len() as f32;
    let mut sums = rustc_hash::FxHashMap::<i32, (Vec3A, f32)>::default();
    sums.reserve(points.len() / 2);
    for point in points {
        let cell = UVec3::from(cells::split(point).0).as_ivec3();
        let (sum, count) = sums.entry(key(cell)).or_default();
        (*sum, *count) = (*sum + point, *count + 1.0);
    }
    let mut cells: Vec<_> = sums
        .into_iter()
        .map(|(key, (sum, count))| Cell { key, centre: sum / count, share: count * share })
        .collect();
    radsort::sort_by_key(&mut cells, |cell| cell.key);
    cells
}

/// An adjacency list: each cell's offset, then its neighbours with larger keys and their distances.
fn steps(cells: &[Cell]) -> (Vec<usize>, Vec<(u16, u16)>) {
    let columns = [[0, 0], [0, 1], [1, -1], [1, 0], [1, 1]].map(|[x, y]| key(IVec3::new(x, y, 0)));
    // Whether a cell is a neighbour is a toss-up, so every candidate is written and few are counted.
    let keys = Vec::from_iter(cells.iter().map(|cell| cell.key).chain([i32::MAX; 3]));
    let (mut ends, mut steps, mut cursors) = (vec![0], vec![(0, 0); 13 * cells.len() + 1], [0; 5]);
    let mut count = 0;
    for (place, cell) in cells.iter().enumerate() {
        for (column, cursor) in columns.iter().zip(&mut cursors) {
            *cursor = (*cursor).max(place + 1);
            for _ in 0..2 {
                *cursor += usize::from(keys[*cursor] < cell.key + column - 1);
            }
            while keys[*cursor] < cell.key + column - 1 {
                *cursor += 1;
            }
            for (other, &key) in (*cursor..).zip(&keys[*cursor..][..3]) {
                let length = cell.centre.distance(cells[other.min(cells.len() - 1)].centre);
                steps[count] = (other as u16, (length * STEPS_PER_CELL + 0.5) as u16);
                count += usize::from((key <= cell.key + column + 1) & (length < STRIDE));
            }
        }
        ends.push(count);
    }
    (ends, steps)
}

/// The start cells, spaced evenly by surface area.
fn starts(cells: &[Cell]) -> [usize; STARTS] {
    let (mut place, mut passed) = (0, cells[0].share);
    std::array::from_fn(|start| {
        while passed < (start as f32 + 0.5) / STARTS as f32 && place + 1 < cells.len() {
            place += 1;
            passed += cells[place].share;
        }
        place
    })
}

/// The shortest paths from all starts at once, by Bellman-Ford sweeps forwards and backwards.
#[inline(always)]
fn shortest_paths(cells: &[Cell], starts: &[usize; STARTS]) -> Vec<PathLengths> {
    // A cell that this many sweeps do not reach counts as disconnected.
    const SWEEPS: usize = 4;
    let (ends, steps) = steps(cells);
    let mut paths = vec![[u16::MAX; STARTS]; cells.len()];
    for (start, &cell) in starts.iter().enumerate() {
        paths[cell][start] = 0;
    }
    let shorten = |to: &mut PathLengths, from: &PathLengths, step: u16| {
        for (to, from) in to.iter_mut().zip(from) {
            *to = (*to).min(from.saturating_add(step));
        }
    };
    for _ in 0..SWEEPS {
        for (cell, range) in ends.windows(2).enumerate() {
            let own = paths[cell];
            for &(other, step) in &steps[range[0]..range[1]] {
                shorten(&mut paths[usize::from(other)], &own, step);
            }
        }
        for (cell, range) in ends.windows(2).enumerate().rev() {
            let mut own = paths[cell];
            for &(other, step) in &steps[range[0]..range[1]] {
                shorten(&mut own, &paths[usize::from(other)], step);
            }
            paths[cell] = own;
        }
    }
    paths
}

/// For each start: the share of the surface within each radius, then the mean and the standard
/// deviation of the path lengths. Lengths are in square roots of the area.
#[simd]
fn measure<S: Simd>(_: S, cells: &[Cell]) -> [[f32; STARTS]; RADII + 2] {
    let starts = starts(cells);
    let origins = [0, 1, 2].map(|axis| starts.map(|cell| cells[cell].centre[axis]));
    // Each rim is soft, from 7/8 to 9/8 of its radius.
    let rims: [[f32; 2]; RADII] = std::array::from_fn(|ring| {
        [0.875, 1.125].map(|share| share * std::f32::consts::SQRT_2.powi(ring as i32) / 20.0)
    });
    let mut measures = [[0.0; STARTS]; RADII + 2];
    for (cell, paths) in cells.iter().zip(shortest_paths(cells, &starts)) {
        let mut lengths = [0.0; STARTS];
        for (start, length) in lengths.iter_mut().enumerate() {
            let (x, y, z) = (
                origins[0][start] - cell.centre.x,
                origins[1][start] - cell.centre.y,
                origins[2][start] - cell.centre.z,
            );
            let straight = DETOUR * (x * x + y * y + z * z).sqrt();
            *length = if paths[start] == u16::MAX {
                straight
            } else {
                f32::from(paths[start]) * (1.0 / STEPS_PER_CELL)
            } * (1.0 / CELLS);
        }
        let (within, [mean, square]) =
            measures.split_last_chunk_mut().expect("two measures follow the radii");
        for (within, rim) in within.iter_mut().zip(&rims) {
            for (within, length) in within.iter_mut().zip(lengths) {
                // Lengths are in the order of their bits, and integers are clamped faster.
                let bits = length.to_bits().max(rim[0].to_bits()).min(rim[1].to_bits());
                *within += (rim[1] - f32::from_bits(bits)) * cell.share;
            }
        }
        for ((mean, square), length) in mean.iter_mut().zip(square).zip(lengths) {
            *mean += cell.share * length;
            *square += cell.share * length * length;
        }
    }
    for (within, [inner, outer]) in measures.iter_mut().zip(rims) {
        *within = within.map(|sum| sum / (outer - inner));
    }
    measures[RADII + 1] = std::array::from_fn(|start| {
        (measures[RADII + 1][start] - measures[RADII][start].powi(2)).max(0.0).sqrt()
    });
    measures
}
