//! Finds the triangle that each pixel of an orthographic view shows.

use akin3d_mesh::glam::{Affine3A, Vec3A};

use crate::bvh::Bvh;
use crate::triangle::has_area;

/// What one pixel shows.
#[derive(Clone, Copy)]
pub struct Fragment {
    /// Larger towards the eye.
    pub depth: f32,
    pub triangle: u32,
}

/// The nearest fragment at each pixel of a square, row by row. `to_screen` gives x and y in pixels.
pub fn rasterise(bvh: &Bvh, to_screen: Affine3A, side: usize) -> Vec<Option<Fragment>> {
    let mut pixels = vec![None::<Fragment>; side * side];
    let centres =
        |from: f32, to: f32| ((from - 0.5).ceil() as usize)..((to - 0.5).ceil() as usize).min(side);
    for (corners, triangle) in bvh.triangles().zip(0..).filter(|it| has_area(it.0)) {
        let mut corners = corners.map(|corner| to_screen.transform_point3a(corner));
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        for row in centres(top.y, bottom.y) {
            let y = row as f32 + 0.5;
            let crossing = |a: Vec3A, b: Vec3A| a.lerp(b, (y - a.y) / (b.y - a.y));
            let long = crossing(top, bottom);
            let short = if y < middle.y { crossing(top, middle) } else { crossing(middle, bottom) };
            let (left, right) = if long.x < short.x { (long, short) } else { (short, long) };
            for column in centres(left.x, right.x) {
                let depth = left.z
                    + (right.z - left.z) * (column as f32 + 0.5 - left.x) / (right.x - left.x);
                let pixel = &mut pixels[row * side + column];
                if pixel.is_none_or(|nearest| depth > nearest.depth) {
                    *pixel = Some(Fragment { depth, triangle });
                }
            }
        }
    }
    pixels
}
