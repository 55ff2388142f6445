//! A descriptor sees the shape, and not how or where the mesh holds it.

use akin3d_describe::{Error, describe, parse_set};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DQuat, DVec3, EulerRot};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::solids::{cuboid, lopsided};

/// Fails unless every descriptor puts `copy` much nearer to the lopsided shape than a plain bar is.
fn assert_nearly_unchanged(copy: &Mesh, share: f32) {
    let set = parse_set("all").unwrap();
    let meshes = [&lopsided(), copy, &cuboid(DVec3::new(9.0, 3.0, 2.0))];
    let [original, copy, other] = meshes.map(|mesh| describe(mesh, &set).unwrap());
    for (index, descriptor) in set.iter().enumerate() {
        let distance = |to: &[Vec<u8>]| descriptor.space().distance(&original[index], &to[index]);
        let moved = distance(&copy) / distance(&other);
        assert!(moved < share, "{descriptor} moved {moved} of the way to another shape");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_turn_a_shift_and_a_scale_change_nearly_nothing(
        [yaw, pitch, roll] in [-3.0..3.0, -3.0..3.0, -3.0..3.0],
        shift in [-1e6..1e6, -1e6..1e6, -1e6..1e6],
        decades in -4.0..4.0,
    ) {
        let turn = DQuat::from_euler(EulerRot::XYZ, yaw, pitch, roll);
        let placing = DAffine3::from_scale_rotation_translation(DVec3::splat(10f64.powf(decades)), turn, shift.into());
        assert_nearly_unchanged(&lopsided().transformed(placing), 0.03);
    }

    #[test]
    fn the_order_of_triangles_and_corners_changes_nearly_nothing(
        triangles in Just(lopsided().triangles).prop_shuffle(),
    ) {
        let triangles = triangles.into_iter().map(|[a, b, c]| [b, c, a]).collect();
        assert_nearly_unchanged(&Mesh { triangles, ..lopsided() }, 0.15);
    }
}

#[test]
fn subdivision_changes_nearly_nothing() {
    assert_nearly_unchanged(&lopsided().subdivided(), 0.2);
    assert_nearly_unchanged(&lopsided().subdivided().subdivided(), 0.2);
}

#[test]
fn flat_thin_huge_and_tiny_meshes_get_finite_vectors() {
    let set = parse_set("all").unwrap();
    for size in [[1.0, 2.0, 0.0], [1e6, 1.0, 1.0], [1e30, 2e30, 3e30], [1e-30, 2e-30, 3e-30]] {
        for mesh in
            [cuboid(size.into()), (0..5).fold(cuboid(size.into()), |mesh, _| mesh.subdivided())]
        {
            for (descriptor, vector) in set.iter().zip(describe(&mesh, &set).unwrap()) {
                let numbers = descriptor.space().decode(&vector);
                assert!(
                    numbers.iter().all(|number| number.is_finite()),
                    "{descriptor} of {size:?}"
                );
            }
        }
    }
}

#[test]
fn a_mesh_without_area_is_refused() {
    let set = parse_set("default").unwrap();
    assert_eq!(describe(&cuboid(DVec3::X), &set), Err(Error::NoSurface));
    assert_eq!(describe(&Mesh::default(), &set), Err(Error::NoSurface));
}
