use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, box_stl, expect_status, outside_data};

/// Writes boxes that all differ, in their bytes and in their shapes.
pub fn write_boxes(sandbox: &Sandbox, names: &[&str]) {
    for name in names {
        let seed = name.bytes().fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 99_991);
        sandbox.write(name, box_stl([1.0, 2.0, 3.0 + f64::from(seed) / 1e4]));
    }
}

/// Added, updated, unchanged and removed.
pub fn counts(report: &Value) -> [u64; 4] {
    ["added", "updated", "unchanged", "removed"].map(|key| report[key].as_u64().unwrap())
}

/// The reason that a report gives for skipping `name`.
#[track_caller]
pub fn reason<'a>(report: &'a Value, name: &str) -> &'a str {
    let mut skipped = report["skipped"].as_array().unwrap().iter();
    let entry = skipped.find(|entry| entry["path"].as_str().unwrap().ends_with(name));
    entry.unwrap_or_else(|| panic!("{name} is not skipped in {report}"))["reason"].as_str().unwrap()
}

pub fn models(sandbox: &Sandbox) -> u64 {
    sandbox.json(&["status"])["models"].as_u64().unwrap()
}

#[test]
fn a_rescan_notices_added_changed_and_deleted_files() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/b.STL", "m/.hidden/c.stl", "m-2/beside.stl"]);
    sandbox.write("m/notes.txt", "no model");
    sandbox.write("m/.gitignore", "*.stl");
    assert_eq!(counts(&sandbox.json(&["index", "m", "m-2"])), [4, 0, 0, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m/"])), [0, 0, 3, 0]);

    write_boxes(&sandbox, &["m/new/d.stl"]);
    sandbox.write("m/a.stl", box_stl([5.0; 3]));
    fs::remove_file(sandbox.path("m/b.STL")).unwrap();
    assert_eq!(counts(&sandbox.json(&["index"])), [1, 1, 2, 1]);
    let status = sandbox.json(&["status"]);
    assert_eq!([&status["models"], &status["shapes"], &status["format_version"]], [4, 4, 2]);
}

#[test]
fn an_edit_that_keeps_the_length_and_the_date_is_noticed() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("m/a.stl", box_stl([1.0, 2.0, 3.0]));
    let date = path.metadata().unwrap().modified().unwrap();
    sandbox.json(&["index", "m"]);
    sandbox.write("m/a.stl", box_stl([1.0, 2.0, 4.0]));
    fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
    assert_eq!(counts(&sandbox.json(&["index", "m"])), [0, 1, 0, 0]);
}

#[test]
fn moved_copied_and_touched_files_are_not_described_again() {
    let sandbox = Sandbox::new();
    for name in ["m/a.stl", "m/twin.stl", "m/triplet.stl"] {
        sandbox.write(name, box_stl([1.0, 2.0, 3.0]));
    }
    write_boxes(&sandbox, &["m/b.stl"]);
    assert_eq!(sandbox.json(&["index", "m", "--threads", "4"])["described"], 2);

    fs::rename(sandbox.path("m/b.stl"), sandbox.path("m/moved.stl")).unwrap();
    sandbox.write("m/copy.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.write("m/a.stl", box_stl([1.0, 2.0, 3.0]));
    let report = sandbox.json(&["index", "m"]);
    assert_eq!((counts(&report), &report["described"]), ([2, 0, 3, 1], &json!(0)));
}

#[test]
fn skipped_files_stay_listed_until_they_are_mended() {
    let sandbox = Sandbox::new();
    sandbox.write("m/empty.stl", "");
    sandbox.write("m/part.sldprt", "native");
    sandbox.write("m/misnamed.ply", box_stl([1.0; 3]));
    sandbox.write("m/a.stl", box_stl([1.0; 3]));
    let first = sandbox.json(&["index", "m"]);
    assert!(reason(&first, "empty.stl").contains("empty"));
    assert!(reason(&first, "part.sldprt").contains("unsupported"));
    assert!(reason(&first, "misnamed.ply").contains("damaged"));
    assert_eq!(sandbox.json(&["index", "m"])["skipped"], first["skipped"]);
    assert_eq!(sandbox.json(&["status", "--skipped"])["skipped"], first["skipped"]);

    write_boxes(&sandbox, &["m/empty.stl"]);
    sandbox.write("m/a.stl", "");
    let report = sandbox.json(&["index", "m"]);
    assert_eq!(counts(&report), [1, 0, 0, 1]);
    assert_eq!(report["skipped"].as_array().unwrap().len(), 3);
}

#[test]
fn nested_and_repeated_paths_give_each_model_once() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/in/b.stl", "lone/c.stl", "lone/d.stl"]);
    assert_eq!(counts(&sandbox.json(&["index", "m/in", "lone/c.stl"])), [2, 0, 0, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m/in/b.stl", "m/in/..", "m"])), [1, 0, 1, 0]);
    let roots = sandbox.json(&["status"])["roots"].clone();
    let paths = Vec::from_iter(roots.as_array().unwrap().iter().map(|root| root["path"].clone()));
    assert_eq!(paths, [json!(sandbox.path("lone/c.stl")), json!(sandbox.path("m"))]);

    fs::remove_dir_all(sandbox.path("m/in")).unwrap();
    assert_eq!(counts(&sandbox.json(&["index", "m/in"])), [0, 0, 0, 1]);
}

#[test]
fn a_mistyped_path_fails_and_a_file_that_is_no_model_is_listed() {
    let sandbox = Sandbox::new();
    assert!(sandbox.failure(1, &["index", "modles"]).contains("modles"));
    sandbox.write("notes.txt", "no model");
    assert!(reason(&sandbox.json(&["index", "notes.txt"]), "notes.txt").contains("extension"));
}

#[test]
fn every_usual_way_to_write_an_exclude_leaves_the_folder_out() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/kit/old/b.stl", "m/kit/old/deep/c.stl", "m/bold/d.stl"]);
    let absolute = sandbox.path("m/kit/old");
    let forms =
        ["old", "old/", "kit/old", "/kit/old", "./m/kit/old", "**/old/**", "*/old/*", "ol?"];
    sandbox.json(&["index", "m"]);
    for pattern in forms.into_iter().chain(absolute.to_str()) {
        let report = sandbox.json(&["index", "m", "--clear-excludes", "--exclude", pattern]);
        assert_eq!(counts(&report)[..3], [0, 0, 2], "{pattern}");
        assert_eq!(models(&sandbox), 2, "{pattern}");
    }
    assert!(sandbox.failure(2, &["index", "m", "--exclude", "a{b"]).contains("a{b"));
}

#[test]
fn excludes_are_remembered_and_a_folder_asked_for_by_name_overrides_them() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/[x] old/b.stl", "m/in/c.stl", "m/in/[x] old/d.stl"]);
    assert_eq!(counts(&sandbox.json(&["index", "m", "--exclude", "[x] old"])), [2, 0, 0, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m/in"])), [0, 0, 1, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m/[x] old"])), [1, 0, 0, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m"])), [0, 0, 3, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m", "--clear-excludes"])), [1, 0, 3, 0]);
}

#[test]
fn a_quarantine_folder_is_never_indexed() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/.akin3d-quarantine/1/b.stl"]);
    assert_eq!(counts(&sandbox.json(&["index", "m"])), [1, 0, 0, 0]);
    assert!(sandbox.failure(1, &["index", "m/.akin3d-quarantine/1"]).contains("quarantined"));
}

#[test]
fn a_library_remembers_its_descriptors_and_adds_new_ones_to_every_root() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "n/b.stl"]);
    sandbox.json(&["index", "m", "--descriptors", "voxel"]);
    sandbox.json(&["index", "n"]);
    assert_eq!(sandbox.json(&["status"])["descriptors"], json!(["voxel"]));

    let report = sandbox.json(&["index", "m", "--descriptors", "depth-buffer:64"]);
    assert_eq!(counts(&report), [0, 2, 0, 0]);
    let status = sandbox.json(&["status"]);
    assert_eq!(status["descriptors"], json!(["depth-buffer:64", "voxel"]));
    assert_eq!(status["incomplete"], 0);
    assert_eq!(sandbox.json(&["index", "--descriptors", "voxel"])["described"], 0);
    assert!(sandbox.failure(2, &["index", "--descriptors", "voxle"]).contains("voxle"));
}

#[test]
fn a_changed_side_file_changes_the_model_and_tells_copies_apart() {
    let sandbox = Sandbox::new();
    for kit in ["m/red", "m/blue"] {
        sandbox.write(format!("{kit}/a.obj"), "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }
    let shapes_after = |changes| {
        assert_eq!(counts(&sandbox.json(&["index", "m"])), changes);
        sandbox.json(&["status"])["shapes"].clone()
    };
    assert_eq!(shapes_after([2, 0, 0, 0]), 1);
    sandbox.write("m/red/a.mtl", "newmtl paint\nKd 1 0 0\n");
    assert_eq!(shapes_after([0, 1, 1, 0]), 2);
    sandbox.write("m/blue/a.mtl", "newmtl paint\nKd 0 0 1\n");
    assert_eq!(shapes_after([0, 1, 1, 0]), 2);
    sandbox.write("m/blue/a.mtl", "newmtl paint\nKd 1 0 0\n");
    assert_eq!(shapes_after([0, 1, 1, 0]), 1);
}

#[cfg(unix)]
#[test]
fn any_name_is_indexed_and_none_reaches_the_terminal_raw() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    sandbox.write(OsStr::from_bytes(b"m/caf\xe9.stl"), box_stl([1.0; 3]));
    sandbox.write(OsStr::from_bytes(b"m/caf\xe8.stl"), box_stl([2.0; 3]));
    sandbox.write("m/\u{1b}[2J\n\u{9b}.stl", "");
    assert!(sandbox.text(&["index", "m"]).contains(r"/m/\u{1b}[2J\n\u{9b}.stl: "));
    assert!(sandbox.text(&["index", "m", "--json"]).contains(r"/m/\u001b[2J\n\u009b.stl"));
    assert_eq!(sandbox.json(&["info", r"m/caf\xe8.stl"])["models"][0]["area"], 24.0);
    expect_status(
        &mut sandbox.command(&["forget".as_ref(), OsStr::from_bytes(b"m/caf\xe9.stl")]),
        0,
    );
    assert_eq!(models(&sandbox), 1);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(expect_status(sandbox.command(&["index", "m"]).stdout(writer), 0).stderr, b"");
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn real_parts_index_with_only_their_empty_files_skipped() {
    let parts = outside_data("parts");
    let report =
        Sandbox::new().json(&["index", parts.to_str().unwrap(), "--descriptors", "rays-sh"]);
    let labels = fs::read_to_string(parts.join("labels.tsv")).unwrap();
    let skipped = report["skipped"].as_array().unwrap();
    assert_eq!(counts(&report)[0] as usize + skipped.len(), labels.lines().count());
    for entry in skipped {
        assert!(entry["reason"].as_str().unwrap().contains("empty"), "{entry}");
    }
}
