//! Fourier magnitudes of the six depth images of a cube (Heczko, Keim, Saupe and Vranić, 2002).

use super::interleaved;
use crate::context::{AXIS_IMAGE_SIDE as SIDE, Context};
use crate::fourier::DftTable;
use crate::raster::Pixel;

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let frequencies = lowest_frequencies(size.div_ceil(6));
    let highest = frequencies.iter().map(|&(u, v)| u.max(v.abs())).max().unwrap_or(0);
    let waves = DftTable::new(SIDE, highest as usize + 1);
    let spectrum = |pixels: &[Pixel], back: f32| {
        let grey = |pixel: &Pixel| {
            if pixel.is_covered() { ((pixel.depth() - back).abs() * 255.0 + 0.5) as u8 } else { 0 }
        };
        let image: Vec<f32> = pixels.iter().map(|pixel| f32::from(grey(pixel)) / 255.0).collect();
        let columns: Vec<_> = (0..=highest).map(|u| waves.of_rows(&image, u)).collect();
        let magnitude = |&(u, v): &(isize, isize)| {
            let (real, imaginary) = &columns[u as usize];
            waves.of_complex(real, imaginary, v).length()
        };
        frequencies.iter().map(magnitude).collect()
    };
    let images = context.axis_images().iter();
    let spectra: Vec<_> = images
        .flat_map(|axis| [spectrum(&axis.nearest, 1.0), spectrum(&axis.farthest, 2.0)])
        .collect();
    interleaved(&spectra, size)
}

/// One of each conjugate pair, in growing squares about zero.
fn lowest_frequencies(count: usize) -> Vec<(isize, isize)> {
    let reach = count.isqrt() as isize;
    let half_plane = (0..=reach).flat_map(|u| (-reach..=reach).map(move |v| (u, v)));
    let mut frequencies: Vec<_> = half_plane.filter(|&(u, v)| u > 0 || v >= 0).collect();
    frequencies.sort_by_key(|&(u, v)| (u.max(v.abs()), u * u + v * v));
    frequencies.truncate(count);
    frequencies
}
