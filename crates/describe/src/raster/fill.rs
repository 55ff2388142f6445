//! Fills the tiles that triangles touch.

use akin3d_mesh::lanes::LANES;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use fearless_simd_macros::simd;

use super::queue::Queue;
use super::{SHADE_BITS, TILE_HEIGHT, TILE_WIDTH, Tile};

/// `stride` is the number of tiles in a row.
#[simd]
pub fn fill_all<S: Simd>(simd: S, queue: &Queue, tiles: &mut [Tile], stride: usize) {
    let (columns, rows) = (queue.by_size(simd, 0), queue.by_size(simd, 1));
    fill::<S, 1, 1>(simd, queue, columns[0] & rows[0], tiles, stride);
    fill::<S, 1, 2>(simd, queue, columns[0] & rows[1], tiles, stride);
    fill::<S, 1, 3>(simd, queue, columns[0] & rows[2], tiles, stride);
    fill::<S, 1, ANY>(simd, queue, columns[0] & rows[3], tiles, stride);
    fill::<S, 2, 1>(simd, queue, columns[1] & rows[0], tiles, stride);
    fill::<S, 2, 2>(simd, queue, columns[1] & rows[1], tiles, stride);
    fill::<S, 2, 3>(simd, queue, columns[1] & rows[2], tiles, stride);
    fill::<S, 2, ANY>(simd, queue, columns[1] & rows[3], tiles, stride);
    fill::<S, 3, ANY>(simd, queue, columns[2], tiles, stride);
    fill::<S, ANY, ANY>(simd, queue, columns[3], tiles, stride);
}

/// Stands for a number of columns or rows that is not known in advance.
const ANY: i32 = 0;

/// Fills the queued triangles whose bits are set in `which`. Their boxes have this size in tiles.
#[inline(always)]
fn fill<S: Simd, const COLUMNS: i32, const ROWS: i32>(
    simd: S,
    all: &Queue,
    mut which: u64,
    tiles: &mut [Tile],
    stride: usize,
) {
    while which != 0 {
        let place = which.trailing_zeros() as usize;
        which &= which - 1;
        let lane_x =
            f32x8::simd_from(simd, [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5]) - all.centre[0][place];
        let lane_y =
            f32x8::simd_from(simd, [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5]) - all.centre[1][place];
        let (left, bottom) = (all.first_tile[0][place], all.first_tile[1][place]);
        // A wide triangle skips the tiles of its box that it misses.
        let outline = if COLUMNS == ANY { Some(Outline::new(all, place)) } else { None };
        let [a, b, c] = &all.edges;
        let shade = u32x8::splat(simd, all.shade[place]);

        let mut y = lane_y + (bottom * TILE_HEIGHT as i32) as f32;
        let mut spans = [[0; LANES]; 2];
        for row in 0..if ROWS == ANY { all.size[1][place] } else { ROWS } {
            let (first, count) = match &outline {
                Some(outline) => {
                    let lane = row as usize % LANES;
                    if lane == 0 {
                        spans = outline.spans(simd, y[0] + 0.5, left, all.size[0][place]);
                    }
                    (spans[0][lane], spans[1][lane])
                }
                None => (left, COLUMNS),
            };
            let start = (bottom + row) as usize * stride + first as usize;
            let in_rows = y.abs().simd_le(all.reach[1][place]);
            let row_a = y.mul_add(a[1][place], a[2][place]);
            let row_b = y.mul_add(b[1][place], b[2][place]);
            let row_c = y.mul_add(c[1][place], c[2][place]);
            let row_depth = y.mul_add(all.depth[1][place], all.depth[2][place]);
            let mut x = lane_x + (first * TILE_WIDTH as i32) as f32;
            for tile in &mut tiles[start..][..count as usize] {
                let inside = x.mul_add(a[0][place], row_a).min(x.mul_add(b[0][place], row_b));
                let inside = inside.min(x.mul_add(c[0][place], row_c)).min(0.0);
                let touched = inside.simd_ge(-1.0) & in_rows & x.abs().simd_le(all.reach[0][place]);
                let touched: u32x8<S> = touched.to_vector().bitcast();
                let depth = x.mul_add(all.depth[0][place], row_depth);
                let depth = depth.max(all.depth_range[0][place]).min(all.depth_range[1][place]);
                let (kept, shade) = (touched & !SHADE_BITS, touched & shade);
                let near = inside.mul_add(all.depth_bias[place], depth).to_bits() & kept | shade;
                let far = !inside.mul_add(-all.depth_bias[place], depth).to_bits() & kept | shade;
                near.max(tile.nearest).store_array(&mut tile.nearest);
                far.max(tile.farthest).store_array(&mut tile.farthest);
                x += TILE_WIDTH as f32;
            }
            y += TILE_HEIGHT as f32;
        }
    }
}

/// The left and right limits of a wide triangle, in tiles, as lines in y.
struct Outline {
    left: [[f32; 2]; 3],
    right: [[f32; 2]; 3],
}

impl Outline {
    #[inline(always)]
    fn new(all: &Queue, lane: usize) -> Self {
        let mut outline = Self { left: [[0.0, -1e6]; 3], right: [[0.0, 1e6]; 3] };
        for (index, edge) in all.edges.iter().enumerate() {
            let (across, up, constant) = (edge[0][lane], edge[1][lane], edge[2][lane]);
            if across.abs() > 1e-3 {
                let tiles = -1.0 / (TILE_WIDTH as f32 * across);
                let offset = (constant + 1.0 + 0.5 * up.abs()) * tiles
                    + all.centre[0][lane] / TILE_WIDTH as f32;
                let side = if across > 0.0 { &mut outline.left } else { &mut outline.right };
                side[index] = [up * tiles, offset];
            }
        }
        outline
    }

    /// For eight rows from the one at `y`: the first column of a box that is touched, and how many are.
    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S, y: f32, first: i32, count: i32) -> [[i32; LANES]; 2] {
        let y = f32x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
            .mul_add(TILE_HEIGHT as f32, y);
        let last = (first + count - 1) as f32;
        let (mut left, mut right) = (f32x8::splat(simd, first as f32), f32x8::splat(simd, last));
        for ([left_slope, left_offset], [right_slope, right_offset]) in
            self.left.into_iter().zip(self.right)
        {
            left = left.max(y.mul_add(left_slope, left_offset));
            right = right.min(y.mul_add(right_slope, right_offset));
        }
        let first = left.min(last).to_int::<i32x8<S>>().max(first);
        let count = (right.max(0.0).to_int::<i32x8<S>>() + 1 - first).max(0);
        [first.to_array(), count.to_array()]
    }
}
