//! `akin3d where-used` and `akin3d search --parts`.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, box_stl};

/// One STL file of boxes, each given by its sides and its lowest corner.
fn plate(boxes: &[([f64; 3], [f64; 3])]) -> String {
    let mut stl = String::new();
    for &(sides, corner) in boxes {
        for line in box_stl(sides).lines() {
            let Some(numbers) = line.strip_prefix("vertex ") else {
                writeln!(stl, "{line}").unwrap();
                continue;
            };
            let moved = numbers
                .split(' ')
                .zip(corner)
                .map(|(number, by)| number.parse::<f64>().unwrap() + by);
            writeln!(
                stl,
                "vertex {}",
                moved.map(|it| format!("{it:.6}")).collect::<Vec<_>>().join(" ")
            )
            .unwrap();
        }
    }
    stl
}

fn uses(found: &Value) -> Value {
    let name =
        |usage: &Value| usage["path"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([name(it), it["verdict"], it["count"]]))
        .collect()
}

fn library() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m/part.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.write("m/larger.stl", box_stl([2.0, 4.0, 6.0]));
    sandbox.write("m/flat.stl", box_stl([9.0, 9.0, 1.0]));
    sandbox.write(
        "m/plate.stl",
        plate(&[
            ([1.0, 2.0, 3.0], [100.0, 0.0, 0.0]),
            ([3.0, 1.0, 2.0], [200.0, 0.0, 0.0]),
            ([3.0, 6.0, 9.0], [300.0, 0.0, 0.0]),
            ([1.0, 1.0, 40.0], [400.0, 0.0, 0.0]),
        ]),
    );
    sandbox.json(&["index", "m"]);
    sandbox
}

#[test]
fn a_part_is_found_on_a_plate_with_its_count_and_places() {
    let found = library().json(&["where-used", "m/part.stl"]);
    assert_eq!(uses(&found), json!([["plate.stl", "same", 2], ["plate.stl", "scaled", 1]]));
    for (placement, expected) in [(0, 100.5), (1, 201.5)] {
        let row = &found["results"][0]["placements"][placement]["transform"][0];
        let [x, y, z, shift]: [f64; 4] = serde_json::from_value(row.clone()).unwrap();
        assert!((0.5 * x + y + 1.5 * z + shift - expected).abs() < 1e-3);
    }
}

#[test]
fn a_plate_that_arrives_after_the_first_question_is_found() {
    let sandbox = library();
    sandbox.json(&["where-used", "m/flat.stl"]);
    sandbox.write("m/new.stl", plate(&[([9.0, 9.0, 1.0], [0.0; 3]), ([5.0; 3], [50.0; 3])]));
    sandbox.json(&["index", "m"]);
    assert_eq!(uses(&sandbox.json(&["where-used", "m/flat.stl"])), json!([["new.stl", "same", 1]]));
}

#[test]
fn a_part_of_two_shells_is_found_only_where_both_are_in_place() {
    let hollow = |x: f64, cavity: f64| {
        [([10.0, 20.0, 30.0], [x, 0.0, 0.0]), ([2.0, 2.0, 2.0], [x + cavity, 3.0, 5.0])]
    };
    let sandbox = Sandbox::new();
    sandbox.write("part.stl", plate(&hollow(0.0, 1.0)));
    sandbox.write(
        "m/plate.stl",
        plate(
            &[hollow(50.0, 1.0), hollow(100.0, 1.0), hollow(150.0, 2.0), hollow(200.0, 7.0)]
                .concat(),
        ),
    );
    sandbox.json(&["index", "m"]);
    let found = sandbox.json(&["where-used", "part.stl"]);
    assert_eq!(uses(&found), json!([["plate.stl", "same", 2], ["plate.stl", "mirrored", 1]]));
}

#[test]
fn each_instance_of_a_gltf_mesh_counts() {
    let sandbox = Sandbox::new();
    let corners = [0f32, 0., 0., 3., 0., 0., 0., 4., 0.];
    sandbox.write("m/scene.bin", corners.map(f32::to_le_bytes).as_flattened());
    let millimetres = [0.001; 3];
    let scene = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [
            {"mesh": 0, "scale": millimetres},
            {"mesh": 0, "scale": millimetres, "translation": [0.1, 0, 0]},
            {"mesh": 0, "scale": [0.001, 0.002, 0.001]},
        ],
        "meshes": [{"name": "fin", "primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [3, 4, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "scene.bin", "byteLength": 36}],
    });
    sandbox.write("m/scene.gltf", scene.to_string());
    sandbox.write("fin.obj", "v 0 0 0\nv 3 0 0\nv 0 0 4\nf 1 2 3\n");
    sandbox.json(&["index", "m"]);
    let found = sandbox.json(&["where-used", "fin.obj"]);
    assert_eq!(uses(&found), json!([["scene.gltf", "same", 2]]));
    assert_eq!(found["results"][0]["placements"][0]["name"], "fin");
}

#[test]
fn a_part_ranks_as_it_would_alone() {
    let sandbox = library();
    sandbox.write("m/rod.stl", box_stl([1.0, 1.0, 40.0]));
    sandbox.write("query.stl", box_stl([1.0, 1.5, 30.0]));
    sandbox.json(&["index", "m"]);
    let found = sandbox.json(&["search", "query.stl", "--parts", "-n", "2"]);
    let results = found["results"].as_array().unwrap();
    let named =
        |name| results.iter().find(|it| it["path"].as_str().unwrap().ends_with(name)).unwrap();
    let (alone, on_plate) = (named("rod.stl"), named("plate.stl"));
    assert_eq!(
        on_plate["part"],
        json!({"name": on_plate["part"]["name"], "count": 1, "extents": [1.0, 1.0, 40.0]})
    );
    let [alone, on_plate] = [alone, on_plate].map(|it| it["similarity"].as_f64().unwrap());
    assert!((alone - on_plate).abs() < 1e-3 && alone < 1.0, "{alone} against {on_plate}");
}
