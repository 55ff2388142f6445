//! `akin3d compare`.

use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Sandbox, box_stl};

/// The path of a file in tests/faults.
pub fn fault(name: &str) -> String {
    let faults = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/faults");
    faults.join(name).to_str().unwrap().into()
}

fn compare(a: &str, b: &str) -> Value {
    Sandbox::new().json(&["compare", &fault(a), &fault(b)])
}

#[test]
fn a_turned_cube_with_other_diagonals_is_the_same() {
    let found = compare("match-cube.stl", "match-cube-turned.stl");
    assert_eq!((&found["verdict"], &found["scale"]), (&"same".into(), &1.0.into()));
    assert!(found["deviation"].as_f64().unwrap() < 1e-6);
}

#[test]
fn a_handed_part_and_its_mirror_image_are_mirrored() {
    assert_eq!(compare("match-hand.stl", "match-hand-mirrored.stl")["verdict"], "mirrored");
}

#[test]
fn a_part_exported_in_other_units_is_scaled_and_not_mirrored() {
    let found = compare("match-hand.stl", "match-hand-reexported.stl");
    assert_eq!((&found["verdict"], &found["scale"]), (&"scaled".into(), &25.4.into()));
    let rows: [[f64; 4]; 4] = serde_json::from_value(found["transform"].clone()).unwrap();
    assert_eq!(rows[3], [0.0, 0.0, 0.0, 1.0]);
    assert!((rows[0][0].hypot(rows[0][1]).hypot(rows[0][2]) - 25.4).abs() < 1e-4);
}

#[test]
fn a_file_is_identical_to_itself_and_different_from_another_shape() {
    assert_eq!(compare("match-hand.stl", "match-hand.stl")["verdict"], "identical");
    let found = compare("match-hand.stl", "match-cube.stl");
    assert_eq!(found["verdict"], "different");
    assert!(found["deviation"].as_f64().unwrap() > 0.01);
}

#[test]
fn files_whose_materials_differ_are_the_same_but_not_identical() {
    let sandbox = Sandbox::new();
    for colour in ["red", "blue"] {
        sandbox
            .write(format!("{colour}/a.obj"), "mtllib a.mtl\nv 0 0 0\nv 3 0 0\nv 0 4 0\nf 1 2 3\n");
        sandbox.write(format!("{colour}/a.mtl"), format!("newmtl {colour}\n"));
    }
    assert_eq!(sandbox.json(&["compare", "red/a.obj", "blue/a.obj"])["verdict"], "same");
}

#[test]
fn a_missing_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.stl", box_stl([1.0, 2.0, 3.0]));
    assert!(sandbox.failure(1, &["compare", "a.stl", "gone.stl"]).contains("gone.stl"));
}
