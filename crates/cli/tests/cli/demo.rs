//! `akin3d demo`.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::sandbox::{Sandbox, box_stl, expect_status};

/// A name that a shell would split and expand.
const HOME: &str = "it's $my home";

fn demo(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(&[&["demo"], arguments].concat());
    command.env("HOME", sandbox.path(HOME)).env_remove("XDG_CACHE_HOME");
    command
}

#[test]
fn the_demo_finds_gears_twice_suggests_what_works_and_leaves_the_users_library_alone() {
    let sandbox = Sandbox::with_file();
    let own = sandbox.write("library.db", "the user's own");
    let printed = expect_status(&mut demo(&sandbox, &["--json"]), 0).stdout;
    let report: Value = serde_json::from_slice(&printed).unwrap();
    let results = report["results"].as_array().unwrap();
    assert!(results.iter().filter(|found| found["class"] == "gear").count() >= 4, "{report}");
    let library = report["library"].as_str().unwrap();
    assert!(library.contains(HOME));

    let text = String::from_utf8(expect_status(&mut demo(&sandbox, &[]), 0).stdout).unwrap();
    assert!(text.contains(results[0]["path"].as_str().unwrap()));
    assert_eq!(sandbox.json(&["status", "--db", library])["models"], report["models"]);
    assert!(text.contains(" serve --db "), "{text}");
    let steps: Vec<&str> =
        text.lines().filter(|line| line.contains(" --db ") && !line.contains(" serve ")).collect();
    assert_eq!(steps.len(), 3);
    for step in steps {
        expect_status(Command::new("sh").args(["-c", step]), 0);
    }
    assert_eq!(fs::read_to_string(own).unwrap(), "the user's own");
}

#[test]
fn a_library_named_by_db_gains_the_models_and_keeps_its_labels() {
    let sandbox = Sandbox::with_file();
    sandbox.write("parts/plates/a.stl", box_stl([1.0, 20.0, 30.0]));
    sandbox.write("parts/unsorted/b.stl", box_stl([1.0, 2.0, 30.0]));
    sandbox.write("labels.csv", "model,class\na.stl,lid\n");
    sandbox.text(&["index", "parts"]);
    sandbox.text(&["label", "labels.csv"]);

    // The very library that AKIN3D_DB names.
    let library = sandbox.path("library.db");
    expect_status(&mut demo(&sandbox, &["--db", library.to_str().unwrap()]), 0);
    let (models, labels) = (sandbox.json(&["status"])["models"].as_u64(), sandbox.json(&["label"]));
    assert!(models > Some(200));
    assert_eq!(labels["labelled"].as_u64().map(|labelled| labelled + 1), models);
    assert!(labels["classes"].as_array().unwrap().iter().any(|class| class["class"] == "lid"));
}

#[test]
fn a_cache_folder_that_cannot_be_made_is_named() {
    let sandbox = Sandbox::with_file();
    sandbox.write(HOME, "a file");
    let message = String::from_utf8(expect_status(&mut demo(&sandbox, &[]), 1).stderr).unwrap();
    assert!(message.contains(HOME) && message.contains("cannot write the demo"), "{message}");
}
