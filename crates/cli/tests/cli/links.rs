//! Symbolic links, and other things in folders that are not ordinary files.

use std::fs;
use std::os::unix::fs::symlink;

use crate::index::{counts, models, reason, write_boxes};
use crate::sandbox::{Sandbox, expect_status};

#[test]
fn loops_of_links_are_listed_and_every_model_is_indexed_once() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/in/b.stl", "outside/c.stl", "never/d.stl"]);
    for (link, target) in [
        ("m/in/up", ".."),
        ("m/above", ".."),
        ("m/itself", "itself"),
        ("m/alias", "in"),
        ("m/out", "../outside"),
        ("m/out-again", "../outside"),
        ("outside/back", "../m"),
    ] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    let report = sandbox.json(&["index", "m"]);
    assert_eq!(counts(&report), [3, 0, 0, 0]);
    assert!(reason(&report, "m/in/up").contains("loop"));
    assert!(reason(&report, "m/above").contains("loop"));
    assert!(reason(&report, "m/itself").contains("cannot be followed"));
    assert_eq!(counts(&sandbox.json(&["index", "m"])), [0, 0, 3, 0]);
}

#[test]
fn a_link_to_a_file_is_a_model_under_its_own_name() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/blobs/5e1f"]);
    symlink("blobs/5e1f", sandbox.path("m/a.stl")).unwrap();
    assert_eq!(counts(&sandbox.json(&["index", "m/a.stl"])), [1, 0, 0, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m"])), [0, 0, 1, 0]);
}

#[test]
fn links_to_an_unplugged_drive_keep_its_models() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "drive/kits/b.stl", "drive/parts/c.stl"]);
    symlink("../drive/kits", sandbox.path("m/kits v1.2")).unwrap();
    symlink("drive/parts", sandbox.path("parts")).unwrap();
    assert_eq!(counts(&sandbox.json(&["index", "m", "parts"])), [3, 0, 0, 0]);
    fs::rename(sandbox.path("drive"), sandbox.path("unplugged")).unwrap();
    assert_eq!(sandbox.json(&["index", "m", "parts"])["kept"], 2);
    assert_eq!(models(&sandbox), 3);
}

#[test]
fn a_pipe_with_a_models_name_is_listed_and_never_opened() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl"]);
    expect_status(sandbox.program("mkfifo").arg("m/pipe.stl"), 0);
    assert!(reason(&sandbox.json(&["index", "m"]), "pipe.stl").contains("pipe"));
}
