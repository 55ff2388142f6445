//! The shape spectrum: the histogram of the shape index over the surface (Zaharia and Prêteux, 2001).
//!
//! Curvature comes from quadrics fitted to patches of surface points, not from a mesh's edges, so it
//! does not depend on the triangulation and needs no connected or consistently wound mesh.

use std::f32::consts::PI;

use akin3d_mesh::glam::{DVec3, IVec3, Mat3A, Vec3, Vec3A, ivec3, vec3a};
use akin3d_mesh::{Bounds, principal_axes};

use super::{histogram, smoothed};
use crate::Context;

/// Every ninth sample is used, and every third of those is the centre of a patch. A step near a
/// Fibonacci or Lucas number would alias with the sample lattice.
const POINT_STEP: usize = 9;
const CENTRE_STEP: usize = 3;
/// A patch's share of the surface area. The next constant caps its radius.
const PATCH_AREA: f32 = 0.03;
const MAX_RADIUS: f32 = 0.3;
/// A patch whose points lie this many radii to one side of its centre is at a border.
const LOPSIDED: f32 = 0.3;
/// A patch whose curvedness is below this, per radius, is flat.
const FLAT: f32 = 0.1;

enum Patch {
    Flat,
    Border,
    /// The shape index: 0 in a cup, ¼ in a rut, ½ on a saddle, ¾ on a ridge and 1 on a cap.
    Curved(f32),
}

/// The shares of flat patches and of border patches, then the histogram of the others.
pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let points: Vec<Vec3> = context.samples().points.iter().copied().step_by(POINT_STEP).collect();
    let area = context.posed.mesh.area() as f32;
    let radius = (PATCH_AREA * area / PI).sqrt().clamp(1e-3, MAX_RADIUS);
    let centres = points.iter().step_by(CENTRE_STEP);
    let weight = (centres.len() as f32).recip();
    let grid = Grid::new(&points, radius);
    let (mut flat, mut border, mut indices) = (0.0, 0.0, Vec::new());
    let mut offsets = Vec::new();
    for &centre in centres {
        match classify(centre.into(), grid.offsets_near(centre, &mut offsets)) {
            Patch::Flat => flat += weight,
            Patch::Border => border += weight,
            Patch::Curved(index) => indices.push(index),
        }
    }
    let curved = indices.len() as f32 * weight;
    let spectrum = smoothed(&histogram(indices.into_iter(), size - 2), 0.04);
    [flat, border].into_iter().chain(spectrum.iter().map(|share| share * curved)).collect()
}

fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}

/// `offsets` are those of the points within one radius of `centre`, in radii.
fn classify(centre: Vec3A, offsets: &[Vec3A]) -> Patch {
    let count = offsets.len() as f32;
    let mean = offsets.iter().sum::<Vec3A>() / count;
    let spread: Mat3A = offsets.iter().map(|&offset| outer(offset - mean, offset - mean)).sum();
    let (squares, axes) = principal_axes(spread.as_dmat3());
    let to_patch = Mat3A::from(axes.as_mat3()).transpose();
    if offsets.len() < 8 || (to_patch * mean).truncate().length() > LOPSIDED {
        return Patch::Border;
    }

    // Least squares for z = ax² + bxy + cy² + a plane. In the patch's principal frame 1, x, y and z
    // are uncorrelated, so the plane drops out once its share is taken from the quadratic terms.
    let (mut sum, mut with_place, mut with_itself) = (Vec3A::ZERO, Mat3A::ZERO, Mat3A::ZERO);
    for &offset in offsets {
        let place = to_patch * (offset - mean);
        let terms = vec3a(place.x * place.x, place.x * place.y, place.y * place.y);
        sum += terms;
        with_place += outer(terms, place);
        with_itself += outer(terms, terms);
    }
    let DVec3 { x, y, .. } = squares + 1e-9;
    let normal_matrix = with_itself
        - outer(sum, sum / count)
        - outer(with_place.x_axis, with_place.x_axis / x as f32)
        - outer(with_place.y_axis, with_place.y_axis / y as f32);
    let [a, b, c] =
        ((normal_matrix + Mat3A::IDENTITY * 1e-4).inverse() * with_place.z_axis).to_array();

    // Outside is the side away from the centroid.
    let mean_curvature = -(a + c) * (to_patch * centre).z.signum();
    let half_difference = (a - c).hypot(b);
    if mean_curvature.hypot(half_difference) > FLAT {
        Patch::Curved(0.5 + mean_curvature.atan2(half_difference) / PI)
    } else {
        Patch::Flat
    }
}

/// Points sorted into cells at least one radius wide.
struct Grid {
    radius: f32,
    low: Vec3,
    cells_per_unit: Vec3,
    points: Vec<Vec3A>,
    /// Where each cell's points start.
    starts: Vec<u32>,
}

impl Grid {
    /// Cells along each axis; the outermost stay empty, so that every point's cell has neighbours.
    const CELLS: i32 = 24;
    const STRIDES: IVec3 = ivec3(1, Self::CELLS, Self::CELLS * Self::CELLS);

    fn new(points: &[Vec3], radius: f32) -> Self {
        let bounds = Bounds::around(points);
        let cells_per_unit =
            (bounds.size() / (Self::CELLS - 3) as f32).max(Vec3::splat(radius)).recip();
        let mut grid = Self {
            radius,
            low: bounds.low,
            cells_per_unit,
            points: vec![Vec3A::ZERO; points.len()],
            starts: vec![0; Self::CELLS.pow(3) as usize + 1],
        };
        let cells: Vec<usize> = points.iter().map(|&point| grid.cell(point) as usize).collect();
        cells.iter().for_each(|&cell| grid.starts[cell] += 1);
        for cell in 1..grid.starts.len() {
            grid.starts[cell] += grid.starts[cell - 1];
        }
        for (&cell, &point) in cells.iter().zip(points) {
            grid.starts[cell] -= 1;
            grid.points[grid.starts[cell] as usize] = point.into();
        }
        grid
    }

    fn cell(&self, point: Vec3) -> i32 {
        (((point - self.low) * self.cells_per_unit).as_ivec3() + 1).dot(Self::STRIDES)
    }

    /// The offsets from `centre`, in radii, of the points within one radius of it.
    fn offsets_near<'a>(&self, centre: Vec3, buffer: &'a mut Vec<Vec3A>) -> &'a [Vec3A] {
        buffer.resize(self.points.len() + 1, Vec3A::ZERO);
        let (cell, per_unit, mut count) = (self.cell(centre), self.radius.recip(), 0);
        for row in 0..9 {
            let first = (cell + ivec3(-1, row % 3 - 1, row / 3 - 1).dot(Self::STRIDES)) as usize;
            for point in &self.points[self.starts[first] as usize..self.starts[first + 3] as usize]
            {
                // Branchless: the offset is always written, and kept only if it is within the radius.
                let offset = (point - centre.to_vec3a()) * per_unit;
                buffer[count] = offset;
                count += usize::from(offset.length_squared() < 1.0);
            }
        }
        &buffer[..count]
    }
}
