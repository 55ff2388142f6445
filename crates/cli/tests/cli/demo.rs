//! `akin3d demo`.

use std::fs;
use std::path::Path;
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
fn the_demo_finds_three_kinds_of_match_suggests_what_works_and_restores_its_files() {
    let sandbox = Sandbox::with_file();
    let own = sandbox.write("library.db", "the user's own");
    let printed = expect_status(&mut demo(&sandbox, &["--json"]), 0).stdout;
    let report: Value = serde_json::from_slice(&printed).unwrap();
    let results = report["results"].as_array().unwrap();
    assert!(results.iter().filter(|found| found["class"] == "gear").count() >= 4, "{report}");
    for (search, original, verdict) in
        [("revision", "/bracket-1.stl", "revised"), ("supported", "/insect-1.stl", "contains")]
    {
        let first = &report[search]["results"][0];
        assert!(first["path"].as_str().unwrap().ends_with(original), "{first}");
        assert_eq!(first["verdict"], verdict);
    }
    let library = report["library"].as_str().unwrap();
    assert!(library.contains(HOME));

    let home = Path::new(library).parent().unwrap();
    let run = |arguments: &[&str]| {
        let mut command = sandbox.command(&[arguments, &["--db", "prints.db"]].concat());
        String::from_utf8(expect_status(command.current_dir(home), 0).stdout).unwrap()
    };
    run(&["index", "prints"]);
    let found = run(&["duplicates"]);
    for relation in ["identical", "same", "mirrored", "revised", "within", "contains"] {
        assert!(found.contains(relation), "{relation}: {found}");
    }
    assert!(run(&["where-used", "prints/printer/bracket.stl"]).contains("2 × same"));
    let summary = "2 changed, 0 mirrored, 1 re-exported, 2 unchanged, 1 added, 1 removed";
    assert!(run(&["diff", "kit-v1", "kit-v2"]).contains(summary));

    let written = || home.join("kit-v1/gear.stl").metadata().unwrap().modified().unwrap();
    let before = written();
    let gone = ["prints/printer/gear (1).stl", "kit-v2/dial.stl"].map(|name| home.join(name));
    run(&["cleanup", "plan", "plan.txt"]);
    run(&["cleanup", "apply", "plan.txt"]);
    fs::remove_file(&gone[1]).unwrap();
    assert!(!gone[0].exists());
    let text = String::from_utf8(expect_status(&mut demo(&sandbox, &[]), 0).stdout).unwrap();
    assert!(gone.iter().all(|file| file.exists()) && written() == before);
    assert_eq!(run(&["cleanup", "list"]), "");
    assert!(text.contains("  models/insect/insect-1.stl  100% of its surface"), "{text}");
    assert_eq!(sandbox.json(&["status", "--db", library])["models"], report["models"]);
    assert!(text.contains(" serve --db "), "{text}");
    let steps = text.lines().filter(|line| line.contains("$my home") && line.starts_with("  "));
    let steps = Vec::from_iter(steps.filter(|line| !line.contains(" serve ")));
    assert_eq!(steps.len(), 2);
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
