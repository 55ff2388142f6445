//! A mesh's triangles in batches of eight, and their parallel projection onto a canvas.

use akin3d_mesh::glam::{Affine3A, Mat3, Vec3};
use akin3d_mesh::lanes::{LANES, Lanes};
use akin3d_mesh::{Bounds, Mesh};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;

use crate::raster::{Canvas, Triangles};

/// Eight triangles. The last batch is padded with degenerate ones.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Batch {
    pub corners: [Lanes; 3],
    pub normal: Lanes,
    /// Each triangle's share of the area.
    pub share: [f32; LANES],
}

pub struct Facets {
    batches: Vec<Batch>,
    vertices: Vec<Lanes>,
    count: usize,
}

impl Facets {
    /// `normals` has a unit normal for each triangle of `mesh`.
    pub fn new(mesh: &Mesh, normals: &[Vec3]) -> Self {
        let (mut batches, mut area) = (Vec::with_capacity(mesh.batches().len()), f32::MIN_POSITIVE);
        dispatch!(Level::new(), simd => for (batch, normals) in mesh.batches().zip(normals.chunks(LANES)) {
            let [a, b, c] = batch.corners(simd);
            let share = (b - a).cross(c - a).length_squared().sqrt();
            area += share.reduce_sum();
            let corners = [a.store(), b.store(), c.store()];
            batches.push(Batch { corners, normal: Lanes::of(normals), share: share.to_array() });
        });
        for batch in &mut batches {
            batch.share = batch.share.map(|own| own / area);
        }
        let vertices = mesh.vertices.chunks(LANES).map(Lanes::of).collect();
        Self { batches, vertices, count: normals.len() }
    }

    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The box around the triangles once `map` is applied to them.
    pub fn bounds(&self, map: Mat3) -> Bounds {
        dispatch!(Level::new(), simd => bounds(simd, &self.vertices, map))
    }

    /// Draws what `camera` maps into the unit cube, seen from high z.
    ///
    /// A pixel's depth is 1 + z, and its shade is the absolute cosine of its normal with `light`.
    pub fn draw(&self, canvas: &mut Canvas, camera: Affine3A, light: Vec3) {
        dispatch!(Level::new(), simd => draw(simd, self, canvas, camera, light));
    }
}

/// `direction · vectors + offset` for eight vectors.
#[inline(always)]
pub fn project<S: Simd>(simd: S, vectors: &Lanes, direction: Vec3, offset: f32) -> f32x8<S> {
    let x = f32x8::simd_from(simd, vectors.0[0]).mul_add(direction.x, offset);
    let y = f32x8::simd_from(simd, vectors.0[1]).mul_add(direction.y, x);
    f32x8::simd_from(simd, vectors.0[2]).mul_add(direction.z, y)
}

#[simd]
fn bounds<S: Simd>(simd: S, vertices: &[Lanes], map: Mat3) -> Bounds {
    let rows = [map.row(0), map.row(1), map.row(2)];
    let (mut low, mut high) =
        ([f32x8::splat(simd, f32::MAX); 3], [f32x8::splat(simd, f32::MIN); 3]);
    for vertices in vertices {
        for axis in 0..3 {
            let places = project(simd, vertices, rows[axis], 0.0);
            (low[axis], high[axis]) = (low[axis].min(places), high[axis].max(places));
        }
    }
    Bounds {
        low: Vec3::new(low[0].reduce_min(), low[1].reduce_min(), low[2].reduce_min()),
        high: Vec3::new(high[0].reduce_max(), high[1].reduce_max(), high[2].reduce_max()),
    }
}

#[simd]
fn draw<S: Simd>(simd: S, facets: &Facets, canvas: &mut Canvas, camera: Affine3A, light: Vec3) {
    let side = canvas.side() as f32;
    let to_screen = Affine3A::from_translation(Vec3::Z)
        * Affine3A::from_scale(Vec3::new(side, side, 1.0))
        * camera;
    let rows = [0, 1, 2].map(|axis| Vec3::from(to_screen.matrix3.row(axis)));
    let pixel_depth = rows[2].length() / rows[0].length().min(rows[1].length());
    for (index, batch) in facets.batches.iter().enumerate() {
        let shade = project(simd, &batch.normal, light, 0.0).abs();
        let mut corners = [[shade; 3]; 3];
        for (on_screen, corner) in corners.iter_mut().zip(&batch.corners) {
            for axis in 0..3 {
                on_screen[axis] = project(simd, corner, rows[axis], to_screen.translation[axis]);
            }
        }
        canvas.draw(
            simd,
            &Triangles { corners, shade, count: facets.count - index * LANES },
            pixel_depth,
        );
    }
    canvas.flush(simd);
}

#[cfg(test)]
mod tests {
    use akin3d_mesh::glam::{DVec3, Vec2, Vec3Swizzles};

    use super::*;
    use crate::raster::Images;

    const SIDE: usize = 64;

    fn drawn(corners: [Vec3; 3]) -> Images {
        let mesh =
            Mesh { origin: DVec3::ZERO, vertices: corners.into(), triangles: vec![[0, 1, 2]] };
        let mut canvas = Canvas::new(SIDE);
        Facets::new(&mesh, &[Vec3::new(0.6, 0.0, 0.8)]).draw(
            &mut canvas,
            Affine3A::IDENTITY,
            Vec3::Z,
        );
        canvas.images()
    }

    #[test]
    fn pixels_have_the_depth_of_the_plane_inside_a_triangle_and_are_empty_away_from_it() {
        let height = |p: Vec2| 0.2 + 0.3 * p.x + 0.4 * p.y;
        for seed in 0..50 {
            let wave = |k: i32| 0.5 + 0.49 * (((seed * 6 + k) * (seed * 6 + k)) as f32).sin();
            let flat = [0, 2, 4].map(|k| Vec2::new(wave(k), wave(k + 1)));
            let corners = flat.map(|p| p.extend(height(p)));
            let images = drawn(corners);
            let winding = (flat[1] - flat[0]).perp_dot(flat[2] - flat[0]).signum();
            for (index, (near, far)) in images.nearest.iter().zip(&images.farthest).enumerate() {
                let centre =
                    (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
                let inside = (0..3).map(|k| {
                    let (from, to) = (corners[k].xy(), corners[(k + 1) % 3].xy());
                    winding * (to - from).normalize().perp_dot(centre - from) * SIDE as f32
                });
                let inside = inside.fold(f32::MAX, f32::min);
                if inside > 0.0 {
                    assert!((near.depth() - 1.0 - height(centre)).abs() < 1e-3);
                    assert!((far.depth() - near.depth()).abs() < 1e-4 && near.shade() == 0.8);
                } else if inside < -0.71 {
                    assert!(!near.is_covered() && !far.is_covered());
                }
            }
        }
    }

    #[test]
    fn a_sheet_seen_edge_on_is_a_line_one_pixel_wide() {
        let images = drawn([[0.1, 0.51, 0.1], [0.9, 0.51, 0.1], [0.5, 0.51, 0.9]].map(Vec3::from));
        let covered: Vec<usize> =
            (0..SIDE * SIDE).filter(|&i| images.nearest[i].is_covered()).collect();
        assert_eq!(covered, (32 * SIDE + 6..=32 * SIDE + 57).collect::<Vec<_>>());
    }
}
