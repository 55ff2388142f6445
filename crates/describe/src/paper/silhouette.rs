//! Fourier magnitudes of the outer contours of three silhouettes (Heczko, Keim, Saupe and Vranić, 2002).

use std::f32::consts::TAU;
use std::sync::LazyLock;

use akin3d_mesh::glam::Vec2;

use super::interleaved;
use crate::context::{AXIS_IMAGE_SIDE as SIDE, Context};
use crate::fourier::DftTable;
use crate::raster::Pixel;

/// More than twice the highest frequency that the largest size asks for.
const ANGLES: usize = 352;

static WAVES: LazyLock<DftTable> = LazyLock::new(|| DftTable::new(ANGLES, ANGLES / 2));

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let spectrum = |pixels: &[Pixel]| {
        let contour: Vec<f32> = (0..ANGLES)
            .map(|step| outermost(pixels, TAU * (step as f32 + 0.5) / ANGLES as f32))
            .collect();
        (0..size.div_ceil(3) as isize)
            .map(|frequency| WAVES.coefficient(&contour, frequency).length())
            .collect()
    };
    let spectra: Vec<Vec<f32>> =
        context.axis_images().iter().map(|axis| spectrum(&axis.nearest)).collect();
    interleaved(&spectra, size)
}

/// How far from the centre the last covered pixel at `angle` is, as a share of half the side.
fn outermost(pixels: &[Pixel], angle: f32) -> f32 {
    let direction = Vec2::from_angle(angle);
    let step = direction / direction.abs().max_element();
    let half = SIDE as f32 / 2.0;
    let covered = |steps: &f32| {
        let at = (half + step * steps).as_ivec2();
        pixels[at.y as usize * SIDE + at.x as usize].is_covered()
    };
    (0..SIDE / 2)
        .rev()
        .map(|steps| steps as f32 + 0.5)
        .find(covered)
        .map_or(0.0, |steps| steps * step.length() / half)
}
