use serde_json::json;

use crate::sandbox::{Sandbox, box_stl, outside_data};

#[test]
fn info_measures_a_box_and_makes_no_library() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("box.STL", box_stl([3.0, 2.0, 1.0]));
    let model = &sandbox.json(&["info", "./box.STL"])["models"][0];
    assert_eq!(model["path"], json!(path));
    assert_eq!([&model["triangles"], &model["area"]], [&json!(12), &json!(22.0)]);
    assert_eq!(model["extents"], json!([3.0, 2.0, 1.0]));
    assert!(sandbox.text(&["info", "box.STL"]).contains("12 triangles, 3 × 2 × 1 units"));
    assert!(!sandbox.path("library.db").exists());
}

#[test]
fn info_fails_only_when_no_file_can_be_read() {
    let sandbox = Sandbox::new();
    sandbox.write("box.stl", box_stl([1.0; 3]));
    sandbox.write("empty.stl", "");
    let info = sandbox.json(&["info", "box.stl", "empty.stl", "absent.stl"]);
    assert_eq!(info["skipped"].as_array().unwrap().len(), 2);
    assert!(sandbox.failure(1, &["info", "empty.stl"]).contains("empty.stl: the file is empty"));
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn a_git_lfs_pointer_is_named_as_one() {
    let pointer = outside_data("faults/stl-lfs-pointer.stl");
    let message = Sandbox::new().failure(1, &["info", pointer.to_str().unwrap()]);
    assert!(message.contains("git lfs pull"), "{message}");
}
