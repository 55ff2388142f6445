//! What a plan moves, by default and under each option.

use std::fs;

use super::{PART, apply, edit_plan, exists, plan, with_copies};
use crate::sandbox::{Sandbox, box_stl};

const NOTHING: [&str; 0] = [];

fn reason(sandbox: &Sandbox, name: &str) -> String {
    let text = fs::read_to_string(sandbox.path("plan.txt")).unwrap();
    text.lines().find(|line| line.contains(&format!("{name}\": "))).unwrap().into()
}

#[test]
fn by_default_only_a_marked_copy_beside_its_original_moves() {
    let strays = ["part (1).stl", "part - Kopie.stl", "part copy 2.stl"];
    let others = ["part.stl", "part 2.stl", "part_1.stl", "lone (1).stl", "other/part (2).stl"];
    let sandbox = with_copies(&[&strays[..], &others].concat());
    sandbox.write("m/part (3).stl", box_stl([3.0, 1.0, 2.0]));
    assert_eq!(plan(&sandbox, &[]), strays);
    assert!(reason(&sandbox, "part 2.stl").contains("--any-name"));
    assert!(reason(&sandbox, "other/part (2).stl").contains("--across-folders"));
    assert!(reason(&sandbox, "part (3).stl").contains("--allow-same"));
    assert_eq!(plan(&sandbox, &["--any-name"]).len(), 6);
    assert_eq!(plan(&sandbox, &["--across-folders"]).len(), 7);
    assert_eq!(plan(&sandbox, &["--across-folders", "--allow-same"]).len(), 8);
}

#[test]
fn kits_keep_an_equal_sub_folder_and_equal_parts_of_other_names() {
    let sandbox = with_copies(&["dragon/base/a.stl", "knight/base/a.stl"]);
    for value in ["1k", "10k"] {
        sandbox.write(format!("m/parts/resistor_{value}.stl"), box_stl([1.0, 1.0, 7.0]));
    }
    assert_eq!(plan(&sandbox, &[]), NOTHING);
    assert_eq!(plan(&sandbox, &["--any-name"]), ["knight/base/a.stl", "parts/resistor_10k.stl"]);
}

fn with_copied_kit() -> Sandbox {
    let sandbox = Sandbox::new();
    let obj = "mtllib a.mtl\nv 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\n";
    for kit in ["kit", "kit (1)"] {
        sandbox.write(format!("m/{kit}/z.obj"), obj);
        sandbox.write(format!("m/{kit}/a.mtl"), "newmtl red\nmap_Kd 0.png\n");
        sandbox.write(format!("m/{kit}/0.png"), "red");
        sandbox.write(format!("m/{kit}/in/pin.stl"), box_stl(PART));
        sandbox.write(format!("m/{kit}/notes.txt"), "print slowly");
    }
    sandbox
}

#[test]
fn a_marked_copy_of_a_folder_goes_whole_or_not_at_all() {
    let sandbox = with_copied_kit();
    assert_eq!(plan(&sandbox, &[]).len(), 5);
    apply(&sandbox);
    assert!(!exists(&sandbox, "kit (1)"));
    sandbox.json(&["cleanup", "undo"]);
    assert_eq!(plan(&sandbox, &["--protect", "m/kit (1)/in"]), NOTHING);
    assert_eq!(plan(&sandbox, &["--folder", "m/kit (1)/in", "--folder", "m/kit/in"]), NOTHING);
    sandbox.write("m/kit (1)/notes.txt", "print faster");
    assert_eq!(plan(&sandbox, &[]), NOTHING);
}

#[test]
fn a_working_copy_is_never_emptied() {
    let sandbox = with_copied_kit();
    for system in [".git", ".jj", ".bzr"] {
        let history = sandbox.write(format!("m/kit (1)/{system}/history"), "unpushed");
        assert_eq!(plan(&sandbox, &[]), NOTHING, "{system}");
        fs::remove_dir_all(history.parent().unwrap()).unwrap();
    }
}

#[test]
fn a_model_that_is_taken_out_of_the_plan_keeps_its_side_file() {
    let sandbox = with_copied_kit();
    plan(&sandbox, &[]);
    edit_plan(&sandbox, |text| {
        text.lines().filter(|it| !it.contains("z.obj")).collect::<Vec<_>>().join("\n")
    });
    apply(&sandbox);
    assert!(exists(&sandbox, "kit (1)/a.mtl") && exists(&sandbox, "kit (1)/0.png"));
    assert!(!exists(&sandbox, "kit (1)/notes.txt"));
}

#[test]
fn of_two_files_of_one_shape_the_sound_one_is_kept() {
    let sandbox = with_copies(&["bracket_fixed.stl"]);
    let sound = box_stl(PART);
    let mut lines = Vec::from_iter(sound.lines());
    lines.swap(3, 4);
    sandbox.write("m/bracket.stl", lines.join("\n"));
    assert_eq!(plan(&sandbox, &["--allow-same"]), ["bracket.stl"]);
    assert_eq!(plan(&sandbox, &["--allow-same", "--prefer", "m/bracket.stl"]), NOTHING);
}

#[test]
fn folders_can_be_chosen_protected_and_preferred() {
    let sandbox = with_copies(&["a/p.stl", "b/p.stl", "c/p.stl"]);
    let moves = |options: &[&str]| plan(&sandbox, &[&["--across-folders"], options].concat());
    assert_eq!(moves(&["--folder", "m/b", "--folder", "m/c"]), ["c/p.stl"]);
    assert_eq!(moves(&["--protect", "m/b", "--protect", "m/c"]), ["a/p.stl"]);
    assert_eq!(moves(&["--prefer", "m/c", "--prefer", "m/b"]), ["a/p.stl", "b/p.stl"]);
    assert_eq!(moves(&["--prefer", "m/c", "--protect", "m/a"]), ["b/p.stl"]);
    assert!(sandbox.failure(1, &["cleanup", "plan", "--protect", "m/typo"]).contains("typo"));
    let found = sandbox.json(&["duplicates", "--folder", "m/a", "--folder", "m/c"]);
    assert_eq!(found["groups"][0]["members"].as_array().unwrap().len(), 2);
}

#[test]
fn a_copy_in_a_bin_that_was_indexed_by_name_is_never_the_one_kept() {
    let sandbox = with_copies(&["#recycle/a.stl", "a long way/down/a.stl"]);
    sandbox.json(&["index", "m/#recycle"]);
    assert_eq!(plan(&sandbox, &["--across-folders"]), NOTHING);
}
