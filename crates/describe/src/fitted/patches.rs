//! `patches`: local edge features of the views, wherever they occur. Each patch is rotated to a
//! canonical orientation, and all are pooled by VLAD (Jégou, Douze, Schmid and Pérez, 2010).

use std::sync::LazyLock;

use akin3d_vector::{Calibration, Metric, Space};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use fearless_simd_macros::simd;

use crate::Context;
use crate::edge_images::EdgeImage;
use crate::edges::{CELLS, Directions};
use crate::pooling::{Window, pool, square_symmetries};
use crate::projection::{Projection, normalise};

pub const SPACE: Space = Space { metric: Metric::Compact, size: 512 };
pub const CALIBRATION: Calibration = Calibration { weight: 0.45, typical: 5.6, noise: 0.03 };
/// Cells along a view. The outermost lie beyond its border, so that outlines get whole patches.
const GRID: usize = 9;
/// The step between cells, in cells of an edge map.
const STEP: f32 = 3.5;
/// Cells along a patch.
const PATCH: usize = 3;
/// How many numbers a patch has.
pub const FEATURES: usize = PATCH * PATCH * 8;
/// Patches with less than this share of the mean patch's edges are blank.
const BLANK: f32 = 0.15;
/// A patch is rotated and mirrored so that its direction histogram matches this one best.
const CANONICAL_POSE: Directions = [1.0, 0.3, 0.1, 0.0, 0.0, 0.0, 0.0, 0.0];
/// A long unit vector has small components. This gain makes better use of 8-bit quantisation.
const GAIN: f32 = 4.0;

static PATCH_PCA: LazyLock<Projection> = super::weights!("patch");
static WORDS: LazyLock<Projection> = super::weights!("words");
static COMPRESS: LazyLock<Projection> = super::weights!("patches");

pub fn compute(context: &Context, _size: usize) -> Vec<f32> {
    static CODEBOOK: LazyLock<Codebook> = LazyLock::new(|| Codebook::new(&WORDS));
    COMPRESS
        .directions(&CODEBOOK.residuals(&PATCH_PCA.directions(&features(context))))
        .iter()
        .map(|number| GAIN * number)
        .collect()
}

/// A unit vector of [`FEATURES`] numbers for each patch that is not blank.
pub fn features(context: &Context) -> Vec<f32> {
    dispatch!(Level::new(), simd => cut_patches(simd, context.edge_images().views()))
}

#[simd]
fn cut_patches<S: Simd>(simd: S, edge_images: &[EdgeImage]) -> Vec<f32> {
    static SYMMETRIES: LazyLock<[[u8; FEATURES]; 8]> = LazyLock::new(|| {
        square_symmetries(PATCH).map(|sources| std::array::from_fn(|place| sources[place] as u8))
    });
    let places = std::array::from_fn(|cell| (cell as f32 - (CELLS - 1) as f32 / 2.0) / STEP);
    let windows: [_; GRID] = std::array::from_fn(|cell| {
        Window::new(&places, cell as f32 - (GRID - 1) as f32 / 2.0, 0.5)
    });
    let mut grids = Vec::with_capacity(edge_images.len() * GRID * GRID);
    for edge_image in edge_images {
        pool(simd, &edge_image.depth, &windows, &windows, &mut grids);
    }
    let min = BLANK
        * (PATCH * PATCH) as f32
        * crate::dot::dot(grids.as_flattened(), grids.as_flattened())
        / grids.len() as f32;

    let (symmetries, mut features) = (&*SYMMETRIES, Vec::with_capacity(grids.len() * FEATURES / 2));
    // What each direction adds to the score of each symmetry, one a lane.
    let score_weights: [Directions; 8] = std::array::from_fn(|direction| {
        let lands_on = |sources: &[u8; FEATURES]| {
            sources.iter().position(|&source| usize::from(source) % 8 == direction)
        };
        symmetries
            .each_ref()
            .map(|sources| lands_on(sources).map_or(0.0, |turned| CANONICAL_POSE[turned]))
    });
    for grid in grids.as_chunks::<GRID>().0.chunks_exact(GRID) {
        for (rows, left) in
            grid.windows(PATCH).flat_map(|rows| (0..=GRID - PATCH).map(move |left| (rows, left)))
        {
            let mut patch = [[0.0; 8]; 32];
            let (mut sums, mut squares) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
            for (place, stored) in patch[..PATCH * PATCH].iter_mut().enumerate() {
                *stored = rows[place / PATCH][left + place % PATCH];
                let cell = f32x8::load_array_ref(simd, stored);
                (sums, squares) = (sums + cell, cell.mul_add(cell, squares));
            }
            let energy = squares.reduce_sum();
            if energy > min {
                let mut scores = f32x8::splat(simd, 0.0);
                for (weights, &sum) in score_weights.iter().zip(sums.as_slice()) {
                    scores = f32x8::load_array_ref(simd, weights).mul_add(sum, scores);
                }
                let best =
                    scores.simd_ge(scores.reduce_max()).to_bitmask().trailing_zeros() as usize % 8;
                let scale = energy.sqrt().recip();
                features.extend(
                    symmetries[best]
                        .iter()
                        .map(|&source| patch.as_flattened()[usize::from(source)] * scale),
                );
            }
        }
    }
    features
}

/// The visual words. Their projection gives `patch · word − |word|² / 2`, which is greatest for the
/// nearest word.
pub struct Codebook<'a> {
    scores: &'a Projection,
    words: Vec<Vec<f32>>,
}

impl<'a> Codebook<'a> {
    pub fn new(scores: &'a Projection) -> Self {
        Self { scores, words: scores.columns() }
    }

    /// The nearest word of each patch.
    pub fn nearest(&self, patches: &[f32]) -> Vec<usize> {
        let mut nearest = Vec::new();
        // In pieces, so that the scores stay in the fastest cache.
        for patches in patches.chunks(32 * self.words[0].len()) {
            let scores = self.scores.apply(patches);
            dispatch!(Level::new(), simd => for scores in scores.chunks_exact(self.words.len()) {
                nearest.push(argmax(simd, scores));
            });
        }
        nearest
    }

    /// For each word, the direction in which the patches nearest to it differ from it.
    pub fn residuals(&self, patches: &[f32]) -> Vec<f32> {
        let length = self.words[0].len();
        let (mut sums, mut residual) = (vec![0.0; self.words.len() * length], vec![0.0; length]);
        for (patch, word) in patches.chunks_exact(length).zip(self.nearest(patches)) {
            for ((residual, patch), word) in residual.iter_mut().zip(patch).zip(&self.words[word]) {
                *residual = patch - word;
            }
            normalise(&mut residual);
            sums[word * length..]
                .iter_mut()
                .zip(&residual)
                .for_each(|(sum, residual)| *sum += residual);
        }
        sums.chunks_exact_mut(length).for_each(normalise);
        normalise(&mut sums);
        sums
    }
}

#[inline(always)]
fn argmax<S: Simd>(simd: S, scores: &[f32]) -> usize {
    // The index replaces the low bits of a score made positive, so one maximum finds both.
    let mut places = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    let mut best = places;
    for scores in scores.as_chunks().0 {
        best = best.max((f32x8::load_array_ref(simd, scores) + 2.0).to_bits() & !0xFF | places);
        places += 8;
    }
    (best.reduce_max() & 0xFF) as usize
}
