//! Evenly spaced points with normals, from a scan's raw and noisy ones.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DMat3, DVec3, IVec3, Vec3, Vec3A};
use rayon::prelude::*;

use crate::samples::Sample;

/// Of a larger cloud, this many points are used.
pub const MAX_POINTS: usize = 40_000;
/// The least and the greatest radius that a plane is fitted in, against the cloud's size.
const RADII: (f32, f32) = (1.0 / 80.0, 1.0 / 8.0);
/// A plane is fitted to about this many points, at least.
const MIN_NEIGHBOURS: usize = 12;
/// How many times the noise a plane's radius is, at least.
const MIN_RADIUS_IN_NOISE: f32 = 4.5;
/// How many points are looked at to choose the radius.
const PROBES: usize = 200;

/// A surface that is known only by points on it.
pub struct Cloud {
    /// What to add to a point to get its place.
    pub origin: DVec3,
    /// In an order of which every prefix is even. The normals may point either way.
    pub samples: Vec<Sample>,
    /// About how far a sample is from the next.
    pub spacing: f32,
    /// The standard deviation of the raw points from the surface.
    pub noise: f32,
}

/// A plane through the neighbours of a point.
struct Patch {
    sample: Sample,
    neighbours: usize,
    /// The root mean square distance of the neighbours from the plane.
    residual: f32,
}

impl Cloud {
    /// `None` if the points are too few or too scattered to show a surface.
    pub fn new(points: &[DVec3]) -> Option<Self> {
        let points: Vec<DVec3> = scattered(points.len(), MAX_POINTS).map(|at| points[at]).collect();
        if points.len() < 2 * MIN_NEIGHBOURS {
            return None;
        }
        let origin =
            DVec3::from([0, 1, 2].map(|axis| quantile(points.iter().map(|it| it[axis]), 0.5)));
        let points: Vec<Vec3A> = points.iter().map(|point| (point - origin).as_vec3a()).collect();
        let size = 2.2 * quantile(points.iter().map(|point| point.length().into()), 0.9) as f32;
        if !size.is_normal() {
            return None;
        }
        let mut radius = RADII.0 * size;
        let (grid, noise, neighbours) = loop {
            let grid = Grid::new(&points, radius);
            let probes = Vec::from_iter(points.iter().take(PROBES).map(|&point| grid.patch(point)));
            let neighbours = quantile(probes.iter().map(|it| it.neighbours as f64), 0.5) as usize;
            // Patches on edges and curves are not flat, so the flatter ones tell the noise.
            let noise = 1.1 * quantile(probes.iter().map(|it| it.residual.into()), 0.35) as f32;
            let is_enough = neighbours >= MIN_NEIGHBOURS && radius >= MIN_RADIUS_IN_NOISE * noise;
            if is_enough || radius >= RADII.1 * size {
                break (grid, noise, neighbours);
            }
            radius *= 1.3;
        };
        // A point with few neighbours is a stray reading.
        let least = (neighbours / 6).max(4);
        let spacing = radius.min(size / 50.0);
        let centres = Grid::new(&points, spacing).one_in_each_cell();
        let patches = centres.par_iter().map(|&centre| grid.patch(centre));
        let samples: Vec<Sample> =
            patches.filter(|it| it.neighbours >= least).map(|it| it.sample).collect();
        let samples: Vec<Sample> =
            scattered(samples.len(), samples.len()).map(|at| samples[at]).collect();
        let spacing = if spacing < radius { spacing.max(radius / 2.0) } else { spacing };
        (samples.len() >= MIN_NEIGHBOURS).then_some(Self { origin, samples, spacing, noise })
    }

    /// A small square at each sample, so that the cloud can be drawn and described as a mesh is.
    pub fn splats(&self) -> Mesh {
        let mut mesh = Mesh { origin: self.origin, ..Mesh::default() };
        for Sample { point, normal, .. } in &self.samples {
            let (u, v) = normal.any_orthonormal_pair();
            let first = mesh.vertices.len() as u32;
            mesh.vertices
                .extend([u, v, -u, -v].map(|way| Vec3::from(point + 0.8 * self.spacing * way)));
            mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|it| it.map(|corner| first + corner)));
        }
        mesh
    }
}

/// At most `count` different numbers below `total`, of which every prefix is spread over them all.
fn scattered(total: usize, count: usize) -> impl Iterator<Item = usize> {
    let span = total.next_power_of_two();
    let step = (span as f64 * 0.618_033_988_7) as usize | 1;
    (0..span)
        .map(move |at| at.wrapping_mul(step) & (span - 1))
        .filter(move |&at| at < total)
        .take(count)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let rank = (share * values.len() as f64) as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// Points sorted by the cubic cell that each is in.
struct Grid {
    side: f32,
    cells: Vec<u64>,
    points: Vec<Vec3A>,
}

impl Grid {
    fn new(points: &[Vec3A], side: f32) -> Self {
        let cells = points.iter().map(|&point| Self::key(Self::cell(point, side)));
        let mut order: Vec<(u64, usize)> = cells.zip(0..).collect();
        order.sort_unstable();
        let (cells, points) = order.into_iter().map(|(cell, at)| (cell, points[at])).unzip();
        Self { side, cells, points }
    }

    fn cell(point: Vec3A, side: f32) -> IVec3 {
        (point / side).floor().clamp(Vec3A::splat(-1e6), Vec3A::splat(1e6)).as_ivec3()
    }

    fn key(cell: IVec3) -> u64 {
        cell.to_array().into_iter().fold(0, |key, at| key << 21 | (at + (1 << 20)) as u64)
    }

    fn one_in_each_cell(&self) -> Vec<Vec3A> {
        let is_first = |&at: &usize| at == 0 || self.cells[at - 1] != self.cells[at];
        (0..self.cells.len()).filter(is_first).map(|at| self.points[at]).collect()
    }

    /// The plane through the points within a cell's side of `centre`, which is moved onto it.
    fn patch(&self, centre: Vec3A) -> Patch {
        let home = Self::cell(centre, self.side);
        let (mut count, mut sum, mut squares) = (0, Vec3A::ZERO, [Vec3A::ZERO; 3]);
        for column in (0..9).map(|at| home + IVec3::new(at / 3 - 1, at % 3 - 1, -1)) {
            let first = Self::key(column);
            let start = self.cells.partition_point(|&cell| cell < first);
            for at in (start..self.cells.len()).take_while(|&at| self.cells[at] <= first + 2) {
                let offset = (self.points[at] - centre) / self.side;
                if offset.length_squared() <= 1.0 {
                    (count, sum) = (count + 1, sum + offset);
                    (0..3).for_each(|axis| squares[axis] += offset * offset[axis]);
                }
            }
        }
        let mean = sum / count as f32;
        let [x, y, z] =
            [0, 1, 2].map(|axis| (squares[axis] / count as f32 - mean * mean[axis]).as_dvec3());
        let (variances, axes) = akin3d_mesh::principal_axes(DMat3::from_cols(x, y, z));
        let normal = axes.z_axis.as_vec3a();
        // On an edge the plane cuts the corner, and the raw point is closer to the truth.
        let shift = if variances.z < 0.05 { mean.dot(normal) * self.side } else { 0.0 };
        Patch {
            sample: Sample { point: centre + shift * normal, normal, triangle: 0 },
            neighbours: count,
            residual: variances.z.max(0.0).sqrt() as f32 * self.side,
        }
    }
}
