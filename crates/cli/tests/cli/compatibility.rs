//! Every later version must open the libraries that earlier ones wrote.

use std::fs;

use serde_json::json;

use crate::index::{counts, reason, write_boxes};
use crate::records::database;
use crate::sandbox::Sandbox;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/libraries/format-1.db");

fn write_models(sandbox: &Sandbox) {
    write_boxes(sandbox, &["m/low/a.stl", "m/low/b.stl", "m/high/c.stl", "m/old/excluded.stl"]);
    fs::copy(sandbox.path("m/low/a.stl"), sandbox.path("m/low/copy.stl")).unwrap();
    sandbox.write("m/empty.stl", "");
}

#[test]
fn a_library_of_format_1_keeps_its_models_labels_and_excludes() {
    let sandbox = Sandbox::with_file();
    write_models(&sandbox);
    fs::copy(FORMAT_1, sandbox.path("library.db")).unwrap();
    let status = sandbox.json(&["status"]);
    assert_eq!([&status["models"], &status["shapes"], &status["labelled"]], [4, 3, 4]);
    assert_eq!(status["descriptors"], json!(["rays-sh"]));

    sandbox.json(&["relocate", status["roots"][0]["path"].as_str().unwrap(), "m"]);
    let report = sandbox.json(&["index"]);
    // A descriptor that has changed since is computed again, which counts as an update.
    assert!(matches!(counts(&report), [0, 0, 4, 0] | [0, 4, 0, 0]), "{report}");
    assert!(reason(&report, "empty.stl").contains("empty"));
    assert_eq!(sandbox.json(&["status"])["labelled"], 4);
    assert_eq!(sandbox.json(&["check"])["repaired"], json!([]));
    let found = sandbox.json(&["search", "m/low/a.stl", "--method", "rays-sh"]);
    assert_eq!(found["results"][0]["path"], json!(sandbox.path("m/low/copy.stl")));
}

#[test]
#[ignore = "rewrites the fixture, which must not change once its format is released"]
fn write_the_library_of_format_1() {
    let sandbox = Sandbox::with_file();
    write_models(&sandbox);
    sandbox.json(&["index", "m", "--exclude", "old", "--descriptors", "rays-sh"]);
    sandbox.json(&["label", "folders"]);
    assert_eq!(sandbox.json(&["status"])["format_version"], 1);
    // Small pages make a small file.
    let shrink = "PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM;
                  PRAGMA journal_mode = WAL";
    database(&sandbox, "library.db").execute_batch(shrink).unwrap();
    fs::copy(sandbox.path("library.db"), FORMAT_1).unwrap();
}
