//! Fingerprints of generated shapes, and of pieces and assemblies that are made from them.

use akin3d_fingerprint::{Fingerprint, Hinges, Overlap, poses, share_only_stock};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_shapes::random_pose;

/// A lumpy sheet in which no two hinges are alike.
fn sculpture(seed: u32, side: u32) -> Mesh {
    let noise = |at: u32| (f64::from(at + 100_003 * seed) * 12.9898).sin() * 43_758.545 % 1.0;
    let point = |at: u32| {
        let lump = DVec3::from([0, 1, 2].map(|axis| 0.3 * noise(3 * at + axis)));
        DVec3::new(f64::from(at / side), f64::from(at % side), 0.0) + lump
    };
    let cells = (0..side * (side - 1)).filter(|at| at % side < side - 1);
    let triangles =
        cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    Mesh::from_points(&Vec::from_iter((0..side * side).map(point)), triangles.collect())
}

/// Some triangles as a text STL holds them: each with its own corners, of six digits.
fn soup(mesh: &Mesh, kept: std::ops::Range<usize>, transform: DAffine3) -> Mesh {
    let points = Vec::from_iter(mesh.points().map(|point| transform.transform_point3(point)));
    let rounded = |at: &u32| points[*at as usize].map(|it| format!("{it:.5e}").parse().unwrap());
    let corners = Vec::from_iter(mesh.triangles[kept].as_flattened().iter().map(rounded));
    let triangles = (0..corners.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    Mesh::from_points(&corners, triangles.collect())
}

fn overlap(query: &Mesh, stored: &Mesh, shapes: usize) -> Overlap {
    let query = Hinges::of(query, Fingerprint::QUERIED);
    Overlap::of([query.hashes(), &Fingerprint::of(stored).0], |_, _| shapes)
}

#[test]
fn a_turned_and_rescaled_tenth_and_its_whole_find_each_other_and_no_stranger() {
    for seed in 0..5 {
        let whole = sculpture(seed, 70);
        let moved = random_pose(seed.into()) * DAffine3::from_scale(DVec3::splat(2.54));
        let tenth = soup(&whole, 3000..3950, moved);
        assert!(overlap(&tenth, &whole, 1).is_convincing(), "{seed}");
        assert!(overlap(&whole, &tenth, 1).is_convincing(), "{seed}");
        assert!(!overlap(&tenth, &sculpture(seed + 9, 70), 1).is_promising(), "{seed}");
    }
}

#[test]
fn a_stored_fingerprint_is_the_start_of_a_querys() {
    let mesh = sculpture(1, 150);
    let stored = Fingerprint::from_bytes(&Fingerprint::of(&mesh).to_bytes());
    assert_eq!(stored.0, Hinges::of(&mesh, Fingerprint::QUERIED).hashes()[..Fingerprint::STORED]);
}

#[test]
fn hinges_that_hundreds_of_shapes_have_are_no_evidence() {
    let on_base = |seed| {
        let mut mesh = sculpture(99, 30);
        mesh.append(&sculpture(seed, 30), DAffine3::from_translation(5.0 * DVec3::Z));
        mesh
    };
    assert!(overlap(&on_base(1), &on_base(2), 2).is_convincing());
    assert!(!overlap(&on_base(1), &on_base(2), 200).is_convincing());
    let [a, b] = [1, 2].map(|seed| Fingerprint::of(&on_base(seed)).0);
    assert!(share_only_stock([&a, &b], |_, _| 200) && !share_only_stock([&a, &b], |_, _| 2));
}

#[test]
fn matched_hinges_give_each_placement_with_its_scale_and_hand() {
    let part = sculpture(3, 12);
    let placements = [[1.0; 3], [3.0; 3], [-0.5, 0.5, 0.5]].map(DVec3::from);
    let placements =
        [0, 1, 2].map(|at| random_pose(at as u64) * DAffine3::from_scale(placements[at]));
    let mut plate = sculpture(4, 20);
    placements.iter().for_each(|&placement| plate.append(&part, placement));
    let found = poses(&Hinges::of(&part, 1024), &Hinges::of(&plate, 4096), |_| 1.0, 8);
    assert_eq!(found.len(), 3);
    for placement in placements {
        let pose = found.iter().find(|pose| pose.transform.abs_diff_eq(placement, 1e-2));
        assert!(pose.is_some_and(|pose| !pose.inside_out), "{placement} in {found:?}");
    }
}

#[test]
fn the_wall_of_a_cavity_is_inside_out() {
    let part = sculpture(3, 12);
    let mut cavity = part.clone();
    cavity.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    assert!(poses(&Hinges::of(&part, 256), &Hinges::of(&cavity, 256), |_| 1.0, 1)[0].inside_out);
}
