//! Points spread evenly over a surface.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{IVec3, Vec3, Vec3A};

/// Points that each stand for an equal share of the area, in the order of their triangles.
pub struct Samples {
    pub points: Vec<Vec3>,
    /// Their mean distance from zero.
    pub mean_radius: f32,
    /// Where each triangle's points start, and where the last one's end.
    starts: Vec<u32>,
}

impl Samples {
    pub fn new(mesh: &Mesh, count: usize) -> Self {
        // Degenerate triangles get a tiny area, so that a mesh reduced to wires still has samples.
        let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).length()) + 1e-12;
        let per_area = count as f64 / mesh.corners().map(area).sum::<f64>();
        let mut points = Vec::with_capacity(count);
        let mut starts = vec![0];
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
            starts.push(points.len() as u32);
        }
        let mean_radius =
            points.iter().map(|point| point.length()).sum::<f32>() / points.len() as f32;
        Self { points, mean_radius, starts }
    }

    /// The points of each triangle in turn.
    pub fn by_triangle(&self) -> impl Iterator<Item = &[Vec3]> {
        self.starts.windows(2).map(|ends| &self.points[ends[0] as usize..ends[1] as usize])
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
