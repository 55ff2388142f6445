//! The paper's best five on shapes whose values follow from a formula.

use std::f32::consts::PI;

use akin3d_mesh::glam::DVec3;

use crate::solids::{cuboid, numbers, sphere};

pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn the_mean_depth_of_a_sphere_is_a_disc_and_half_a_ball() {
    for mean in &numbers(&sphere(), "depth-buffer")[..6] {
        assert_near(*mean, PI / 8.0 + PI / 12.0, 0.015);
    }
}

#[test]
fn a_cube_has_three_two_one_or_no_faces_in_a_voxel() {
    let shares = numbers(&cuboid(DVec3::new(1.002, 1.001, 1.0)), "voxel");
    for (cell, share) in shares.iter().enumerate() {
        let faces =
            [cell / 49, cell / 7 % 7, cell % 7].iter().filter(|&&at| at == 0 || at == 6).count();
        assert_near(*share, faces as f32 / (6.0 * 49.0), 4e-4);
    }
}

#[test]
fn a_sphere_has_only_the_constant_harmonic() {
    for (name, modulus) in [("rays-sh", 1.0), ("complex", 2f32.sqrt())] {
        let magnitudes = numbers(&sphere(), name);
        assert_near(magnitudes[0], modulus * (4.0 * PI).sqrt(), 0.03);
        assert!(magnitudes[1..].iter().all(|&magnitude| magnitude < 0.02), "{name}");
    }
}

#[test]
fn the_contour_of_a_square_has_its_known_mean_and_only_every_fourth_frequency() {
    let magnitudes = numbers(&cuboid(DVec3::new(1.002, 1.001, 1.0)), "silhouette");
    assert_near(magnitudes[0], 4.0 / PI * (1.0 + 2f32.sqrt()).ln(), 0.02);
    for (frequency, magnitude) in magnitudes.iter().step_by(3).enumerate().take(9).skip(1) {
        assert_eq!(*magnitude > 0.01, frequency % 4 == 0, "{frequency}");
    }
}
