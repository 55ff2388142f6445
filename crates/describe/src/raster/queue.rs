//! Triangle setup: the edge functions and the depth plane of triangles that wait to be filled.

use akin3d_mesh::lanes::LANES;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::{SHADE_BITS, TILE_HEIGHT, TILE_WIDTH, Triangles};

/// This many triangles wait to be filled, so that those of one size can be filled in a row. Loops
/// whose length changes with each triangle cost more in mispredicted branches than in work.
const QUEUED: usize = 64;
/// The depth bias is at most this share of the depth, which must stay above 0.
const MAX_DEPTH_BIAS: f32 = 0.02;

/// A linear function of the offset from the centre of a triangle's box: x and y slopes, constant.
pub type Plane<T> = [T; 3];

/// One number of each queued triangle.
type Each<T> = [T; QUEUED];

/// Triangles in the form that filling needs.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(32))]
pub struct Queue {
    pub centre: [Each<f32>; 2],
    /// How far from the centre the centre of a touched pixel can be.
    pub reach: [Each<f32>; 2],
    pub first_tile: [Each<i32>; 2],
    /// How many columns and rows of tiles the box covers.
    pub size: [Each<i32>; 2],
    /// At least 0 where a pixel's centre is inside, and at least -1 where the pixel is touched.
    pub edges: [Plane<Each<f32>>; 3],
    pub depth: Plane<Each<f32>>,
    pub depth_range: [Each<f32>; 2],
    /// The depth bias of a pixel that is barely touched, so that a face that covers it wins.
    pub depth_bias: Each<f32>,
    pub shade: Each<u32>,
    /// A bit for each place that holds a triangle.
    used: u64,
    batches: usize,
}

impl Queue {
    pub fn is_full(&self) -> bool {
        self.batches == QUEUED / LANES
    }

    pub fn clear(&mut self) {
        (self.used, self.batches) = (0, 0);
    }

    /// The bits of the triangles that cover one, two, three, and more tiles along an axis.
    #[inline(always)]
    pub fn by_size<S: Simd>(&self, simd: S, axis: usize) -> [u64; 4] {
        let mut bits = [0; 3];
        for (batch, sizes) in self.size[axis].as_chunks().0.iter().enumerate() {
            for (size, bits) in (1..).zip(&mut bits) {
                *bits |= i32x8::load_array_ref(simd, sizes).simd_eq(size).to_bitmask()
                    << (LANES * batch);
            }
        }
        let [one, two, three] = bits;
        [one, two, three, !(one | two | three)].map(|bits| bits & self.used)
    }

    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        triangles: &Triangles<S>,
        side: f32,
        pixel_depth: f32,
    ) {
        let first = self.batches % (QUEUED / LANES) * LANES;
        let places = || first..first + LANES;
        self.used |= ((1 << triangles.count.min(LANES)) - 1) << first;
        self.batches += 1;

        let [a, b, c] = &triangles.corners;
        let zero = f32x8::splat(simd, 0.0);
        let (mut low, mut high, mut sides) = ([zero; 3], [zero; 3], [[zero; 3]; 3]);
        for axis in 0..3 {
            low[axis] = a[axis].min(b[axis]).min(c[axis]);
            high[axis] = a[axis].max(b[axis]).max(c[axis]);
            [sides[0][axis], sides[1][axis], sides[2][axis]] =
                [b[axis] - a[axis], c[axis] - b[axis], a[axis] - c[axis]];
        }

        let mut centre = [zero; 2];
        for (axis, tile) in [TILE_WIDTH, TILE_HEIGHT].into_iter().enumerate() {
            centre[axis] = (low[axis] + high[axis]) * 0.5;
            centre[axis].store_slice(&mut self.centre[axis][places()]);
            (high[axis] - low[axis]).mul_add(0.5, 0.5).store_slice(&mut self.reach[axis][places()]);
            let per_pixel = 1.0 / tile as f32;
            let first_tile: i32x8<S> = (low[axis].max(0.0).min(side - 1.0) * per_pixel).to_int();
            let last_tile: i32x8<S> = (high[axis].max(0.0).min(side - 1.0) * per_pixel).to_int();
            first_tile.store_slice(&mut self.first_tile[axis][places()]);
            (last_tile - first_tile + 1).store_slice(&mut self.size[axis][places()]);
        }

        let [u, v, _] = &sides;
        let normal =
            [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let (mut spread, mut along) = (zero, [zero; 2]);
        for ((edge, side), from) in self.edges.iter_mut().zip(&sides).zip(&triangles.corners) {
            let scale = ((zero + 2.0) / (side[0].abs() + side[1].abs() + 1e-6)).copysign(normal[2]);
            let (across, up) = (-side[1] * scale, side[0] * scale);
            let constant = across * (centre[0] - from[0]) + up * (centre[1] - from[1]);
            for (term, stored) in [across, up, constant].into_iter().zip(edge) {
                term.store_slice(&mut stored[places()]);
            }
            spread += side[0] * side[0] + side[1] * side[1];
            along = [side[0].mul_add(side[2], along[0]), side[1].mul_add(side[2], along[1])];
        }

        // The plane of an edge-on triangle extrapolates wildly. A ridge regression of depth on x and y
        // keeps the slope along such a triangle and drops the slope across it.
        let steep =
            (normal[0].abs() + normal[1].abs()).simd_gt(normal[2].abs() * (6.0 * pixel_depth));
        let ridge = steep.select(zero + 3.0, zero + 1e-6);
        let inverse = (normal[2] * normal[2] * 3.0 + ridge * (spread + ridge)).recip();
        let mut depth = [zero, zero, (a[2] + b[2] + c[2]) * (1.0 / 3.0)];
        for axis in 0..2 {
            depth[axis] = (ridge * along[axis] - normal[2] * normal[axis] * 3.0) * inverse;
            let from_centroid = centre[axis] - (a[axis] + b[axis] + c[axis]) * (1.0 / 3.0);
            depth[2] = depth[axis].mul_add(from_centroid, depth[2]);
        }

        for (term, stored) in depth.into_iter().zip(&mut self.depth) {
            term.store_slice(&mut stored[places()]);
        }
        low[2].store_slice(&mut self.depth_range[0][places()]);
        high[2].store_slice(&mut self.depth_range[1][places()]);
        let bias = (depth[0].abs() + depth[1].abs()).mul_add(0.5, pixel_depth);
        bias.min(low[2] * MAX_DEPTH_BIAS).store_slice(&mut self.depth_bias[places()]);
        let shade: i32x8<S> = triangles.shade.min(1.0).mul_add(SHADE_BITS as f32, 0.5).to_int();
        shade.cast_unsigned().store_slice(&mut self.shade[places()]);
    }
}
