//! The one rasteriser: the nearest and the farthest surface at each pixel, in a single pass.
//!
//! Rasterisation is conservative: a triangle covers every pixel that it touches. Wires and edge-on
//! sheets thus stay visible, and the outline does not depend on the triangulation. Depth and shade
//! are packed in one word, so the depth test is an integer maximum and drawing order is irrelevant.

mod fill;
mod queue;

use akin3d_mesh::lanes::LANES;
use fearless_simd::{Simd, f32x8};

use self::queue::Queue;

const TILE_WIDTH: usize = 4;
const TILE_HEIGHT: usize = 2;
const SHADE_BITS: u32 = 0xFF;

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
    queue: Box<Queue>,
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

impl Canvas {
    /// `side` must be a multiple of 4.
    pub fn new(side: usize) -> Self {
        assert_eq!(side % TILE_WIDTH, 0);
        Self { side, tiles: vec![EMPTY; side * side / LANES], queue: bytemuck::zeroed_box() }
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

    /// Draws eight triangles, by the next [`Canvas::flush`]. `pixel_depth` is the change in depth
    /// that is as long as one pixel.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, triangles: &Triangles<S>, pixel_depth: f32) {
        self.queue.push(simd, triangles, self.side as f32, pixel_depth);
        if self.queue.is_full() {
            self.flush(simd);
        }
    }

    /// Fills the triangles that are waiting.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S) {
        fill::fill_all(simd, &self.queue, &mut self.tiles, self.side / TILE_WIDTH);
        self.queue.clear();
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
