//! `views`: for each of 26 views, the directions of its edges on a 5 × 5 grid.

use std::sync::LazyLock;

use akin3d_vector::view_set::{NUMBERS, VIEWS};
use akin3d_vector::{Calibration, Metric, Space};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;

use crate::Context;
use crate::edge_images::EdgeImage;
use crate::edges::{CELLS, Directions, EdgeMap};
use crate::pooling::{Window, adapted_places, pool};
use crate::projection::{Projection, normalise};

pub const SPACE: Space = Space { metric: Metric::ViewSet, size: VIEWS * NUMBERS };
pub const CALIBRATION: Calibration = Calibration { weight: 1.0, typical: 1.2, noise: 0.03 };
pub const GRID: usize = 5;
/// Two images, each a grid of eight directions.
pub const FEATURES: usize = 2 * GRID * GRID * 8;
/// The standard deviation of a pooling window, in grid cells.
const BLUR: f32 = 0.45;
const ADAPTATION: f32 = 0.6;

static PROJECTION: LazyLock<Projection> = super::weights!("views");

pub fn compute(context: &Context, _size: usize) -> Vec<f32> {
    PROJECTION.directions(&features(context))
}

/// A unit vector of [`FEATURES`] numbers for each view.
pub fn features(context: &Context) -> Vec<f32> {
    let mut pooled = Vec::new();
    for edge_image in context.edge_images().views() {
        dispatch!(Level::new(), simd => pool_view(simd, edge_image, &mut pooled));
    }
    let mut features = pooled.into_flattened();
    features.chunks_exact_mut(FEATURES).for_each(normalise);
    features
}

#[simd]
fn pool_view<S: Simd>(simd: S, edge_image: &EdgeImage, pooled: &mut Vec<Directions>) {
    let [rows, columns] = marginals(simd, &edge_image.depth).map(|marginal| {
        let places = adapted_places(marginal, ADAPTATION).map(|place| place * GRID as f32);
        std::array::from_fn::<_, GRID, _>(|cell| Window::new(&places, cell as f32 + 0.5, BLUR))
    });
    pool(simd, &edge_image.depth, &rows, &columns, pooled);
    pool(simd, &edge_image.shade, &rows, &columns, pooled);
}

/// The strength of the edges in each row and in each column.
#[inline(always)]
fn marginals<S: Simd>(simd: S, map: &EdgeMap) -> [[f32; CELLS]; 2] {
    let mut sums = [[f32x8::splat(simd, 0.0); CELLS]; 2];
    for (y, cells) in map.iter().enumerate() {
        for (x, cell) in cells.iter().enumerate() {
            sums[0][y] += f32x8::load_array_ref(simd, cell);
            sums[1][x] += f32x8::load_array_ref(simd, cell);
        }
    }
    let mut totals = [[0.0; CELLS]; 2];
    for (total, sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *total = sum.reduce_sum();
    }
    totals
}
