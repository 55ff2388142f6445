//! The upright frame: the axes that a model's flat faces align with, if it has such faces.
//!
//! Principal axes are not enough: they run diagonally through a chair, and are arbitrary for a cube.

use akin3d_mesh::glam::{Mat3, Vec2, Vec3};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;

use crate::facets::{Facets, project};

const SWEEPS: usize = 3;
/// A harmonic of the normals below this share of the area is ignored.
const MIN_HARMONIC: f32 = 0.01;
/// Variances closer than this leave the rotation of a pair of axes undetermined.
const EQUAL_SPREAD: f32 = 0.02;

/// Columns are the axes, in order of the surface's spread along them. `variances` are those along
/// the axes that `facets` has now.
pub fn frame(facets: &Facets, variances: Vec3) -> Mat3 {
    let spread = |axis: Vec3| (axis * axis).dot(variances);
    let mut axes = Vec3::AXES;
    for (p, q) in [(1, 2), (0, 1), (0, 2)].into_iter().cycle().take(3 * SWEEPS) {
        let (a, b) = (axes[p], axes[q]);
        let [fourfold, sixfold] = dispatch!(Level::new(), simd => harmonics(simd, facets, a, b));
        let free = (spread(a) - spread(b)).abs() < EQUAL_SPREAD * spread(a);
        let angle =
            match (fourfold.length() > MIN_HARMONIC, sixfold.length() > MIN_HARMONIC && free) {
                (true, _) => fourfold.to_angle() / 4.0,
                (false, true) => sixfold.to_angle() / 6.0,
                (false, false) => continue,
            };
        let (sin, cos) = angle.sin_cos();
        (axes[p], axes[q]) = (a * cos + b * sin, b * cos - a * sin);
    }
    let misalignment = |axes| dispatch!(Level::new(), simd => misalignment(simd, facets, axes));
    let settled = variances.x - variances.y > EQUAL_SPREAD * variances.x
        && variances.y - variances.z > EQUAL_SPREAD * variances.y;
    if settled && misalignment(Vec3::AXES) <= misalignment(axes) {
        return Mat3::IDENTITY;
    }
    // Of equal spreads, the stable sort keeps the order that the turns above gave.
    axes.sort_by_key(|&axis| std::cmp::Reverse((spread(axis) * 1e4) as i32));
    Mat3::from_cols(axes[0], axes[1], axes[2])
}

/// The means of z⁴ and z⁶ over the surface, where z is the normal's part in the plane of `a` and
/// `b` as a complex number. Their angles show how a square or a hexagon is turned.
#[simd]
fn harmonics<S: Simd>(simd: S, facets: &Facets, a: Vec3, b: Vec3) -> [Vec2; 2] {
    let mut sums = [f32x8::splat(simd, 0.0); 4];
    for batch in facets.batches() {
        let share = f32x8::load_array_ref(simd, &batch.share);
        let (x, y) = (project(simd, &batch.normal, a, 0.0), project(simd, &batch.normal, b, 0.0));
        let (x2, y2) = (x * x - y * y, x * y * 2.0);
        let (x4, y4) = ((x2 * x2 - y2 * y2) * share, x2 * y2 * 2.0 * share);
        sums =
            [sums[0] + x4, sums[1] + y4, sums[2] + x4 * x2 - y4 * y2, sums[3] + x4 * y2 + y4 * x2];
    }
    [
        Vec2::new(sums[0].reduce_sum(), sums[1].reduce_sum()),
        Vec2::new(sums[2].reduce_sum(), sums[3].reduce_sum()),
    ]
}

/// The mean L₁ length of the normals in a frame: 1 when every face is perpendicular to an axis.
#[simd]
fn misalignment<S: Simd>(simd: S, facets: &Facets, axes: [Vec3; 3]) -> f32 {
    let mut sum = f32x8::splat(simd, 0.0);
    for batch in facets.batches() {
        let share = f32x8::load_array_ref(simd, &batch.share);
        for axis in axes {
            sum += project(simd, &batch.normal, axis, 0.0).abs() * share;
        }
    }
    sum.reduce_sum()
}

#[cfg(test)]
mod tests {
    use akin3d_mesh::Mesh;
    use akin3d_mesh::glam::DVec3;

    use crate::Context;

    #[test]
    fn an_angle_iron_stands_on_its_flanges_and_not_on_its_principal_diagonal() {
        let points = [[0.0, 2.0], [0.0, 0.0], [1.5, 0.0]]
            .map(|[x, y]| [DVec3::new(x, y, 0.0), DVec3::new(x, y, 5.0)]);
        let mesh = Mesh::from_points(
            points.as_flattened(),
            vec![[0, 1, 2], [1, 2, 3], [2, 3, 4], [3, 4, 5]],
        );
        let context = Context::new(&mesh).unwrap();
        for normal in &context.posed.normals {
            assert!(normal.abs().max_element() < 0.95);
            assert!((context.upright().transpose() * normal).abs().max_element() > 0.9999);
        }
    }
}
