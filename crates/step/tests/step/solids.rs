//! Closed bodies: their area, their volume and how far the mesh lies from them.

use std::f64::consts::{FRAC_PI_4, PI};

use crate::writer::{File, ORIGIN, X, Z, assert_within, volume};

fn cylinder(file: &mut File, radius: f64, height: f64) -> String {
    let (bottom, top) = (file.ring(radius, 0.0), file.ring(radius, height));
    let side = file.upright("CYLINDRICAL_SURFACE", 0.0, &format!(",{radius:E}"));
    let (floor, roof) = (file.upright("PLANE", 0.0, ""), file.upright("PLANE", height, ""));
    let faces = [
        file.face(&side, true, &[&[(&bottom, true)], &[(&top, false)]]),
        file.face(&floor, false, &[&[(&bottom, false)]]),
        file.face(&roof, true, &[&[(&top, true)]]),
    ];
    file.sheet(&faces)
}

#[test]
fn a_cylinder_is_closed_and_keeps_its_area_from_foil_to_wire() {
    for (radius, height) in [(5.0, 12.0), (100.0, 0.01), (0.05, 1000.0)] {
        let mut file = File::default();
        let body = cylinder(&mut file, radius, height);
        let mesh = file.mesh_of(&body);
        assert_within(mesh.area(), 2.0 * PI * radius * (radius + height), 0.003);
        assert_within(volume(&mesh), PI * radius * radius * height, 0.01);
        assert!(mesh.triangles.len() < 400, "{}", mesh.triangles.len());
    }
}

#[test]
fn a_model_gets_the_same_triangles_at_any_size() {
    let [small, large] = [1e-3, 1e4].map(|scale| {
        let mut file = File::default();
        let body = cylinder(&mut file, 5.0 * scale, 12.0 * scale);
        file.mesh_of(&body).triangles.len()
    });
    assert_eq!(small, large);
}

#[test]
fn a_whole_sphere_lies_within_the_tolerance_that_is_reported() {
    let mut file = File::default();
    let surface = file.upright("SPHERICAL_SURFACE", 0.0, ",7.");
    let face = file.face(&surface, true, &[]);
    let body = file.sheet(&[face]);
    file.product("ball", &[&body], 1.0);
    let scene = file.read().unwrap();
    let mesh = scene.to_mesh();
    let depth =
        |[a, b, c]: [glam::Vec3; 3]| 7.0 - (mesh.origin + ((a + b + c) / 3.0).as_dvec3()).length();
    let deepest = mesh.corners().map(depth).fold(0.0, f64::max);
    assert!(deepest <= scene.meshing_tolerance && scene.meshing_tolerance < 0.002 * 14.0);
    assert_within(mesh.area(), 4.0 * PI * 49.0, 0.003);
    assert_within(volume(&mesh), 4.0 / 3.0 * PI * 343.0, 0.01);
}

#[test]
fn a_whole_torus_is_closed() {
    for (major, minor) in [(10.0, 2.0), (100.0, 0.1), (3.0, 3.0)] {
        let mut file = File::default();
        let surface = file.upright("TOROIDAL_SURFACE", 0.0, &format!(",{major:E},{minor:E}"));
        let face = file.face(&surface, true, &[]);
        let mesh = file.mesh_of_faces(&[face]);
        assert_within(mesh.area(), 4.0 * PI * PI * major * minor, 0.005);
        assert_within(volume(&mesh), 2.0 * PI * PI * major * minor * minor, 0.015);
    }
}

#[test]
fn a_torus_that_crosses_its_axis_is_an_apple_or_a_lemon() {
    // Pappus: an arc of radius 5 whose centre is 3 from the axis, on one side or the other.
    let area = |offset: f64| 4.0 * PI * 5.0 * (offset * (-offset / 5.0).acos() + 4.0);
    for (kind, sizes, offset) in [
        ("DEGENERATE_TOROIDAL_SURFACE", ",3.,5.,.T.", 3.0),
        ("DEGENERATE_TOROIDAL_SURFACE", ",3.,5.,.F.", -3.0),
        ("TOROIDAL_SURFACE", ",-3.,5.", -3.0),
    ] {
        let mut file = File::default();
        let surface = file.upright(kind, 0.0, sizes);
        let face = file.face(&surface, true, &[]);
        let mesh = file.mesh_of_faces(&[face]);
        assert_within(mesh.area(), area(offset), 0.005);
        assert!(volume(&mesh) > 0.0);
    }
}

#[test]
fn a_cone_closes_at_its_apex_on_either_nappe_and_with_its_angle_in_degrees() {
    for (height, angle) in [(4.0, FRAC_PI_4), (-4.0, FRAC_PI_4), (4.0, 45.0), (-4.0, -FRAC_PI_4)] {
        let mut file = File::default();
        let rim = file.ring(4.0, height);
        let axes = file.axes(ORIGIN, Z, X);
        let cone = file.add(format!("CONICAL_SURFACE('',{axes},0.,{angle:E})"));
        let face = file.face(&cone, true, &[&[(&rim, false)]]);
        assert_within(file.mesh_of_faces(&[face]).area(), PI * 4.0 * 32f64.sqrt(), 0.003);
    }
}

#[test]
fn a_faceted_box_is_exact_and_reports_no_tolerance() {
    let mut file = File::default();
    let block = file.block([1.0, 2.0, 3.0]);
    file.product("", &[&block], 1.0);
    let scene = file.read().unwrap();
    assert_eq!((scene.triangle_count(), scene.meshing_tolerance), (12, 0.0));
    assert_within(scene.to_mesh().area(), 22.0, 1e-9);
    assert_within(volume(&scene.to_mesh()), 6.0, 1e-6);
}

#[test]
fn a_body_given_both_exact_and_tessellated_counts_once() {
    for (x, area) in [(1.0, 6.0), (9.0, 6.5)] {
        let mut file = File::default();
        let block = file.block([1.0; 3]);
        let list =
            file.add(format!("COORDINATES_LIST('',3,(({x:E},0.,0.),({x:E},1.,0.),({x:E},0.,1.)))"));
        let face = file.add(format!("TRIANGULATED_FACE('',{list},3,(),$,(),((1,2,3)))"));
        let shell = file.add(format!("TESSELLATED_SHELL('',({face}),$)"));
        file.product("", &[&block, &shell], 1.0);
        assert_within(file.read().unwrap().to_mesh().area(), area, 1e-9);
    }
}
