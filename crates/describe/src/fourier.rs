//! The lowest frequencies of a discrete Fourier transform. So few are needed that dot products with
//! a table are faster than an FFT.

use std::f32::consts::TAU;

use akin3d_mesh::glam::Vec2;

use crate::dot::dot;

/// A complex number, as its real and imaginary parts; `a.rotate(b)` is the product.
pub type Complex = Vec2;

/// Complex numbers, as all the real parts and all the imaginary parts.
pub type Signal = (Vec<f32>, Vec<f32>);

/// The waves e^(−2πi·k·n/length) for each frequency k below a limit.
pub struct DftTable {
    length: usize,
    cosines: Vec<f32>,
    sines: Vec<f32>,
}

impl DftTable {
    /// `length` must be a multiple of 8.
    pub fn new(length: usize, frequencies: usize) -> Self {
        assert_eq!(length % 8, 0);
        let turns: Vec<Complex> =
            (0..length).map(|n| Vec2::from_angle(-TAU * n as f32 / length as f32)).collect();
        let waves = (0..frequencies).flat_map(|k| (0..length).map(move |n| k * n % length));
        let (cosines, sines) = waves.map(|step| (turns[step].x, turns[step].y)).unzip();
        Self { length, cosines, sines }
    }

    /// The coefficient of each row of a real image, as real and imaginary parts.
    pub fn of_rows(&self, image: &[f32], frequency: isize) -> Signal {
        let rows = image.chunks_exact(self.length);
        rows.map(|row| <(f32, f32)>::from(self.coefficient(row, frequency))).unzip()
    }

    /// Like [`DftTable::coefficient`], for a complex signal.
    pub fn of_complex(&self, real: &[f32], imaginary: &[f32], frequency: isize) -> Complex {
        self.coefficient(real, frequency) + self.coefficient(imaginary, frequency).perp()
    }

    /// The mean of a real signal times the wave of `frequency`, which may be negative.
    pub fn coefficient(&self, signal: &[f32], frequency: isize) -> Complex {
        let wave =
            frequency.unsigned_abs() * self.length..(frequency.unsigned_abs() + 1) * self.length;
        let (real, imaginary) =
            (dot(signal, &self.cosines[wave.clone()]), dot(signal, &self.sines[wave]));
        Vec2::new(real, if frequency < 0 { -imaginary } else { imaginary }) / self.length as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sine_has_half_its_amplitude_at_its_frequency_and_nothing_elsewhere() {
        let signal: Vec<f32> = (0..32).map(|n| 4.0 * (TAU * 3.0 * n as f32 / 32.0).sin()).collect();
        let waves = DftTable::new(32, 5);
        assert!(waves.coefficient(&signal, 3).abs_diff_eq(Vec2::new(0.0, -2.0), 1e-5));
        assert!(waves.coefficient(&signal, -3).abs_diff_eq(Vec2::new(0.0, 2.0), 1e-5));
        assert!(waves.coefficient(&signal, 2).length() < 1e-5);
    }
}
