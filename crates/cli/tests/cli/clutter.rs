//! Folders as systems leave them: with bins, snapshots and companions, and names in any case.

use std::fs;

use crate::index::{counts, models, write_boxes};
use crate::sandbox::Sandbox;

#[test]
fn bins_snapshots_history_and_companions_are_passed_over_unless_named() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/kit/a.stl", "m/Trash/can.stl", "m/snapshot/b.stl"]);
    for folder in [
        ".Trash-1000/files",
        ".local/share/Trash/files",
        "$Recycle.Bin/S-1-5-21",
        "#recycle",
        "kit/#snapshot/GMT-2026.01.01",
        ".zfs/snapshot/daily",
        ".stversions",
        ".git/lfs",
        "kit/@eaDir/a.stl",
        "kit/.AppleDouble",
    ] {
        sandbox.write(format!("m/{folder}/a.stl"), fs::read(sandbox.path("m/kit/a.stl")).unwrap());
    }
    let report = sandbox.json(&["index", "m"]);
    assert_eq!((counts(&report), report["skipped"].to_string()), ([3, 0, 0, 0], "[]".into()));
    assert_eq!(sandbox.json(&["duplicates"])["groups"].to_string(), "[]");

    assert_eq!(counts(&sandbox.json(&["index", "m/#recycle", "m/.git/lfs"])), [2, 0, 0, 0]);
    assert_eq!(counts(&sandbox.json(&["index", "m"])), [0, 0, 5, 0]);
}

#[test]
fn a_mount_point_with_only_litter_keeps_its_drives_models() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["drive/a.stl", "drive/in/b.stl"]);
    sandbox.json(&["index", "drive"]);
    fs::rename(sandbox.path("drive"), sandbox.path("away")).unwrap();
    for litter in [".DS_Store", "NOT_MOUNTED.txt", "backups/log", ".Trash-0/files/c.stl"] {
        sandbox.write(format!("drive/{litter}"), "litter");
        assert_eq!(sandbox.json(&["index"])["kept"], 2, "{litter}");
    }
    write_boxes(&sandbox, &["drive/new.stl"]);
    assert_eq!(counts(&sandbox.json(&["index"])), [1, 0, 0, 2]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs FUSE, fusefat and mkfs.vfat"]
fn on_a_drive_that_ignores_case_a_folder_is_indexed_once() {
    use crate::sandbox::expect_status;

    struct Mounted<'a>(&'a Sandbox);
    impl Drop for Mounted<'_> {
        fn drop(&mut self) {
            self.0.program("fusermount").args(["-uz", "fat"]).status().unwrap();
        }
    }
    let sandbox = Sandbox::new();
    let mount = "mkdir fat && PATH=$PATH:/usr/sbin mkfs.vfat -C fat.img 4096 &&
                 fusefat -o rw+,entry_timeout=0,attr_timeout=0 fat.img fat >/dev/null 2>&1";
    expect_status(sandbox.program("sh").args(["-c", mount]), 0);
    let _mounted = Mounted(&sandbox);
    write_boxes(&sandbox, &["fat/Models/Arm.stl", "fat/Models/Leg.stl"]);
    for typed in ["fat/Models", "fat/models", "fat/MODELS/arm.STL"] {
        sandbox.json(&["index", typed]);
        assert_eq!(models(&sandbox), 2, "{typed}");
    }
    let found = sandbox.json(&["search", "fat/models/arm.stl"]);
    assert_eq!(found["results"].as_array().unwrap().len(), 1);

    // This driver empties a folder that it renames.
    fs::remove_dir_all(sandbox.path("fat/Models")).unwrap();
    write_boxes(&sandbox, &["fat/mOdels/Arm.stl", "fat/mOdels/Leg.stl"]);
    sandbox.json(&["index", "fat/models"]);
    let status = sandbox.json(&["status"]);
    assert_eq!((models(&sandbox), status["roots"].as_array().unwrap().len()), (2, 1));
}
