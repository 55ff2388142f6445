//! Batches and draws a stream of triangles that are already in screen space.

use akin3d_mesh::glam::Vec3;
use akin3d_mesh::lanes::LANES;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;

use crate::raster::{Canvas, Triangles};

/// A triangle's corners and shade, as in [`Triangles`].
type Shaded = ([Vec3; 3], f32);

impl Canvas {
    /// [`Canvas::draw`] for any number of triangles.
    pub fn draw_each(&mut self, mut triangles: impl Iterator<Item = Shaded>, pixel_depth: f32) {
        dispatch!(Level::new(), simd => draw(simd, self, &mut triangles, pixel_depth));
    }
}

#[simd]
fn draw<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    rest: &mut dyn Iterator<Item = Shaded>,
    pixel_depth: f32,
) {
    let zero = f32x8::splat(simd, 0.0);
    loop {
        let mut batch = Triangles { corners: [[zero; 3]; 3], shade: zero, count: 0 };
        for (lane, (corners, shade)) in (0..LANES).zip(&mut *rest) {
            batch.count += 1;
            batch.shade[lane] = shade;
            for (lanes, corner) in batch.corners.iter_mut().zip(corners) {
                [lanes[0][lane], lanes[1][lane], lanes[2][lane]] = corner.to_array();
            }
        }
        if batch.count == 0 {
            return canvas.flush(simd);
        }
        canvas.draw(simd, &batch, pixel_depth);
    }
}
