//! `panorama`: spectra of cylindrical projections around each upright axis, after PANORAMA
//! (Papadakis, Pratikakis, Theoharis and Perantonis, 2010). It is invariant to mirroring and to
//! rotation about the axis.

use std::f32::consts::TAU;

use akin3d_mesh::glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Context;
use crate::fourier::DftTable;

const ROWS: usize = 32;
const COLUMNS: usize = 64;
const ALONG: isize = 8;
const AROUND: isize = 12;
/// Three axes with two images each: the outermost radius, and the normal's radial component there.
pub const SIZE: usize = 3 * 2 * (ALONG * AROUND) as usize;

pub fn compute(context: &Context, _size: usize) -> Vec<f32> {
    let samples = context.samples();
    let rotation = context.upright().transpose();
    let scale = 1.0 / (3.0 * samples.mean_radius);
    let mut images = vec![[[[0.0; COLUMNS]; ROWS]; 2]; 3];
    for (points, triangle) in samples.by_triangle() {
        let normal = context.posed.normals[triangle];
        for point in points {
            let (mut point, mut normal) = (rotation * point * scale, rotation * normal);
            for image in &mut images {
                unroll(image, point, normal);
                (point, normal) = (point.yzx(), normal.yzx());
            }
        }
    }
    let waves = (DftTable::new(COLUMNS, AROUND as usize), DftTable::new(ROWS, ALONG as usize));
    images.as_flattened().iter().flat_map(|image| spectrum(image.as_flattened(), &waves)).collect()
}

fn unroll([radii, facings]: &mut [[[f32; COLUMNS]; ROWS]; 2], point: Vec3, normal: Vec3) {
    let radius = point.yz().length();
    if radius > 0.0 && radius <= 1.0 && point.x.abs() < 1.0 {
        let row = ((point.x + 1.0) * (ROWS / 2) as f32) as usize % ROWS;
        let column = ((turns(point.yz()) + 1.0) * COLUMNS as f32) as usize % COLUMNS;
        if radius > radii[row][column] {
            radii[row][column] = radius;
            facings[row][column] = (normal.yz().dot(point.yz()) / radius).powi(2);
        }
    }
}

/// The angle of `vector` in whole turns, to a thousandth; several times as fast as `atan2`.
fn turns(vector: Vec2) -> f32 {
    let slope = (vector.y.abs() - vector.x.abs()) / vector.abs().element_sum();
    let in_quadrant = 0.125 + slope * (0.9817 - 0.1963 * slope * slope) / TAU;
    (0.25 + (in_quadrant - 0.25) * vector.x.signum()).copysign(vector.y)
}

/// Square roots of the low Fourier magnitudes, with (u, v) and (u, −v) added, normalised to sum to 1.
fn spectrum(image: &[f32], (around, along): &(DftTable, DftTable)) -> Vec<f32> {
    let column = |u| {
        let (real, imaginary) = around.of_rows(image, u);
        let magnitude = move |v| along.of_complex(&real, &imaginary, v).length();
        (0..ALONG).map(move |v| (magnitude(v) + magnitude(-v)).sqrt())
    };
    let roots: Vec<f32> = (0..AROUND).flat_map(column).collect();
    let sum = roots.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    roots.iter().map(|root| root / sum).collect()
}
