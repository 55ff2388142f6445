//! The one rasteriser: the nearest and the farthest surface at each pixel, in a single pass.
//!
//! Rasterisation is conservative: a triangle covers every pixel that it touches. Wires and edge-on
//! sheets thus stay visible, and the outline does not depend on the triangulation. Depth and shade
//! are packed in one word, so the depth test is an integer maximum and drawing order is irrelevant.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

/// How many triangles are prepared, and how many pixels are filled, at once.
pub const LANES: usize = 8;
const TILE_WIDTH: usize = 4;
const TILE_HEIGHT: usize = 2;
const SHADE_BITS: u32 = 0xFF;
/// The depth bias is at most this share of the depth, which must stay above 0.
const MAX_DEPTH_BIAS: f32 = 0.02;
/// Triangles wider than this many tiles skip the tiles of their box that they miss.
const WIDE: i32 = 3;

/// Eight triangles on the screen.
pub struct Triangles<S: Simd> {
    /// For each corner: x and y in pixels, and a depth above 0 that grows towards the eye.
    pub corners: [[f32x8<S>; 3]; 3],
    /// A number from 0 to 1 that is stored, to 8 bits, beside the depth.
    pub shade: f32x8<S>,
    /// How many of the eight are in use.
    pub count: usize,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile {
    nearest: [u32; LANES],
    /// With the bits of the depth inverted, so that a maximum finds the least.
    farthest: [u32; LANES],
}

const EMPTY: Tile = Tile { nearest: [0; LANES], farthest: [0; LANES] };

/// A square picture to draw on.
pub struct Canvas {
    side: usize,
    tiles: Vec<Tile>,
}

/// The depth and shade of one pixel; all zero where nothing covers it.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Pixel(pub u32);

impl Pixel {
    #[inline(always)]
    pub fn is_covered(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub fn depth(self) -> f32 {
        f32::from_bits(self.0 & !SHADE_BITS)
    }

    #[inline(always)]
    pub fn shade(self) -> f32 {
        (self.0 & SHADE_BITS) as f32 / SHADE_BITS as f32
    }
}

/// What a canvas holds, row by row from the bottom.
#[derive(Default)]
pub struct Images {
    pub nearest: Vec<Pixel>,
    pub farthest: Vec<Pixel>,
}

/// A linear function of the offset from the centre of a triangle's box: x and y slopes, constant.
type Plane<T> = [T; 3];

/// Eight triangles in the form that filling needs.
struct Prepared<S: Simd> {
    centre: [f32x8<S>; 2],
    /// How far from the centre the centre of a touched pixel can be.
    reach: [f32x8<S>; 2],
    first_tile: [i32x8<S>; 2],
    last_tile: [i32x8<S>; 2],
    /// At least 0 where a pixel's centre is inside, and at least -1 where the pixel is touched.
    edges: [Plane<f32x8<S>>; 3],
    depth: Plane<f32x8<S>>,
    depth_range: [f32x8<S>; 2],
    /// The depth bias of a pixel that is barely touched, so that a face that covers it wins.
    depth_bias: f32x8<S>,
    shade: u32x8<S>,
}

impl Canvas {
    /// `side` must be a multiple of 4.
    pub fn new(side: usize) -> Self {
        assert_eq!(side % TILE_WIDTH, 0);
        Self { side, tiles: vec![EMPTY; side * side / LANES] }
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// Takes the picture and leaves the canvas empty.
    pub fn images(&mut self) -> Images {
        let mut images = Images::default();
        self.move_into(&mut images);
        images
    }

    /// Like [`Canvas::images`], into buffers that the caller reuses.
    #[inline(always)]
    pub fn move_into(&mut self, images: &mut Images) {
        let side = self.side;
        images.nearest.resize(side * side, Pixel(0));
        images.farthest.resize(side * side, Pixel(0));
        let bands = images.nearest.chunks_exact_mut(TILE_HEIGHT * side);
        let bands = bands.zip(images.farthest.chunks_exact_mut(TILE_HEIGHT * side));
        for ((nearest, farthest), tiles) in
            bands.zip(self.tiles.chunks_exact_mut(side / TILE_WIDTH))
        {
            untile(nearest, tiles.iter().map(|tile| tile.nearest));
            untile(
                farthest,
                tiles.iter().map(|tile| {
                    tile.farthest.map(|word| if word == 0 { 0 } else { word ^ !SHADE_BITS })
                }),
            );
            tiles.fill(EMPTY);
        }
    }

    /// Draws eight triangles. `pixel_depth` is the change in depth that is as long as one pixel.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, triangles: &Triangles<S>, pixel_depth: f32) {
        let prepared = prepare(simd, triangles, self.side as f32, pixel_depth);
        for lane in 0..triangles.count.min(LANES) {
            self.fill(simd, &prepared, lane);
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, all: &Prepared<S>, lane: usize) {
        let lane_x =
            f32x8::simd_from(simd, [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5]) - all.centre[0][lane];
        let lane_y =
            f32x8::simd_from(simd, [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5]) - all.centre[1][lane];
        let columns = (all.first_tile[0][lane], all.last_tile[0][lane]);
        let outline = (columns.1 - columns.0 >= WIDE).then(
            #[inline(always)]
            || Outline::new(all, lane),
        );
        let [a, b, c] = &all.edges;
        let shade = u32x8::splat(simd, all.shade[lane]);

        for row in all.first_tile[1][lane]..all.last_tile[1][lane] + 1 {
            let y = lane_y + (row * TILE_HEIGHT as i32) as f32;
            let (first, last) = match &outline {
                Some(outline) => outline.columns(y[0] + 0.5, columns),
                None => columns,
            };
            let start = row as usize * (self.side / TILE_WIDTH);
            let Some(tiles) =
                self.tiles.get_mut(start + first as usize..start + (last + 1) as usize)
            else {
                continue;
            };
            let in_rows = y.abs().simd_le(all.reach[1][lane]);
            let row_a = y.mul_add(a[1][lane], a[2][lane]);
            let row_b = y.mul_add(b[1][lane], b[2][lane]);
            let row_c = y.mul_add(c[1][lane], c[2][lane]);
            let row_depth = y.mul_add(all.depth[1][lane], all.depth[2][lane]);
            let mut x = lane_x + (first * TILE_WIDTH as i32) as f32;
            for tile in tiles {
                let inside = x.mul_add(a[0][lane], row_a).min(x.mul_add(b[0][lane], row_b));
                let inside = inside.min(x.mul_add(c[0][lane], row_c)).min(0.0);
                let touched = inside.simd_ge(-1.0) & in_rows & x.abs().simd_le(all.reach[0][lane]);
                let touched: u32x8<S> = touched.to_vector().bitcast();
                let depth = x.mul_add(all.depth[0][lane], row_depth);
                let depth = depth.max(all.depth_range[0][lane]).min(all.depth_range[1][lane]);
                let (kept, shade) = (touched & !SHADE_BITS, touched & shade);
                let near = inside.mul_add(all.depth_bias[lane], depth).to_bits() & kept | shade;
                let far = !inside.mul_add(-all.depth_bias[lane], depth).to_bits() & kept | shade;
                near.max(tile.nearest).store_array(&mut tile.nearest);
                far.max(tile.farthest).store_array(&mut tile.farthest);
                x += TILE_WIDTH as f32;
            }
        }
    }
}

#[inline(always)]
fn untile(band: &mut [Pixel], tiles: impl Iterator<Item = [u32; LANES]>) {
    let (lower, upper) = band.split_at_mut(band.len() / 2);
    for ((lower, upper), tile) in
        lower.as_chunks_mut().0.iter_mut().zip(upper.as_chunks_mut().0).zip(tiles)
    {
        [*lower, *upper] = bytemuck::cast::<_, [[Pixel; TILE_WIDTH]; 2]>(tile);
    }
}

/// The left and right limits of a wide triangle, in tiles, as lines in y.
struct Outline {
    left: [[f32; 2]; 3],
    right: [[f32; 2]; 3],
}

impl Outline {
    #[inline(always)]
    fn new<S: Simd>(all: &Prepared<S>, lane: usize) -> Self {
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

    #[inline(always)]
    fn columns(&self, y: f32, (first, last): (i32, i32)) -> (i32, i32) {
        let (mut left, mut right) = (first as f32, last as f32);
        for ([left_slope, left_offset], [right_slope, right_offset]) in
            self.left.iter().zip(&self.right)
        {
            let (at_left, at_right) =
                (y * left_slope + left_offset, y * right_slope + right_offset);
            left = if at_left > left { at_left } else { left };
            right = if at_right < right { at_right } else { right };
        }
        (left as i32, (right as i32).max(0))
    }
}

#[inline(always)]
fn prepare<S: Simd>(simd: S, triangles: &Triangles<S>, side: f32, pixel_depth: f32) -> Prepared<S> {
    let [a, b, c] = &triangles.corners;
    let zero = f32x8::splat(simd, 0.0);
    let (mut low, mut high, mut sides) = ([zero; 3], [zero; 3], [[zero; 3]; 3]);
    for axis in 0..3 {
        low[axis] = a[axis].min(b[axis]).min(c[axis]);
        high[axis] = a[axis].max(b[axis]).max(c[axis]);
        [sides[0][axis], sides[1][axis], sides[2][axis]] =
            [b[axis] - a[axis], c[axis] - b[axis], a[axis] - c[axis]];
    }

    let (mut centre, mut reach) = ([zero; 2], [zero; 2]);
    let (mut first_tile, mut last_tile) = ([zero.to_int(); 2], [zero.to_int(); 2]);
    for (axis, tile) in [TILE_WIDTH, TILE_HEIGHT].into_iter().enumerate() {
        centre[axis] = (low[axis] + high[axis]) * 0.5;
        reach[axis] = (high[axis] - low[axis]).mul_add(0.5, 0.5);
        first_tile[axis] = (low[axis].max(0.0).min(side - 1.0) * (1.0 / tile as f32)).to_int();
        last_tile[axis] = (high[axis].max(0.0).min(side - 1.0) * (1.0 / tile as f32)).to_int();
    }

    let [u, v, _] = &sides;
    let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    let mut edges = [[zero; 3]; 3];
    let (mut spread, mut along) = (zero, [zero; 2]);
    for ((edge, side), from) in edges.iter_mut().zip(&sides).zip(&triangles.corners) {
        let scale = ((zero + 2.0) / (side[0].abs() + side[1].abs() + 1e-6)).copysign(normal[2]);
        let (across, up) = (-side[1] * scale, side[0] * scale);
        *edge = [across, up, across * (centre[0] - from[0]) + up * (centre[1] - from[1])];
        spread += side[0] * side[0] + side[1] * side[1];
        along = [side[0].mul_add(side[2], along[0]), side[1].mul_add(side[2], along[1])];
    }

    // The plane of an edge-on triangle extrapolates wildly. A ridge regression of depth on x and y
    // keeps the slope along such a triangle and drops the slope across it.
    let steep = (normal[0].abs() + normal[1].abs()).simd_gt(normal[2].abs() * (6.0 * pixel_depth));
    let ridge = steep.select(zero + 3.0, zero + 1e-6);
    let inverse = (normal[2] * normal[2] * 3.0 + ridge * (spread + ridge)).recip();
    let mut depth = [zero, zero, (a[2] + b[2] + c[2]) * (1.0 / 3.0)];
    for axis in 0..2 {
        depth[axis] = (ridge * along[axis] - normal[2] * normal[axis] * 3.0) * inverse;
        let from_centroid = centre[axis] - (a[axis] + b[axis] + c[axis]) * (1.0 / 3.0);
        depth[2] = depth[axis].mul_add(from_centroid, depth[2]);
    }

    Prepared {
        centre,
        reach,
        first_tile,
        last_tile,
        edges,
        depth,
        depth_range: [low[2], high[2]],
        depth_bias: (depth[0].abs() + depth[1].abs())
            .mul_add(0.5, pixel_depth)
            .min(low[2] * MAX_DEPTH_BIAS),
        shade: triangles
            .shade
            .min(1.0)
            .mul_add(SHADE_BITS as f32, 0.5)
            .to_int::<i32x8<S>>()
            .bitcast(),
    }
}
