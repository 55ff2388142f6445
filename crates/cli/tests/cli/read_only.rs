//! A library that cannot be written can still be searched and copied.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Output;

use serde_json::Value;

use crate::index::write_boxes;
use crate::records::database;
use crate::sandbox::{Sandbox, expect_status};

const NOBODY: u32 = 65534;

fn indexed() -> Sandbox {
    let sandbox = Sandbox::with_file();
    write_boxes(&sandbox, &["m/a.stl", "m/b.stl", "m/c.stl"]);
    sandbox.json(&["index", "m", "--db", "shelf/library.db"]);
    sandbox
}

/// Runs a command on the library in `shelf`, as a user who may not write there.
#[track_caller]
fn as_reader(sandbox: &Sandbox, status: i32, arguments: &[&str]) -> Output {
    let allow = |name, mode| fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode));
    // Root may write anywhere, and another user may not be able to reach the build.
    let (built, program) = (env!("CARGO_BIN_EXE_akin3d"), sandbox.path("akin3d"));
    if !program.exists() {
        expect_status(sandbox.program("cp").arg(built).arg(&program), 0);
    }
    let mut command = sandbox.program(&program);
    if program.metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    allow("", 0o777).and(allow("shelf/library.db", 0o444)).and(allow("shelf", 0o555)).unwrap();
    let output =
        expect_status(command.args(arguments).args(["--json", "--db", "shelf/library.db"]), status);
    allow("shelf", 0o755).unwrap();
    output
}

fn count(output: Output, key: &str) -> usize {
    let found = serde_json::from_slice::<Value>(&output.stdout).unwrap()[key].take();
    found.as_array().map_or_else(|| found.as_u64().unwrap() as usize, Vec::len)
}

#[test]
fn a_library_in_a_read_only_folder_is_searched_and_copied() {
    let sandbox = indexed();
    assert_eq!(count(as_reader(&sandbox, 0, &["search", "m/a.stl"]), "results"), 2);
    assert_eq!(count(as_reader(&sandbox, 0, &["duplicates"]), "groups"), 0);
    assert_eq!(count(as_reader(&sandbox, 0, &["copy", "copy.db"]), "models"), 3);
    let refusal = as_reader(&sandbox, 1, &["forget", "m/a.stl"]).stderr;
    assert!(String::from_utf8(refusal).unwrap().contains("permissions"));
}

#[test]
fn a_read_only_backup_is_read_with_the_changes_in_its_log() {
    let sandbox = indexed();
    fs::rename(sandbox.path("shelf"), sandbox.path("live")).unwrap();
    let writer = database(&sandbox, "live/library.db");
    writer.execute_batch("DELETE FROM models WHERE id = 1").unwrap();
    for name in ["library.db", "library.db-wal"] {
        sandbox.write(format!("shelf/{name}"), fs::read(sandbox.path("live").join(name)).unwrap());
    }
    assert_eq!(count(as_reader(&sandbox, 0, &["status"]), "models"), 2);
}

#[test]
fn a_read_only_library_of_an_earlier_format_is_read_and_left_as_it_is() {
    let sandbox = Sandbox::with_file();
    let old = include_bytes!("../libraries/format-1.db");
    sandbox.write("shelf/library.db", old);
    sandbox.write("library.db", old);
    let models = crate::index::models(&sandbox) as usize;
    assert_eq!(count(as_reader(&sandbox, 0, &["copy", "copy.db"]), "models"), models);
    as_reader(&sandbox, 1, &["label", "folders"]);
    assert!(fs::read(sandbox.path("shelf/library.db")).unwrap() == old);
}

#[test]
fn a_library_on_a_full_disk_is_searched() {
    let sandbox = indexed();
    let arguments = ["search", "m/a.stl", "--json", "--db", "shelf/library.db"];
    let mut search = sandbox.command_after("trap '' XFSZ && ulimit -f 0", &arguments);
    assert_eq!(count(expect_status(&mut search, 0), "results"), 2);
}
