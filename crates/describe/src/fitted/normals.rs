//! `normals`: which way the surface faces in each region of the model, hidden surfaces included.

use std::f32::consts::{FRAC_1_SQRT_2, PI};
use std::sync::LazyLock;

use akin3d_mesh::glam::{Mat3, Vec3A};
use akin3d_mesh::lanes::{LANES, Lanes, Vec3x8, Vectors};
use akin3d_vector::cube_field::{self, FREQUENCIES, Lines};
use akin3d_vector::{Calibration, Metric, Space};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8};
use fearless_simd_macros::simd;

use crate::Context;
use crate::edge_images::stretched_frame;
use crate::pooling::adapted_places;
use crate::projection::{Projection, normalise};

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
    let counted = dispatch!(Level::new(), simd => counted(simd, context));
    let mut field: Vec<Shares> =
        counted.iter().map(|shares| shares.map(|share| share.map(f32::sqrt))).collect();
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
#[simd]
fn counted<S: Simd>(simd: S, context: &Context) -> Vec<Shares> {
    let (samples, rotation) = (context.few_samples(), context.upright().transpose());
    let bounds = context.facets().bounds(rotation);
    let bins_per_unit = BINS as f32 / stretched_frame(bounds.size(), STRETCH);
    let to_bins = Mat3::from_diagonal(bins_per_unit) * rotation;
    let middle = Vec3x8::splat(simd, (BINS - 1) as f32 / 2.0 - bounds.centre() * bins_per_unit);

    // A quarter of the points is enough to adapt the grid.
    let mut contents = [[0.0; BINS]; 3];
    for points in samples.points.as_chunks::<{ 4 * LANES }>().0 {
        let places =
            Lanes::from_fn(|lane| points[4 * lane]).load(simd).mapped(simd, &to_bins) + middle;
        for (place, contents) in places.0.into_iter().zip(&mut contents) {
            let (before, share) = between_nodes(place, BINS);
            for (before, share) in before.to_array().into_iter().zip(share.to_array()) {
                contents[before as usize] += 1.0 - share;
                contents[before as usize + 1] += share;
            }
        }
    }
    let adapted = contents.map(|contents| adapted_places(contents, ADAPTATION));

    // For each cube between the cells' centres and each direction, what its eight corners get.
    let mut cubes = vec![[f32x8::splat(simd, 0.0); 9]; (GRID - 1).pow(3)];
    let is_far = [4, 2, 1].map(|bit| std::array::from_fn(|corner| f32::from(corner & bit != 0)));
    let is_far = Vectors::<[f32; LANES]>(is_far).load(simd);
    let batches =
        samples.points.as_chunks::<LANES>().0.iter().zip(samples.triangles.as_chunks::<LANES>().0);
    for (points, triangles) in batches {
        let mut places = Lanes::of(points).load(simd).mapped(simd, &to_bins) + middle;
        let mut cube = i32x8::splat(simd, 0);
        for (place, adapted) in places.0.iter_mut().zip(&adapted) {
            let (before, share) = between_nodes(*place, BINS);
            let low = f32x8::from_fn(simd, |lane| adapted[before[lane] as usize % BINS]);
            let high = f32x8::from_fn(simd, |lane| adapted[(before[lane] as usize + 1) % BINS]);
            let (before, share) =
                between_nodes((low + (high - low) * share) * GRID as f32 - 0.5, GRID);
            (cube, *place) = (cube * (GRID as i32 - 1) + before, share);
        }
        let normals = Lanes::from_fn(|lane| context.posed.normals[triangles[lane] as usize]);
        let (shares, places) = (shares(normals.load(simd).mapped(simd, &rotation)), places.store());
        for (lane, cube) in cube.to_array().into_iter().enumerate() {
            let Vectors([x, y, z]) = is_far + Vec3x8::splat(simd, places.get(lane) - 1.0);
            let weights = (x * y * z).abs();
            for (sum, share) in cubes[cube as usize].iter_mut().zip(&shares) {
                *sum = weights.mul_add(share[lane], *sum);
            }
        }
    }

    let mut cells = vec![[Vec3A::ZERO; 3]; GRID.pow(3)];
    for (cube, sums) in cubes.iter().enumerate() {
        let [x, y, z] = [2, 1, 0].map(|axis| cube / (GRID - 1).pow(axis) % (GRID - 1));
        for corner in 0..LANES {
            let cell = ((x + corner / 4) * GRID + y + corner / 2 % 2) * GRID + z + corner % 2;
            for (kind, [x, y, z]) in cells[cell].iter_mut().zip(sums.as_chunks().0) {
                *kind += Vec3A::new(x[corner], y[corner], z[corner]);
            }
        }
    }
    cells
}

/// The one of `count` nodes before each place, and the weight of the next in an interpolation.
#[inline(always)]
fn between_nodes<S: Simd>(places: f32x8<S>, count: usize) -> (i32x8<S>, f32x8<S>) {
    let places = places.max(0.0).min(count as f32 - 1.001);
    let before: i32x8<S> = places.to_int();
    (before, places - before.to_float::<f32x8<S>>())
}

/// Soft-assigns normals to nine directions by the eighth power of their cosine with each.
#[inline(always)]
fn shares<S: Simd>(Vectors([x, y, z]): Vec3x8<S>) -> [[f32; LANES]; 9] {
    let (u, v, w) = (x * FRAC_1_SQRT_2, y * FRAC_1_SQRT_2, z * FRAC_1_SQRT_2);
    let (mut powers, mut total) = ([x, y, z, v + w, w + u, u + v, v - w, w - u, u - v], x * 0.0);
    for power in &mut powers {
        for _ in 0..3 {
            *power *= *power;
        }
        total += *power;
    }
    let (mut shares, scale) = ([[0.0; LANES]; 9], total.recip());
    for (share, power) in shares.iter_mut().zip(powers) {
        *share = (power * scale).to_array();
    }
    shares
}
