//! The paper's other ten descriptors on shapes whose values follow from a formula.

use std::f32::consts::PI;

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DVec3, dvec3};

use crate::known_shapes::assert_near;
use crate::solids::{cuboid, numbers, sphere};

/// Nearly a cube, but with principal axes along its edges.
fn cube() -> Mesh {
    cuboid(dvec3(1.002, 1.001, 1.0))
}

/// The mean distance of a unit cube's surface from its centre.
const CUBE_MEAN_RADIUS: f32 = 0.6404;

/// The numbers of a descriptor that stores square roots, as they were before.
fn squares(mesh: &Mesh, name: &str) -> Vec<f32> {
    numbers(mesh, name).iter().map(|root| root * root).collect()
}

/// A surface over the unit square.
fn sheet(place: impl Fn(f64, f64) -> DVec3) -> Mesh {
    let points: Vec<DVec3> =
        (0..41 * 41).map(|i| place(f64::from(i % 41) / 40.0, f64::from(i / 41) / 40.0)).collect();
    let corners = (0..40 * 41).filter(|i| i % 41 < 40);
    Mesh::from_points(
        &points,
        corners.flat_map(|i| [[i, i + 1, i + 42], [i, i + 42, i + 41]]).collect(),
    )
}

#[test]
fn the_fourier_transform_of_a_sphere_is_a_sinc() {
    let magnitudes = numbers(&sphere(), "3ddft");
    // One wave spans four radii. The frequencies: zero, 3 of length 1, 6 of √2 and 4 of √3.
    let lengths = [1.0; 3].into_iter().chain([2f32.sqrt(); 6]).chain([3f32.sqrt(); 4]);
    assert_near(magnitudes[0], 1.0, 1e-4);
    for (magnitude, length) in magnitudes[1..].iter().zip(lengths) {
        let phase = length * PI / 2.0;
        assert_near(*magnitude, phase.sin() / phase, 0.01);
    }
}

#[test]
fn the_mean_shading_of_a_cube_is_its_known_integral() {
    // Over one face, the cosine integrates to 2√2·atan(1/√2).
    let integral = 6.0 * 8f32.sqrt() * 0.5f32.sqrt().atan();
    assert_near(numbers(&cube(), "shading")[0], integral / (4.0 * PI).sqrt(), 0.03);
}

#[test]
fn each_ray_of_an_icosahedron_meets_a_cube_at_the_same_distance() {
    let golden = (1.0 + 5f32.sqrt()) / 2.0;
    for distance in numbers(&cube(), "ray-based:12") {
        assert_near(distance, 0.5 * golden.hypot(1.0) / golden / CUBE_MEAN_RADIUS, 0.02);
    }
}

#[test]
fn a_cube_lies_in_the_sets_of_its_faces_edges_and_corners() {
    // Five cells a side make ten sets, and the cube spans this much of each cell beside the middle.
    let middle = 0.8 * CUBE_MEAN_RADIUS;
    let beside = 1.0 - middle;
    let mut shares = numbers(&cube(), "rotation-invariant:10");
    shares.retain(|&share| share > 0.0);
    assert_eq!(shares.len(), 3);
    for expected in [middle * middle, 2.0 * middle * beside, beside * beside] {
        assert!(shares.iter().any(|share| (share - expected).abs() < 0.005), "{shares:?}");
    }
}

#[test]
fn a_disc_has_energy_in_even_bands_only() {
    let disc = sheet(|r, turn| {
        let (sin, cos) = (turn * std::f64::consts::TAU).sin_cos();
        dvec3(1.01 * r * cos, r * sin, 0.01 * (turn * 160.0 * std::f64::consts::FRAC_PI_4).cos())
    });
    let norms = numbers(&disc, "harmonics-3d");
    // On the ninth of 14 spheres it is a thin equator, whose band l has the norm √(2l+1)·|Pₗ(0)|.
    let band = |l: usize| norms[14 * l + 8] / norms[8];
    for (l, expected) in [(1, 0.0), (2, 5f32.sqrt() / 2.0), (3, 0.0), (4, 9.0 / 8.0)] {
        assert_near(band(l), expected, 0.1);
    }
}

#[test]
fn distances_on_a_sphere_have_a_density_that_rises_evenly() {
    // The density is d/2 up to 2, with a mean of 4/3, so each of 12 bins spans a third.
    for (bin, share) in squares(&sphere(), "d2:12").into_iter().enumerate() {
        assert_near(share, if bin < 6 { (2 * bin + 1) as f32 / 36.0 } else { 0.0 }, 0.004);
    }
}

#[test]
fn the_cords_of_a_sphere_have_one_length_and_angles_spread_as_a_sine() {
    for (bin, shares) in squares(&sphere(), "cords:24").chunks(3).enumerate() {
        let cosine = |edge: usize| (PI * edge as f32 / 8.0).cos();
        assert_near(shares[0], (cosine(bin) - cosine(bin + 1)) / 2.0, 0.004);
        assert_near(shares[1], (cosine(bin) - cosine(bin + 1)) / 2.0, 0.004);
        assert_eq!(shares[2], f32::from(bin == 2));
    }
}

#[test]
fn a_sphere_has_its_known_moments() {
    let mut expected = [0.0; 31];
    // x², y², z²; x⁴, y⁴, z⁴; x²y², x²z², y²z².
    for (places, moment) in
        [([0, 2, 5], 1.0 / 3.0), ([16, 20, 30], 0.2), ([18, 25, 27], 1.0 / 15.0)]
    {
        places.into_iter().for_each(|place| expected[place] = moment);
    }
    for (found, expected) in squares(&sphere(), "moments").into_iter().zip(expected) {
        assert_near(found, expected, 0.002);
    }
}

#[test]
fn a_sphere_is_a_cap_a_tube_a_ridge_and_a_saddle_a_saddle() {
    let tube = sheet(|x, turn| {
        let (sin, cos) = (turn * std::f64::consts::TAU).sin_cos();
        dvec3(6.0 * x, cos, sin)
    });
    // A catenoid, whose principal curvatures are opposite everywhere.
    let saddle = sheet(|x, turn| {
        let (x, (sin, cos)) = (2.0 * x - 1.0, (turn * std::f64::consts::TAU).sin_cos());
        dvec3(x, x.cosh() * cos, x.cosh() * sin)
    });
    for (mesh, index) in [(sphere(), 1.0), (tube, 0.75), (saddle, 0.5)] {
        let shares = numbers(&mesh, "curvature:102");
        let near = (0..100).filter(|&bin| ((bin as f32 + 0.5) / 100.0 - index).abs() < 0.08);
        let share: f32 = near.map(|bin| shares[2 + bin]).sum();
        let inner = 1.0 - shares[1];
        assert!(inner > 0.8 && share > 0.85 * inner, "{share} of {inner} near {index}");
    }
}

#[test]
fn a_rectangle_is_flat_with_a_narrow_border_and_has_no_volume() {
    let rectangle = sheet(|x, y| dvec3(2.0 * x, y, 0.0));
    let shares = numbers(&rectangle, "curvature");
    assert_near(shares[0] + shares[1], 1.0, 1e-4);
    assert!((0.03..0.2).contains(&shares[1]), "{}", shares[1]);
    assert!(squares(&rectangle, "volume").iter().sum::<f32>() < 1e-3);
}

#[test]
fn a_cube_has_the_same_volume_in_every_pyramid() {
    for share in squares(&cube(), "volume") {
        assert_near(486.0 * share, 1.0, 0.1);
    }
}
