//! Litter is put around generated shapes, which must come back as they were.

use akin3d_litter::object;
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_shapes::{FAMILIES, assembly, random_pose};

fn object_area(mesh: &Mesh, seed: u64) -> f64 {
    object(&mesh.transformed(random_pose(seed))).area()
}

/// A shape with a diagonal of 40, above the middle of the plane z = 0 by `lift`.
fn figure(seed: u64, lift: f64) -> Mesh {
    let mesh = assembly(seed, 0);
    let bounds = mesh.bounds();
    let foot = mesh.origin + bounds.centre().with_z(bounds.low.z).as_dvec3();
    let scale = DAffine3::from_scale(DVec3::splat(40.0 / f64::from(bounds.size().length())));
    mesh.transformed(
        DAffine3::from_translation(lift * DVec3::Z) * scale * DAffine3::from_translation(-foot),
    )
}

fn add_box(mesh: &mut Mesh, foot: [f64; 3], sides: [f64; 3]) {
    let corner = |at: u32| DVec3::from([1, 2, 4].map(|bit| f64::from(at & bit != 0)));
    let points = (0..8).map(|at| (corner(at) - DVec3::new(0.5, 0.5, 0.0)) * DVec3::from(sides));
    let quads =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let solid = Mesh::from_points(&Vec::from_iter(points), triangles.collect());
    mesh.append(&solid, DAffine3::from_translation(foot.into()));
}

fn assert_removed(lift: f64, add_litter: impl Fn(&mut Mesh)) {
    for seed in 0..10 {
        let mut mesh = figure(seed, lift);
        let area = mesh.area();
        add_litter(&mut mesh);
        let left = object_area(&mesh, seed) / area;
        assert!((left - 1.0).abs() < 1e-4, "{seed}: {left}");
    }
}

#[test]
fn a_floor_is_left_out_whether_it_is_a_sheet_or_a_slab() {
    assert_removed(0.0, |mesh| add_box(mesh, [0.0, 0.0, -0.02], [70.0, 70.0, 0.01]));
    assert_removed(0.0, |mesh| add_box(mesh, [5.0, 0.0, -2.0], [150.0, 120.0, 2.1]));
}

#[test]
fn far_specks_are_left_out() {
    assert_removed(0.0, |mesh| {
        add_box(mesh, [150.0, 0.0, 0.0], [0.3; 3]);
        add_box(mesh, [0.0, -900.0, 40.0], [0.1; 3]);
    });
}

#[test]
fn pillars_and_their_raft_are_left_out() {
    assert_removed(6.0, |mesh| {
        let tops = Vec::from_iter(mesh.points().step_by(mesh.vertices.len() / 20));
        add_box(mesh, [0.0; 3], [44.0, 44.0, 1.0]);
        for (top, number) in tops.into_iter().zip(0..) {
            let shift = f64::from(number) / 20.0;
            add_box(mesh, [top.x + shift / 9.0, top.y, 0.5], [0.8, 0.8, top.z + shift]);
        }
    });
}

#[test]
fn a_colonnade_keeps_its_columns_and_a_pair_keeps_its_far_half() {
    let (mut temple, mut pair) = (Mesh::default(), Mesh::default());
    add_box(&mut temple, [0.0; 3], [40.0, 20.0, 1.0]);
    add_box(&mut temple, [0.0, 0.0, 15.0], [40.0, 20.0, 4.0]);
    for column in 0..16 {
        let [x, y] = [column / 2 * 5 - 18, column % 2 * 16 - 8].map(f64::from);
        add_box(&mut temple, [x, y, 0.5], [1.0, 1.0, 15.0]);
    }
    add_box(&mut pair, [0.0; 3], [10.0; 3]);
    add_box(&mut pair, [500.0, 0.0, 0.0], [3.0; 3]);
    for mesh in [temple, pair] {
        assert!((object_area(&mesh, 1) / mesh.area() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn everyday_things_have_no_litter() {
    for (family, seed) in FAMILIES.iter().flat_map(|family| (0..8).map(move |seed| (family, seed)))
    {
        let mesh = family.generate(seed);
        let left = object_area(&mesh, seed) / mesh.area();
        assert!((left - 1.0).abs() < 1e-4, "{} {seed}: {left}", family.name);
    }
}
