//! Fits the linear probe that tells upright pictures from others, and writes it to `weights/`.
//!
//! It is a ridge regression on generated shapes, so nothing that ships is fitted to anyone's models.

use std::error::Error;
use std::f64::consts::FRAC_PI_2;
use std::ops::ControlFlow;

use akin3d_mesh::Up;
use akin3d_mesh::glam::DAffine3;
use akin3d_shapes::FAMILIES;
use akin3d_vision::{DIMENSIONS, Image, ImageTower, Source, Threads};

/// One for each side that a shape can be seen from.
const MEMBERS_OF_A_FAMILY: u32 = 4;
/// Tests and benchmarks use small seeds, which must not give shapes that were fitted to.
const FIRST_SEED: u64 = 1 << 40;
/// As a multiple of the mean variance of a dimension.
const RIDGE: f32 = 10.0;
const ITERATIONS: usize = 500;

fn main() -> Result<(), Box<dyn Error>> {
    let tower = ImageTower::open(&Source::from_environment(), &|_| ControlFlow::Continue(()))?;
    // Each picture less the mean of its shape's six, so that the kind of shape says nothing.
    let mut samples: Vec<(Vec<f32>, f32)> = Vec::new();
    // Half way between upright pictures and others.
    let mut boundary = vec![0.0; DIMENSIONS];
    let shapes = FAMILIES.len() as f32 * MEMBERS_OF_A_FAMILY as f32;
    for family in FAMILIES {
        for member in 0..MEMBERS_OF_A_FAMILY {
            let rotation = DAffine3::from_rotation_z(f64::from(member) * FRAC_PI_2);
            let mesh = family.generate(FIRST_SEED + u64::from(member)).transformed(rotation);
            let pictures = Up::ALL.map(|up| tower.embed(&Image::of_mesh(&mesh, up), Threads::One));
            for (up, picture) in Up::ALL.into_iter().zip(&pictures) {
                let mut centred = picture.numbers().to_vec();
                pictures.iter().for_each(|other| add(&mut centred, -1.0 / 6.0, other.numbers()));
                samples.push((centred, f32::from(up == Up::Z) - 1.0 / 6.0));
                add(&mut boundary, if up == Up::Z { 0.5 } else { 0.1 } / shapes, picture.numbers());
            }
        }
    }

    let count = samples.len() as f32;
    let variance = samples.iter().map(|(sample, _)| dot(sample, sample)).sum::<f32>() / count;
    let mut probe = vec![0.0; DIMENSIONS];
    for _ in 0..ITERATIONS {
        let mut gradient = vec![0.0; DIMENSIONS];
        add(&mut gradient, RIDGE * variance / DIMENSIONS as f32, &probe);
        for (sample, target) in &samples {
            add(&mut gradient, (dot(sample, &probe) - target) / count, sample);
        }
        add(&mut probe, -1.0 / variance, &gradient);
    }
    probe.push(-dot(&probe, &boundary));
    let bytes: Vec<u8> = probe.into_iter().flat_map(f32::to_le_bytes).collect();
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/weights/upright.bin"), bytes)?)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(sums: &mut [f32], factor: f32, numbers: &[f32]) {
    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += factor * number);
}
