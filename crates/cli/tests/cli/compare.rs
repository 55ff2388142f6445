//! `akin3d compare`.

use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, box_stl};

/// The path of a file in tests/faults.
pub fn fault(name: &str) -> String {
    let faults = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/faults");
    faults.join(name).to_str().unwrap().into()
}

/// The path of a file in tests/revisions.
pub fn case(name: &str) -> String {
    fault(&format!("../revisions/{name}"))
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
    let found =
        Sandbox::new().json(&["compare", &fault("match-hand.stl"), &case("edits/plate-v1.stl")]);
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

/// Checks numbers to within 5%, or 0.05 for small ones.
#[track_caller]
fn assert_about(found: &Value, expected: &[f64]) {
    let found: Vec<f64> = serde_json::from_value(found.clone()).unwrap();
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 0.05 * b.abs().max(1.0);
    assert!(found.iter().zip(expected).all(is_close), "{found:?} is not {expected:?}");
}

#[test]
fn each_edit_of_a_plate_is_listed_once_with_its_size() {
    let sandbox = Sandbox::new();
    for (name, kind, area, depth, extents) in [
        ("v2-pocket", "removed", 288.0, 3.0, [12.0, 12.0, 3.0]),
        ("v3-boss", "added", 288.0, 3.0, [12.0, 12.0, 3.0]),
        ("v4-hole", "removed", 150.8, 4.0, [8.0, 8.0, 6.0]),
        ("v5-widerhole", "removed", 188.5, 5.0, [10.0, 10.0, 6.0]),
    ] {
        let edited = case(&format!("edits/plate-{name}.stl"));
        let found = sandbox.json(&["compare", &case("edits/plate-v1.stl"), &edited]);
        let [change] = &found["changes"].as_array().unwrap()[..] else { panic!("{found}") };
        assert_eq!((&found["verdict"], &change["kind"]), (&"revised".into(), &kind.into()));
        assert_about(
            &json!([change["area"], change["depth"], found["deviation_mm"]]),
            &[area, depth, depth],
        );
        assert_about(&change["extents"], &extents);
        // The plate is symmetric, and is not turned over for nothing.
        assert_about(&json!([0, 1, 2].map(|axis| &found["transform"][axis][axis])), &[1.0; 3]);
    }
}

#[test]
fn a_faithful_export_is_remeshed_and_a_stale_one_has_its_changes_listed() {
    let (sandbox, step) = (Sandbox::new(), case("stale/carrier.step"));
    for (name, verdict, changes) in [
        ("export", "remeshed", 0),
        ("stale-0.4-shorter", "near", 1),
        ("stale-wider-holes", "near", 2),
    ] {
        let found = sandbox.json(&["compare", &step, &case(&format!("stale/{name}.stl"))]);
        assert_eq!(
            (&found["verdict"], found["changes"].as_array().unwrap().len()),
            (&verdict.into(), changes)
        );
    }
    let lenient = ["compare", &step, &case("stale/stale-wider-holes.stl"), "--tolerance", "0.2"];
    assert_eq!(sandbox.json(&lenient)["verdict"], "remeshed");
}

#[test]
fn the_text_is_a_sentence_and_a_list_in_millimetres() {
    let text = Sandbox::new().text(&[
        "compare",
        &case("edits/plate-v1.stl"),
        &case("edits/plate-v2-pocket.stl"),
    ]);
    assert!(text.starts_with("revised: B is a changed version of A.\n"), "{text}");
    assert!(text.contains("removed  12 x 12 x 3 mm at (") && !text.contains("transform"), "{text}");
}

#[test]
fn any_scale_finds_a_rescaled_near_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("a.stl", box_stl([10.0, 20.0, 30.0]));
    sandbox.write("b.stl", box_stl([30.0, 60.0, 90.5]));
    assert_eq!(sandbox.json(&["compare", "a.stl", "b.stl"])["verdict"], "different");
    let found = sandbox.json(&["compare", "a.stl", "b.stl", "--any-scale"]);
    assert_eq!(found["verdict"], "near");
    assert_about(&json!([found["scale"]]), &[3.0]);
}

#[test]
fn a_bad_tolerance_or_picture_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("a.stl", box_stl([1.0, 2.0, 3.0]));
    for (option, value, status, cause) in [
        ("--tolerance", "-1", 2, "0 or more"),
        ("--tolerance", "nan", 2, "0 or more"),
        ("--picture", "a.stl", 2, "must end in .png"),
        ("--picture", "a.stl/a.png", 1, "a.stl/a.png"),
    ] {
        assert!(
            sandbox.failure(status, &["compare", "a.stl", "a.stl", option, value]).contains(cause)
        );
    }
    sandbox.text(&["compare", "a.stl", "a.stl", "--picture", "a.png"]);
    assert!(std::fs::read(sandbox.path("a.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_picture_stands_a_model_the_way_up_that_its_file_declares() {
    let sandbox = Sandbox::new();
    let is_drawn_tall = |up: &str| {
        let spike_along_y = format!(
            r##"<COLLADA><asset><up_axis>{up}</up_axis></asset><library_geometries><geometry><mesh>
            <source id="p"><float_array>0 0 0 1 0 0 0 0 2 0 30 0</float_array></source>
            <vertices><input semantic="POSITION" source="#p"/></vertices>
            <triangles><p>0 1 2 0 3 1 1 3 2 2 3 0</p></triangles>
            </mesh></geometry></library_geometries></COLLADA>"##
        );
        sandbox.write("a.dae", spike_along_y);
        sandbox.text(&["compare", "a.dae", "a.dae", "--picture", "a.png"]);
        let file = std::io::Cursor::new(std::fs::read(sandbox.path("a.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let row_bytes = reader.next_frame(&mut bytes).unwrap().line_size;
        // The panels lie between the titles and the legend.
        let rows = bytes.chunks(row_bytes).skip(36).take(480);
        rows.filter(|row| row.iter().any(|&level| level < 250)).count() > 400
    };
    assert_eq!(["Y_UP", "Z_UP"].map(is_drawn_tall), [true, false]);
}
