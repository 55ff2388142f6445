//! Drives that go missing: `relocate` and `forget`.

use std::fs;

use crate::index::{counts, models, reason, write_boxes};
use crate::sandbox::Sandbox;

fn unplugged_drive() -> Sandbox {
    let sandbox = Sandbox::new();
    write_boxes(
        &sandbox,
        &["drive/m/a.stl", "drive/m/in/b.stl", "drive/m/old/c.stl", "drive2/d.stl"],
    );
    sandbox.json(&["index", "drive/m", "drive2", "--exclude", "drive/m/old"]);
    fs::rename(sandbox.path("drive"), sandbox.path("elsewhere")).unwrap();
    sandbox
}

#[test]
fn a_missing_root_keeps_its_models_until_it_is_forgotten() {
    let sandbox = unplugged_drive();
    for arguments in [&["index"][..], &["index", "drive/m"], &["index", "drive/m/in"]] {
        assert!(sandbox.text(arguments).contains("it is missing"), "{arguments:?}");
        assert_eq!(models(&sandbox), 3);
    }
    assert_eq!(sandbox.json(&["status"])["roots"][0]["missing"], true);
    assert_eq!(sandbox.json(&["forget", "drive"])["removed"], 2);
    let status = sandbox.json(&["status"]);
    assert_eq!([&status["models"], &status["shapes"], &status["skipped"]], [1, 1, 0]);
    assert_eq!(counts(&sandbox.json(&["index"])), [0, 0, 1, 0]);
    assert!(sandbox.failure(1, &["forget", "drive"]).contains("holds nothing there"));
}

#[test]
fn a_bare_mount_point_keeps_its_models_but_an_emptied_folder_does_not() {
    let sandbox = unplugged_drive();
    fs::create_dir_all(sandbox.path("drive/m")).unwrap();
    fs::remove_file(sandbox.path("drive2/d.stl")).unwrap();
    for removed in [1, 0] {
        let report = sandbox.json(&["index"]);
        assert_eq!(counts(&report), [0, 0, 0, removed]);
        assert_eq!(report["kept"], 2);
        assert!(reason(&report, "drive/m").contains("unplugged"));
    }
}

#[test]
fn a_relocated_drive_is_unchanged_and_keeps_its_excludes() {
    let sandbox = unplugged_drive();
    assert_eq!(sandbox.json(&["relocate", "drive", "elsewhere"])["relocated"], 2);
    let report = sandbox.json(&["index"]);
    assert_eq!(counts(&report), [0, 0, 3, 0]);
    assert_eq!(report["skipped"], serde_json::json!([]));
}

#[test]
fn relocating_onto_a_place_that_was_indexed_meanwhile_leaves_one_of_each() {
    let sandbox = unplugged_drive();
    sandbox.json(&["index", "elsewhere/m/in"]);
    sandbox.json(&["relocate", "drive/m", "elsewhere/m"]);
    assert_eq!(counts(&sandbox.json(&["index"])), [0, 0, 3, 0]);
    assert_eq!(models(&sandbox), 3);
}

#[test]
fn relocating_to_the_wrong_place_changes_nothing() {
    let sandbox = unplugged_drive();
    assert!(
        sandbox.failure(1, &["relocate", "drive/m", "elsewhere"]).contains("none of the files")
    );
    assert!(sandbox.failure(1, &["relocate", "drive", "nowhere"]).contains("nowhere"));
    assert_eq!(sandbox.json(&["index"])["kept"], 2);
}

#[test]
fn forgetting_inside_a_root_leaves_the_files_and_says_that_they_will_return() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/in/b.stl"]);
    sandbox.json(&["index", "m"]);
    assert!(sandbox.text(&["forget", "m/in"]).contains("adds it again"));
    assert_eq!(counts(&sandbox.json(&["index"])), [1, 0, 1, 0]);
}
