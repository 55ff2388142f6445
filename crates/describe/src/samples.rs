//! Points spread evenly over a surface.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{IVec3, Vec3};
use akin3d_mesh::lanes::{Batch, LANES};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use fearless_simd_macros::simd;

/// Points that each stand for an equal share of the area, in the order of their triangles.
pub struct Samples {
    pub points: Vec<Vec3>,
    /// The triangle of each point.
    pub triangles: Vec<u32>,
    /// Their mean distance from zero.
    pub mean_radius: f32,
}

#[simd]
fn spread<S: Simd>(simd: S, mesh: &Mesh, count: usize) -> Samples {
    let mut areas = mesh.areas();
    // Degenerate triangles get a tiny area, so that a mesh reduced to wires still has samples.
    areas.iter_mut().for_each(|area| *area += 1e-12);
    let per_area = count as f64 / areas.iter().map(|&area| f64::from(area)).sum::<f64>();

    // Each triangle marks its first point, and a later one takes the mark of one that has none.
    let (mut triangles, mut starts, mut end) =
        (vec![0; count + 1], Vec::with_capacity(areas.len()), 0.0);
    for (triangle, &area) in areas.iter().enumerate() {
        triangles[(end + 0.5) as u32 as usize] = triangle as u32;
        starts.push(end);
        end += f64::from(area) * per_area;
    }
    triangles.truncate(count);
    triangles.iter_mut().fold(0, |latest, own| {
        *own = latest.max(*own);
        *own
    });

    let (mut points, mut radii) = (Vec::with_capacity(count), f32x8::splat(simd, 0.0));
    for own in triangles.as_chunks::<LANES>().0 {
        let (mut corners, mut passed, mut area) = ([[0; 3]; LANES], [0.0; LANES], [0.0; LANES]);
        for (lane, &triangle) in own.iter().enumerate() {
            corners[lane] = mesh.triangles[triangle as usize];
            passed[lane] =
                ((points.len() + lane) as u32 as f64 + 0.5 - starts[triangle as usize]) as f32;
            area[lane] = areas[triangle as usize];
        }
        // A Fibonacci lattice: even steps of area from the first corner, golden steps across.
        let along =
            f32x8::simd_from(simd, passed) / (f32x8::simd_from(simd, area) * per_area as f32);
        let numbers = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + points.len() as u32;
        let steps: i32x8<S> = ((numbers * 0x9E37_79B9) >> 8).cast_signed();
        let across = steps.to_float::<f32x8<S>>() * (1.0 / (1 << 24) as f32);
        let [a, b, c] = Batch { vertices: &mesh.vertices, triangles: &corners }.corners(simd);
        let point = a + (b - a + (c - b) * across) * along.max(0.0).sqrt();
        radii += point.length_squared().sqrt();
        let point = point.store();
        points.extend((0..LANES).map(|lane| point.get(lane)));
    }
    Samples { points, triangles, mean_radius: radii.reduce_sum() / count as f32 }
}

impl Samples {
    /// `count` must be a multiple of 8.
    pub fn new(mesh: &Mesh, count: usize) -> Self {
        dispatch!(Level::new(), simd => spread(simd, mesh, count))
    }

    /// The points of each triangle that has any, with its number.
    pub fn by_triangle(&self) -> impl Iterator<Item = (&[Vec3], usize)> {
        let mut rest = &self.points[..];
        let runs = self.triangles.chunk_by(|a, b| a == b);
        runs.filter_map(move |run| Some((rest.split_off(..run.len())?, run[0] as usize)))
    }

    /// The share of the surface in each of the `cells`³ cells of a cube, z fastest. The outermost
    /// cells take what lies beyond it.
    pub fn shares_in_grid(&self, centre: Vec3, side: f32, cells: i32) -> Vec<f32> {
        let (cells_per_unit, share) = (cells as f32 / side, (self.points.len() as f32).recip());
        let mut shares = vec![0.0; cells.pow(3) as usize];
        for point in &self.points {
            let cell = ((point - centre) * cells_per_unit + cells as f32 / 2.0).as_ivec3();
            let cell = cell.clamp(IVec3::ZERO, IVec3::splat(cells - 1));
            shares[((cell.x * cells + cell.y) * cells + cell.z) as usize] += share;
        }
        shares
    }
}
