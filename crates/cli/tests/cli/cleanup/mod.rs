//! `akin3d cleanup`.

#[cfg(unix)]
mod linking;
#[cfg(target_os = "linux")]
mod mounts;
#[cfg(target_os = "linux")]
mod random;
mod reach;

use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, box_stl, expect_status};

const PART: [f64; 3] = [1.0, 2.0, 3.0];

fn with_copies(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(format!("m/{name}"), box_stl(PART));
    }
    sandbox
}

/// Indexes, writes plan.txt, and returns what it moves.
fn plan(sandbox: &Sandbox, options: &[&str]) -> Vec<String> {
    sandbox.json(&["index", "m"]);
    let _ = fs::remove_file(sandbox.path("plan.txt"));
    let plan = sandbox.json(&[&["cleanup", "plan", "plan.txt"], options].concat());
    let root = format!("{}/", sandbox.path("m").display());
    let moves =
        plan["groups"].as_array().unwrap().iter().flat_map(|it| it["move"].as_array().unwrap());
    let mut moves: Vec<String> =
        moves.map(|path| path.as_str().unwrap().replace(&root, "")).collect();
    moves.sort();
    moves
}

fn apply(sandbox: &Sandbox) -> Value {
    sandbox.json(&["cleanup", "apply", "plan.txt"])
}

fn edit_plan(sandbox: &Sandbox, edit: impl Fn(String) -> String) {
    sandbox.write("plan.txt", edit(fs::read_to_string(sandbox.path("plan.txt")).unwrap()));
}

fn exists(sandbox: &Sandbox, name: &str) -> bool {
    sandbox.path("m").join(name).exists()
}

#[test]
#[cfg(unix)]
fn the_suggested_commands_can_be_pasted_into_a_shell() {
    let sandbox = with_copies(&["part.stl", "part (1).stl"]);
    let follow = |printed: String| {
        let (_, arguments) = printed.split_once("run: akin3d ").unwrap();
        let mut shell = sandbox.program("sh");
        shell.args(["-c", &format!("\"$0\" {arguments}"), env!("CARGO_BIN_EXE_akin3d")]);
        String::from_utf8(expect_status(&mut shell, 0).stdout).unwrap()
    };
    sandbox.text(&["index", "m", "--db", "my other.db"]);
    let applied = follow(sandbox.text(&["cleanup", "plan", "it's a plan", "--db", "my other.db"]));
    assert!(!exists(&sandbox, "part (1).stl"));
    follow(applied);
    assert!(exists(&sandbox, "part (1).stl"));
}

#[test]
fn an_applied_plan_moves_copies_out_of_the_library_and_undo_brings_them_back() {
    let sandbox = with_copies(&["kit/part.stl", "kit/part (1).stl"]);
    assert_eq!(plan(&sandbox, &[]), ["kit/part (1).stl"]);
    assert!(exists(&sandbox, "kit/part (1).stl"));
    let moved = apply(&sandbox)["moved"][0]["to"].clone();
    assert_eq!(fs::read_to_string(moved.as_str().unwrap()).unwrap(), box_stl(PART));
    assert!(exists(&sandbox, "kit/part.stl") && !exists(&sandbox, "kit/part (1).stl"));
    assert_eq!(sandbox.json(&["status"])["models"], 1);
    assert_eq!(sandbox.json(&["index", "m"])["added"], 0);

    sandbox.json(&["cleanup", "undo"]);
    assert!(exists(&sandbox, "kit/part (1).stl") && !exists(&sandbox, ".akin3d-quarantine"));
    assert_eq!(sandbox.json(&["status"])["models"], 2);
    assert!(sandbox.failure(1, &["cleanup", "undo"]).contains("no clean-up"));
}

#[test]
fn equal_geometry_moves_only_when_the_plan_allows_it() {
    let sandbox = with_copies(&["a.stl"]);
    sandbox.write("m/turned.stl", box_stl([3.0, 1.0, 2.0]));
    assert_eq!(plan(&sandbox, &[]), [""; 0]);
    assert_eq!(plan(&sandbox, &["--allow-same"]), ["turned.stl"]);
    edit_plan(&sandbox, |text| text.replace("\nallow same", "\nallow identical"));
    assert!(apply(&sandbox)["skipped"][0]["reason"].as_str().unwrap().contains("not identical"));
    edit_plan(&sandbox, |text| text.replace("\nallow identical", "\nallow same"));
    assert_eq!(apply(&sandbox)["moved"].as_array().unwrap().len(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_files_that_are_referred_to_stay() {
    let sandbox = with_copies(&["a.stl", "b.stl", "in_script.stl", "linked_to.stl", "spare.stl"]);
    sandbox.write("m/robot.scad", "import(\"in_script.stl\");");
    std::os::unix::fs::symlink("linked_to.stl", sandbox.path("m/link.stl")).unwrap();
    fs::hard_link(sandbox.path("m/in_script.stl"), sandbox.path("m/hard.stl")).unwrap();
    assert_eq!(plan(&sandbox, &["--any-name"]), ["a.stl", "b.stl", "spare.stl"]);
}

#[test]
fn nothing_moves_when_either_file_changed_after_the_plan() {
    for changed in ["a.stl", "b.stl"] {
        let sandbox = with_copies(&["a.stl", "b.stl"]);
        plan(&sandbox, &["--across-folders"]);
        sandbox.write(format!("m/{changed}"), box_stl([1.0, 2.0, 4.0]));
        assert_eq!(apply(&sandbox)["skipped"].as_array().unwrap().len(), 1);
        fs::remove_file(sandbox.path("m/a.stl")).unwrap();
        apply(&sandbox);
        assert!(exists(&sandbox, "b.stl"));
    }
}

#[test]
fn a_plan_that_keeps_nothing_is_refused() {
    let sandbox = with_copies(&["a.stl", "b.stl"]);
    plan(&sandbox, &["--across-folders"]);
    let [a, b] = ["m/a.stl", "m/b.stl"].map(|name| sandbox.path(name).display().to_string());
    for (text, cause) in [
        (format!("move {a}\nmove {b}\n"), "keeps no file"),
        (format!("keep {a}\nmove {b}\n\nkeep {b}\nmove {a}\n"), "both kept and moved"),
        (format!("keep {a}\ndelete {b}\n"), "line 2"),
    ] {
        sandbox.write("plan.txt", text);
        assert!(sandbox.failure(1, &["cleanup", "apply", "plan.txt"]).contains(cause));
    }
    assert!(exists(&sandbox, "a.stl") && exists(&sandbox, "b.stl"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_plan_with_odd_names_survives_a_windows_editor() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = with_copies(&["a.stl", "two\nmove \"lines\".stl"]);
    sandbox.write(std::ffi::OsStr::from_bytes(b"m/caf\xe9.stl"), box_stl(PART));
    plan(&sandbox, &["--across-folders"]);
    edit_plan(&sandbox, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(apply(&sandbox)["moved"].as_array().unwrap().len(), 2);
}

#[test]
fn a_run_that_is_killed_halfway_can_be_undone() {
    let names: Vec<String> = (0..1500).map(|number| format!("{number}.stl")).collect();
    let sandbox = with_copies(&names.iter().map(String::as_str).collect::<Vec<_>>());
    plan(&sandbox, &["--across-folders"]);
    let mut applying = sandbox.command(&["cleanup", "apply", "plan.txt"]).spawn().unwrap();
    while exists(&sandbox, "1000.stl") && applying.try_wait().unwrap().is_none() {}
    applying.kill().unwrap();
    applying.wait().unwrap();
    assert!(!exists(&sandbox, "1000.stl"));
    sandbox.json(&["cleanup", "undo"]);
    assert!(names.iter().all(|name| exists(&sandbox, name)));
}

#[test]
fn undo_never_writes_over_a_newer_file() {
    let sandbox = with_copies(&["a.stl", "b.stl"]);
    plan(&sandbox, &["--across-folders"]);
    apply(&sandbox);
    let newer = sandbox.write("m/b.stl", "newer");
    assert_eq!(sandbox.json(&["cleanup", "undo"])["skipped"].as_array().unwrap().len(), 1);
    assert_eq!(fs::read_to_string(newer).unwrap(), "newer");
    assert_eq!(sandbox.json(&["cleanup", "list"])["runs"][0]["files"], 1);
}

#[test]
fn not_a_duplicate_overrules_an_older_plan() {
    let sandbox = with_copies(&["a.stl", "b.stl"]);
    plan(&sandbox, &["--across-folders"]);
    sandbox.text(&["not-duplicate", "m/b.stl", "m/a.stl"]);
    assert!(apply(&sandbox)["skipped"][0]["reason"].as_str().unwrap().contains("not a duplicate"));
    assert_eq!(plan(&sandbox, &["--across-folders"]), [""; 0]);
}

#[test]
fn a_plan_is_read_with_old_mac_line_ends_and_as_utf16() {
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    for form in 0..3 {
        let sandbox = with_copies(&["ä.stl", "ä (1).stl"]);
        plan(&sandbox, &[]);
        let text = fs::read_to_string(sandbox.path("plan.txt")).unwrap();
        let saved = match form {
            0 => text.replace('\n', "\r").into_bytes(),
            1 => utf16(text, u16::to_le_bytes),
            _ => utf16(text, u16::to_be_bytes),
        };
        sandbox.write("plan.txt", saved);
        apply(&sandbox);
        assert!(!exists(&sandbox, "ä (1).stl"), "form {form}");
    }
}

#[test]
fn undo_finds_a_run_after_a_parent_folder_is_indexed() {
    let sandbox = with_copies(&["in/kit/a.stl", "in/kit/a (1).stl"]);
    sandbox.json(&["index", "m/in/kit"]);
    sandbox.json(&["cleanup", "plan", "plan.txt"]);
    apply(&sandbox);
    sandbox.json(&["index", "m"]);
    sandbox.json(&["cleanup", "undo"]);
    assert!(exists(&sandbox, "in/kit/a (1).stl"));
}

#[test]
fn litter_in_a_quarantine_does_not_hide_the_run_before() {
    let sandbox = with_copies(&["a.stl", "a (1).stl"]);
    for copy in ["m/a (2).stl", "m/.DS_Store"] {
        plan(&sandbox, &[]);
        let run = apply(&sandbox)["run"].as_str().unwrap().to_owned();
        sandbox.write(format!("m/.akin3d-quarantine/{run}/.DS_Store"), "Finder");
        sandbox.write(copy, box_stl(PART));
    }
    sandbox.json(&["cleanup", "undo"]);
    sandbox.json(&["cleanup", "undo"]);
    assert!(exists(&sandbox, "a (1).stl") && exists(&sandbox, "a (2).stl"));
    assert_eq!(sandbox.json(&["cleanup", "list"])["runs"], serde_json::json!([]));
}

#[test]
fn a_plan_cannot_keep_a_file_in_quarantine_or_in_a_bin() {
    for kept in [".akin3d-quarantine/0001-0/a.stl", ".Trash-1000/files/a.stl"] {
        let sandbox = with_copies(&["a.stl", kept]);
        sandbox.json(&["index", "m"]);
        sandbox.write("plan.txt", format!("keep \"m/{kept}\"\nmove \"m/a.stl\"\n"));
        assert!(sandbox.failure(1, &["cleanup", "apply", "plan.txt"]).contains("keep another"));
        assert!(exists(&sandbox, "a.stl"));
    }
}

#[test]
fn a_quarantine_of_the_first_release_is_undone_also_into_a_bin() {
    let moved = ["kit/b.stl", "#snapshot/monday/a.stl"];
    let held = moved.map(|name| format!(".akin3d-quarantine/0001-5f3a9c21/{name}"));
    let sandbox = with_copies(&["a.stl", &held[0], &held[1]]);
    sandbox.json(&["index", "m"]);
    sandbox.json(&["cleanup", "undo", "0001-5f3a9c21"]);
    assert!(moved.iter().all(|name| exists(&sandbox, name)));
}

#[test]
fn a_copy_that_is_downloaded_again_is_moved_again() {
    for options in [&[][..], &["--link"]] {
        let sandbox = with_copies(&["a.stl"]);
        for _ in 0..2 {
            let _ = fs::remove_file(sandbox.path("m/a (1).stl"));
            sandbox.write("m/a (1).stl", box_stl(PART));
            plan(&sandbox, options);
            assert_eq!(apply(&sandbox)["moved"].as_array().unwrap().len(), 1);
        }
    }
}
