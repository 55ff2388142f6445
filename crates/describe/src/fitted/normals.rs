//! `normals`: which way the surface faces in each region of the model, hidden surfaces included.

use std::f32::consts::{FRAC_1_SQRT_2, PI};
use std::sync::LazyLock;

use akin3d_mesh::glam::{Affine3A, Mat3, Mat3A, Vec3, Vec3A, Vec3Swizzles};
use akin3d_vector::cube_field::{self, FREQUENCIES, Lines};
use akin3d_vector::{Calibration, Metric, Space};

use crate::edge_images::stretched_frame;
use crate::pooling::adapted_places;
use crate::projection::{Projection, normalise};
use crate::{Context, cells};

pub const SPACE: Space = Space { metric: Metric::CubeField, size: cube_field::NUMBERS };
pub const CALIBRATION: Calibration = Calibration { weight: 0.33, typical: 2.6, noise: 0.05 };
const GRID: usize = 5;
/// The grid's box is interpolated between a cube (0) and the model's bounding box (1).
const STRETCH: f32 = 0.6;
const ADAPTATION: f32 = 0.3;
/// The bins along each axis in which the surface is counted, to adapt the grid to it.
const BINS: usize = 32;
/// A long unit vector has small components. This gain makes better use of 8-bit quantisation.
const GAIN: f32 = 2.0;

/// A histogram of nine normal directions: each axis, and the two diagonals perpendicular to it.
type Shares = [Vec3A; 3];

static PROJECTION: LazyLock<Projection> = super::weights!("normals");

pub fn compute(context: &Context, _size: usize) -> Vec<f32> {
    PROJECTION.directions(&features(context)).iter().map(|number| GAIN * number).collect()
}

/// A unit vector with a number for each of the cube field's terms.
pub fn features(context: &Context) -> Vec<f32> {
    let mut field: Vec<Shares> =
        counted(context).iter().map(|shares| shares.map(|share| share.map(f32::sqrt))).collect();
    let waves: [[f32; GRID]; FREQUENCIES] = std::array::from_fn(|frequency| {
        let length = if frequency == 0 { FRAC_1_SQRT_2 } else { 1.0 };
        std::array::from_fn(|cell| {
            length * (PI * frequency as f32 * (cell as f32 + 0.5) / GRID as f32).cos()
        })
    });
    // Each pass transforms the last axis and makes it the first.
    for _ in 0..3 {
        let coefficient = |wave: &[f32; GRID], run: &[Shares]| {
            [0, 1, 2].map(|kind| {
                run.iter().zip(wave).map(|(shares, weight)| shares[kind] * weight).sum()
            })
        };
        field = waves
            .iter()
            .flat_map(|wave| field.chunks_exact(GRID).map(move |run| coefficient(wave, run)))
            .collect();
    }
    let number = |term: cube_field::Term| {
        let [x, y, z] = term.frequencies;
        let [along, rising, falling] =
            field[(x * FREQUENCIES + y) * FREQUENCIES + z].map(|kind| kind[term.axis]);
        match term.lines {
            Lines::Along => along,
            Lines::Across => (rising + falling) * FRAC_1_SQRT_2,
            Lines::Twist => (rising - falling) * FRAC_1_SQRT_2,
        }
    };
    let mut features: Vec<f32> =
        cube_field::terms().iter().map(|term| term.map_or(0.0, number)).collect();
    normalise(&mut features);
    features
}

/// The histogram of normal directions in each cell, weighted by area.
fn counted(context: &Context) -> Vec<Shares> {
    let (samples, rotation) = (context.few_samples(), context.upright().transpose());
    let bounds = context.facets().bounds(rotation);
    let bins_per_unit = BINS as f32 / stretched_frame(bounds.size(), STRETCH);
    let middle = (BINS - 1) as f32 / 2.0;
    let to_bins = Affine3A::from_mat3_translation(
        Mat3::from_diagonal(bins_per_unit) * rotation,
        middle - bounds.centre() * bins_per_unit,
    );
    let binned = |point: &Vec3| Trilinear::new(to_bins.transform_point3a(point.to_vec3a()), BINS);

    // A quarter of the points is enough to adapt the grid.
    let mut contents = [[0.0; BINS]; 3];
    for Trilinear { before, share } in samples.points.iter().step_by(4).map(binned) {
        for (axis, contents) in contents.iter_mut().enumerate() {
            contents[before[axis]] += 1.0 - share[axis];
            contents[before[axis] + 1] += share[axis];
        }
    }
    let [xs, ys, zs] = contents.map(|contents| adapted_places(contents, ADAPTATION));

    let (mut cells, rotation) = (vec![[Vec3A::ZERO; 3]; GRID.pow(3)], Mat3A::from(rotation));
    for (points, normal) in
        samples.by_triangle().zip(&context.posed.normals).filter(|(points, _)| !points.is_empty())
    {
        let [along, rising, falling] = shares(rotation * normal.to_vec3a());
        for Trilinear { before: [x, y, z], share } in points.iter().map(binned) {
            let (low, high) =
                (Vec3A::new(xs[x], ys[y], zs[z]), Vec3A::new(xs[x + 1], ys[y + 1], zs[z + 1]));
            let Trilinear { before: [x, y, z], share } =
                Trilinear::new((low + (high - low) * share) * GRID as f32 - 0.5, GRID);
            let corner = &mut cells[(x * GRID + y) * GRID + z..][..GRID * GRID + GRID + 2];
            for (x, u) in [(0, 1.0 - share.x), (GRID * GRID, share.x)] {
                for (y, v) in [(0, 1.0 - share.y), (GRID, share.y)] {
                    for (z, w) in [(0, 1.0 - share.z), (1, share.z)] {
                        let (cell, weight) = (&mut corner[x + y + z], u * v * w);
                        *cell = [
                            cell[0] + along * weight,
                            cell[1] + rising * weight,
                            cell[2] + falling * weight,
                        ];
                    }
                }
            }
        }
    }
    cells
}

/// A position between grid nodes, for trilinear interpolation.
struct Trilinear {
    before: [usize; 3],
    /// The weight of the next node, along each axis.
    share: Vec3A,
}

impl Trilinear {
    #[inline(always)]
    fn new(place: Vec3A, steps: usize) -> Self {
        let place = place.max(Vec3A::ZERO).min(Vec3A::splat(steps as f32 - 1.001));
        let ([x, y, z], share) = cells::split(place);
        Self { before: [x as usize, y as usize, z as usize], share }
    }
}

/// Soft-assigns a normal to nine directions by the eighth power of its cosine with each.
fn shares(normal: Vec3A) -> Shares {
    let (next, last) = (normal.yzx() * FRAC_1_SQRT_2, normal.zxy() * FRAC_1_SQRT_2);
    let eighth_power = |cosines: Vec3A| (0..3).fold(cosines, |power, _| power * power);
    let (along, rising, falling) =
        (eighth_power(normal), eighth_power(next + last), eighth_power(next - last));
    let scale = (along + rising + falling).element_sum().recip();
    [along * scale, rising * scale, falling * scale]
}
