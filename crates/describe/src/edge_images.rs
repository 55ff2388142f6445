//! Edge images of a model from 26 directions: the faces, corners and edges of a cube around it.

use std::cell::RefCell;

use akin3d_mesh::glam::{Affine3A, Mat3, Vec3};
use akin3d_vector::view_set::VIEWS;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::edges::{self, EdgeMap, PADDED, SIDE};
use crate::facets::Facets;
use crate::raster::{Canvas, Images, Pixel};

/// One pass along each gives the view from the front and the view from behind.
const AXES: [[i8; 3]; VIEWS / 2] = [
    [0, 0, 1],
    [0, 1, 0],
    [1, 0, 0],
    [1, 1, 1],
    [1, 1, -1],
    [1, -1, 1],
    [-1, 1, 1],
    [1, 1, 0],
    [1, -1, 0],
    [1, 0, 1],
    [1, 0, -1],
    [0, 1, 1],
    [0, 1, -1],
];
/// How far a model is stretched towards a cube, and then each view towards a square. Proportions
/// vary within a kind of thing, and a thin thing would otherwise leave most of a view empty.
const MODEL_STRETCH: f32 = 0.2;
const VIEW_STRETCH: f32 = 0.5;
/// The share of an image that a model's longer side fills.
const FILL: f32 = 0.94;
/// The least value of a covered pixel, which keeps the outline where depth or shade is 0.
const MIN_INTENSITY: f32 = 0.1;
const DEPTH_NOISE: f32 = 1e-3;
const SHADE_NOISE: f32 = 1e-2;

/// The edges of one view's depth image and of its shaded image.
#[derive(Clone)]
#[repr(align(32))]
pub struct EdgeImage {
    pub depth: EdgeMap,
    pub shade: EdgeMap,
}

/// The edge images of all views. They take over a megabyte, so each thread reuses its buffer.
pub struct EdgeImages(Vec<EdgeImage>);

thread_local! {
    static SPARE: RefCell<Vec<EdgeImage>> = const { RefCell::new(Vec::new()) };
}

impl Drop for EdgeImages {
    fn drop(&mut self) {
        SPARE.set(std::mem::take(&mut self.0));
    }
}

/// The lengths that `size` has once it is stretched `share` of the way to equal sides.
pub fn stretched_frame(size: Vec3, share: f32) -> Vec3 {
    let longest = size.max_element();
    longest * (size / longest).max(Vec3::splat(0.05)).powf(share)
}

impl EdgeImages {
    pub fn draw(facets: &Facets, upright: Mat3) -> Self {
        let mut edge_images = SPARE.take();
        edge_images.resize_with(VIEWS, || EdgeImage {
            depth: bytemuck::Zeroable::zeroed(),
            shade: bytemuck::Zeroable::zeroed(),
        });
        let size = facets.bounds(upright.transpose()).size();
        let stretch =
            Mat3::from_diagonal(stretched_frame(size, MODEL_STRETCH).recip()) * upright.transpose();
        let (mut canvas, mut images) = (Canvas::new(SIDE), Images::default());
        let mut image = vec![[0.0; PADDED]; PADDED];
        for (axis, pair) in AXES.iter().zip(edge_images.as_chunks_mut().0) {
            let view = looking_along(*axis) * stretch;
            let bounds = facets.bounds(view);
            let size = bounds.size();
            let width = size.truncate().max_element().max(1e-3 * size.z);
            let frame = (stretched_frame(size.with_z(width), VIEW_STRETCH) / FILL)
                .with_z(size.z.max(width / FILL));
            let camera = Affine3A::from_mat3_translation(
                Mat3::from_diagonal(frame.recip()) * view,
                0.5 - bounds.centre() / frame,
            );
            facets.draw(&mut canvas, camera, view.row(0).cross(view.row(1)).normalize());
            let image = image.first_chunk_mut().expect("the image has its size");
            dispatch!(Level::new(), simd => trace(simd, &mut canvas, &mut images, image, pair));
        }
        Self(edge_images)
    }

    pub fn views(&self) -> &[EdgeImage] {
        &self.0
    }
}

/// The view matrix, whose rows are right, up and towards the eye. Right is the first axis that is
/// perpendicular to the line of sight, or else as near to the longest axis as possible.
fn looking_along(axis: [i8; 3]) -> Mat3 {
    let towards = Vec3::from(axis.map(f32::from)).normalize();
    let right = Vec3::AXES[axis.iter().position(|&part| part == 0).unwrap_or(0)];
    let right = right.reject_from_normalized(towards).normalize();
    Mat3::from_cols(right, towards.cross(right), towards).transpose()
}

#[simd]
fn trace<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    images: &mut Images,
    image: &mut [[f32; PADDED]; PADDED],
    [front, back]: &mut [EdgeImage; 2],
) {
    canvas.move_into(images);
    for (edge_image, pixels, rear) in [(front, &images.nearest, 1.0), (back, &images.farthest, 2.0)]
    {
        paint(image, pixels, |pixel| (pixel.depth() - rear).abs());
        edges::find(simd, image, DEPTH_NOISE, &mut edge_image.depth);
        paint(image, pixels, Pixel::shade);
        edges::find(simd, image, SHADE_NOISE, &mut edge_image.shade);
    }
}

#[inline(always)]
fn paint(image: &mut [[f32; PADDED]; PADDED], pixels: &[Pixel], value: impl Fn(Pixel) -> f32) {
    for (row, pixels) in image[1..].iter_mut().zip(pixels.as_chunks::<SIDE>().0) {
        for (painted, &pixel) in row[1..=SIDE].iter_mut().zip(pixels) {
            *painted = if pixel.is_covered() {
                MIN_INTENSITY + (1.0 - MIN_INTENSITY) * value(pixel)
            } else {
                0.0
            };
        }
    }
}
