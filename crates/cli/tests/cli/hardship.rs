//! Whatever befalls a scan, nothing that was committed is lost and the next run completes.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::archives::{boxes, zip_of};
use crate::index::{counts, models, reason, write_boxes};
use crate::records::{Record, records, select};
use crate::sandbox::{Sandbox, box_stl, expect_status};

/// A folder of `count` loose boxes and an archive of twenty more, with only the first indexed.
fn crowded(count: u32) -> Sandbox {
    let sandbox = crowd(Sandbox::new(), count);
    sandbox.json(&["index", "m/0000.stl"]);
    sandbox
}

fn crowd(sandbox: Sandbox, count: u32) -> Sandbox {
    boxes(count, 2.0).for_each(|(name, stl)| _ = sandbox.write(format!("m/{name}"), stl));
    sandbox.write("m/0005.zip", zip_of(boxes(20, 3.0)));
    sandbox
}

fn start_scan(sandbox: &Sandbox) -> Child {
    let mut scan = sandbox.command(&["index", "m", "--threads", "1", "--json"]);
    scan.stdout(Stdio::piped()).spawn().unwrap()
}

fn finish(scan: Child) -> Value {
    let output = scan.wait_with_output().unwrap();
    assert!(output.status.success());
    serde_json::from_slice(&output.stdout).unwrap()
}

fn signal(sandbox: &Sandbox, scan: &Child, name: &str) {
    expect_status(sandbox.program("sh").args(["-c", &format!("kill -{name} {}", scan.id())]), 0);
}

/// A scan that is frozen after it has committed its first few files, and well before its last.
fn scan_frozen_midway(sandbox: &Sandbox, count: u32) -> Child {
    let committed = || select(sandbox, "library.db", "SELECT format FROM models").len() as u32;
    let mut scan = start_scan(sandbox);
    while committed() < 5 && scan.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(2));
    }
    signal(sandbox, &scan, "STOP");
    if committed() > count * 3 / 4 {
        scan.kill().unwrap();
        panic!("the scan is too short to interrupt");
    }
    scan
}

/// What a scan that nothing disturbs makes of the folder.
fn undisturbed(sandbox: &Sandbox) -> BTreeSet<Record> {
    sandbox.json(&["index", "m", "--db", "undisturbed.db"]);
    records(sandbox, "undisturbed.db")
}

#[track_caller]
fn assert_next_run_completes(sandbox: &Sandbox, expected: &BTreeSet<Record>) {
    sandbox.json(&["index", "m"]);
    assert!(records(sandbox, "library.db") == *expected);
    assert_eq!(sandbox.json(&["check"])["repaired"], serde_json::json!([]));
}

#[test]
fn fifty_kills_at_random_moments_lose_nothing() {
    let sandbox = crowded(150);
    let expected = undisturbed(&sandbox);
    let mut random = rand_pcg::Pcg32::seed_from_u64(5);
    let mut committed = BTreeSet::new();
    let (mut kills, mut kills_after_progress, mut longest) = (0, 0, 150_000);
    while kills < 50 || kills_after_progress < 5 {
        let mut scan = start_scan(&sandbox);
        sleep(Duration::from_micros(random.random_range(0..longest)));
        scan.kill().unwrap();
        let status = scan.wait().unwrap();
        // The program, not the test, is the first to open what the kill left.
        sandbox.json(&["status"]);
        let now = records(&sandbox, "library.db");
        assert!(committed.is_subset(&now) && now.is_subset(&expected));
        let killed = status.signal() == Some(9);
        assert!(killed || status.success());
        kills += u32::from(killed);
        kills_after_progress += u32::from(killed && now.len() > committed.len());
        if kills >= 50 {
            longest += 20_000;
        }
        committed = now;
        if !killed {
            assert_next_run_completes(&sandbox, &expected);
            sandbox.json(&["forget", "m"]);
            committed.clear();
        }
    }
    assert_next_run_completes(&sandbox, &expected);
}

#[test]
fn a_full_disk_fails_clearly_and_loses_nothing() {
    let sandbox = crowd(Sandbox::with_file(), 60);
    sandbox.json(&["index", "m/0000.stl"]);
    let before = records(&sandbox, "library.db");
    // Writes past this many blocks fail, as they do on a full disk, and that needs no privileges.
    for blocks in [0, 100, 400] {
        let limit = format!("trap '' XFSZ && ulimit -f {blocks}");
        let output = expect_status(&mut sandbox.command_after(&limit, &["index", "m"]), 1);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            message.contains("library.db") && message.contains("disk may be full"),
            "{message}"
        );
        assert!(before.is_subset(&records(&sandbox, "library.db")));
    }
    assert_next_run_completes(&sandbox, &undisturbed(&sandbox));
}

#[test]
fn scans_that_start_at_once_in_a_new_library_add_each_model_once() {
    let sandbox = crowd(Sandbox::new(), 20);
    let reports = [(); 3].map(|()| start_scan(&sandbox)).map(finish);
    assert_eq!(reports.iter().map(|report| counts(report)[0]).sum::<u64>(), 40);
    assert_next_run_completes(&sandbox, &undisturbed(&sandbox));
}

#[test]
fn searches_are_answered_throughout_a_scan() {
    let sandbox = crowded(400);
    let search = || {
        let found = sandbox.json(&["search", "m/0399.stl", "-n", "1"]);
        found["results"][0]["path"].as_str().unwrap().to_owned()
    };
    let mut scan = scan_frozen_midway(&sandbox, 400);
    let early = search();
    signal(&sandbox, &scan, "CONT");
    while scan.try_wait().unwrap().is_none() {
        search();
    }
    assert_eq!(counts(&finish(scan)), [419, 0, 1, 0]);
    assert_ne!(search(), early);
}

#[test]
fn files_that_change_or_vanish_during_a_scan_are_right_after_the_next() {
    let sandbox = crowded(400);
    let scan = scan_frozen_midway(&sandbox, 400);
    // The first of each pair has been read by now, and the second has not.
    for name in ["m/0001.stl", "m/0399.stl"] {
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    for name in ["m/0002.stl", "m/0398.stl"] {
        sandbox.write(name, box_stl([9.0, 1.0, 1.0]));
    }
    for name in ["m/0003.stl", "m/0397.stl"] {
        sandbox.write(name, &box_stl([9.0; 3])[..300]);
    }
    signal(&sandbox, &scan, "CONT");
    assert!(reason(&finish(scan), "0397.stl").contains("cut off"));
    assert_next_run_completes(&sandbox, &undisturbed(&sandbox));
    assert_eq!(models(&sandbox), 416);
}

#[test]
fn a_drive_that_is_unplugged_during_a_scan_keeps_its_models() {
    let sandbox = crowded(400);
    sandbox.json(&["forget", "m/0000.stl"]);
    sandbox.json(&["index", "m/0399.stl"]);
    sandbox.write("m/0399.stl", box_stl([9.0; 3]));
    let scan = scan_frozen_midway(&sandbox, 400);
    fs::rename(sandbox.path("m"), sandbox.path("unplugged")).unwrap();
    signal(&sandbox, &scan, "CONT");
    let [added, .., removed] = counts(&finish(scan));
    assert_eq!((models(&sandbox), removed), (added + 1, 0));
}

#[test]
fn unreadable_folders_and_files_are_listed_and_their_models_stay() {
    const NOBODY: u32 = 65534;
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/b.stl", "m/shut/c.stl", "m/no-entry/d.stl"]);
    let allow =
        |name, mode| fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();

    // Root may read anything, so under root another user runs a copy that it can reach.
    let is_root = sandbox.path("m").metadata().unwrap().uid() == 0;
    expect_status(sandbox.program("cp").args([env!("CARGO_BIN_EXE_akin3d"), "akin3d"]), 0);
    expect_status(sandbox.program("chmod").args(["-R", "a+rwX", "."]), 0);
    let index = || -> Value {
        let mut command = sandbox.program(sandbox.path("akin3d"));
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        let output = expect_status(command.args(["index", "m", "--json"]), 0);
        serde_json::from_slice(&output.stdout).unwrap()
    };

    assert_eq!(counts(&index()), [4, 0, 0, 0]);
    let shut = [("m/b.stl", 0o000), ("m/shut", 0o000), ("m/no-entry", 0o444)];
    shut.iter().for_each(|&(name, mode)| allow(name, mode));
    let reports = [index(), index()];
    shut.iter().for_each(|&(name, _)| allow(name, 0o755));
    for report in reports {
        assert_eq!((counts(&report), &report["kept"]), ([0, 0, 1, 0], &3.into()));
        for name in ["m/b.stl", "m/shut", "m/no-entry/d.stl"] {
            assert!(reason(&report, name).contains("Permission denied"));
        }
    }
    let report = index();
    assert_eq!((counts(&report), &report["skipped"]), ([0, 0, 4, 0], &serde_json::json!([])));
}
