//! `--link`.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::{PART, apply, exists, plan, with_copies};
use crate::sandbox::box_stl;

const LINK: [&str; 2] = ["--across-folders", "--link"];

#[test]
fn links_keep_kits_whole_and_undo_brings_the_very_files_back() {
    let sandbox = with_copies(&["a/p.stl", "b/p.stl"]);
    let inode = || sandbox.path("m/b/p.stl").metadata().unwrap().ino();
    let before = inode();
    assert_eq!(plan(&sandbox, &LINK), ["b/p.stl"]);
    apply(&sandbox);
    assert_ne!(inode(), before);
    assert_eq!(fs::read_to_string(sandbox.path("m/b/p.stl")).unwrap(), box_stl(PART));
    assert_eq!(sandbox.json(&["status"])["models"], 2);
    sandbox.json(&["cleanup", "undo"]);
    assert_eq!(inode(), before);
    assert!(!exists(&sandbox, ".akin3d-quarantine"));
}

#[test]
fn undo_leaves_a_link_that_was_edited_or_replaced() {
    let sandbox = with_copies(&["a.stl", "b.stl", "c.stl"]);
    plan(&sandbox, &LINK);
    apply(&sandbox);
    fs::remove_file(sandbox.path("m/b.stl")).unwrap();
    let changed = ["m/b.stl", "m/c.stl"].map(|name| (sandbox.write(name, name), name));
    assert_eq!(sandbox.json(&["cleanup", "undo"])["skipped"].as_array().unwrap().len(), 2);
    assert!(changed.iter().all(|(path, text)| fs::read_to_string(path).unwrap() == *text));
    assert_eq!(sandbox.json(&["cleanup", "list"])["runs"][0]["files"], 2);
}

#[test]
fn applying_again_makes_the_link_that_a_crash_left_out() {
    let sandbox = with_copies(&["a.stl", "b.stl"]);
    plan(&sandbox, &LINK);
    apply(&sandbox);
    fs::remove_file(sandbox.path("m/b.stl")).unwrap();
    apply(&sandbox);
    assert!(exists(&sandbox, "b.stl"));
}
