//! Copying a library out of its store and into another.

use serde_json::{Value, json};

use crate::index::{counts, write_boxes};
use crate::records::records;
use crate::sandbox::Sandbox;

fn answers(sandbox: &Sandbox, db: &str) -> [Value; 4] {
    let commands: [&[&str]; 4] =
        [&["search", "m/low/a.stl"], &["label"], &["duplicates"], &["status", "--skipped"]];
    commands.map(|command| sandbox.json(&[command, &["--db", db]].concat()))
}

#[test]
fn a_copy_of_a_copy_answers_as_the_original_did_and_goes_on_growing() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    write_boxes(&sandbox, &["m/low/a.stl", "m/low/b.stl", "m/high/c.stl", "m/old/d.stl"]);
    sandbox.write("m/high/twin.stl", std::fs::read(sandbox.path("m/high/c.stl")).unwrap());
    sandbox.write("m/empty.stl", "");
    sandbox.json(&["index", "m", "--exclude", "old"]);
    sandbox.json(&["label", "folders"]);
    // Verdicts are remembered, so only the first call has any pair to check.
    sandbox.json(&["duplicates"]);
    let expected = answers(&sandbox, &sandbox.location());

    assert_eq!(sandbox.json(&["copy", "file.db"])["models"], 4);
    let last = elsewhere.location();
    assert_eq!(sandbox.json(&["copy", &last, "--db", "file.db"])["labelled"], 4);
    assert_eq!(answers(&sandbox, &last), expected);
    assert!(records(&elsewhere, "library.db") == records(&sandbox, "library.db"));

    sandbox.write("m/new.stl", crate::sandbox::box_stl([7.0, 1.0, 3.0]));
    assert_eq!(counts(&sandbox.json(&["index", "--db", &last])), [1, 0, 4, 0]);
    assert_eq!(elsewhere.json(&["check"])["repaired"], json!([]));
}

#[test]
fn a_copy_never_overwrites_a_library() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "m/b.stl"]);
    sandbox.json(&["index", "m/a.stl"]);
    sandbox.json(&["index", "m/b.stl", "--db", "other.db"]);
    let before = records(&sandbox, "library.db");
    for source in ["other.db", &sandbox.location()] {
        let message = sandbox.failure(1, &["copy", &sandbox.location(), "--db", source]);
        assert!(message.contains("not empty"), "{message}");
    }
    assert!(records(&sandbox, "library.db") == before);
}
