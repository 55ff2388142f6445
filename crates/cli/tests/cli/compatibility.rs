//! Every later version must open the libraries that earlier ones wrote.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::index::{counts, models, reason, write_boxes};
use crate::records::{psql, records, select, tamper};
use crate::sandbox::{Sandbox, expect_status};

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

/// The fixture that `scripts/make_fixture.py` made with a release, on the sandbox's store.
fn release_of_format(format: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    let archive = format!("{}/tests/libraries/format-{format}.tar.xz", env!("CARGO_MANIFEST_DIR"));
    expect_status(sandbox.program("tar").args(["--extract", "--file", &archive]), 0);
    if let Some(address) = sandbox.address_of("library.db") {
        let options = ["-Xq", "-v", "ON_ERROR_STOP=1", "--file", "library.sql", &address];
        expect_status(sandbox.program("psql").args(options), 0);
    }
    sandbox
}

/// Every key of `then` is in `now`, with the same value.
#[track_caller]
fn assert_kept(now: &Value, then: &Value) {
    match then {
        Value::Object(then) => {
            // Keys of models depend on the order in which threads finished.
            let kept = then.iter().filter(|(key, _)| !matches!(key.as_str(), "id" | "library"));
            kept.filter(|(key, _)| *key != "format_version")
                .for_each(|(key, then)| assert_kept(&now[key], then));
        }
        Value::Array(then) => {
            assert_eq!(now.as_array().unwrap().len(), then.len(), "{now}");
            then.iter().enumerate().for_each(|(place, then)| assert_kept(&now[place], then));
        }
        Value::Number(then) => {
            assert!((now.as_f64().unwrap() - then.as_f64().unwrap()).abs() < 1e-4, "{now} {then}");
        }
        // The reason for a skip may gain a next step.
        Value::String(then) => {
            let now = now.as_str().unwrap();
            assert!(now == then || now.starts_with(&format!("{then}; ")), "{now} {then}");
        }
        _ => assert_eq!(now, then),
    }
}

fn assert_whole(sandbox: &Sandbox) {
    let text = fs::read_to_string(sandbox.path("answers.json")).unwrap();
    let here = text.replace("/fixture/", sandbox.path("").to_str().unwrap());
    let assert_answers = |count: usize| {
        for asked in &here.parse::<Value>().unwrap()["answers"].as_array().unwrap()[..count] {
            let question = asked["question"].as_array().unwrap().iter().flat_map(Value::as_str);
            let mut question = Vec::from_iter(question);
            // A plain search aligns files. This one ranks by the stored vectors alone.
            if matches!(question[..], ["search", _]) {
                question.extend(["--descriptors", "default"]);
            }
            assert_kept(&sandbox.json(&question), &asked["answer"]);
        }
    };
    assert_eq!(sandbox.json(&["relocate", "/fixture/models", "models"])["relocated"], 265);
    assert_answers(5);
    let [added, _, _, removed] = counts(&sandbox.json(&["index"]));
    assert_eq!([added, removed], [0, 0]);
    // The painted model has a new content by now, since its texture counts.
    assert_answers(6);

    let groups = sandbox.json(&["duplicates"])["groups"].to_string();
    assert!(groups.contains("third.stl") && !groups.contains("twin.stl"), "{groups}");
    assert!(!groups.contains("turned.stl"), "{groups}");
    sandbox.json(&["cleanup", "undo"]);
    let [kept, back] = ["1.stl", "1 (1).stl"].map(|it| sandbox.path("models/high").join(it));
    assert_eq!(fs::read(kept).unwrap(), fs::read(back).unwrap());
    assert_eq!(sandbox.json(&["check"]), json!({"ok": true, "repaired": [], "problems": []}));
}

fn format_of(sandbox: &Sandbox, name: &str) -> String {
    let sql = match sandbox.address_of(name) {
        Some(_) => "SELECT version FROM format",
        None => "SELECT CAST(user_version AS TEXT) FROM pragma_user_version",
    };
    select(sandbox, name, sql).concat()
}

#[test]
#[cfg(unix)]
fn a_release_of_format_1_opens_whole_and_its_file_is_backed_up() {
    let sandbox = release_of_format(1);
    let before = records(&sandbox, "library.db");
    assert_eq!(sandbox.json(&["status"])["format_version"], 2);
    assert!(records(&sandbox, "library.db") == before);
    if sandbox.address_of("library.db").is_none() {
        assert_eq!(format_of(&sandbox, "library.db-format-1"), "1");
        assert!(records(&sandbox, "library.db-format-1") == before);
    }
    assert_whole(&sandbox);
}

#[test]
#[cfg(unix)]
fn a_release_of_format_2_opens_whole() {
    assert_whole(&release_of_format(2));
}

#[test]
#[cfg(unix)]
fn an_upgrade_that_is_killed_half_way_loses_nothing() {
    let sandbox = release_of_format(1);
    // So many marks take a while to migrate.
    let marks = "INSERT INTO distinctions SELECT a.content, a.content, b.content, b.content
                 FROM labels AS a CROSS JOIN labels AS b";
    tamper(&sandbox, marks);
    let mut upgrade = sandbox.command(&["status"]).spawn().unwrap();
    let is_under_way = || match sandbox.address_of("library.db") {
        Some(address) => {
            let sql = "SELECT 1 FROM pg_locks WHERE relation = CAST('models' AS regclass)
                       AND mode = 'AccessExclusiveLock' AND database =
                           (SELECT oid FROM pg_database WHERE datname = current_database())";
            !psql(&address, sql).is_empty()
        }
        None => sandbox.path("library.db-format-1").exists(),
    };
    while !is_under_way() {
        assert!(upgrade.try_wait().unwrap().is_none(), "the upgrade ended unseen");
    }
    upgrade.kill().and_then(|()| upgrade.wait()).unwrap();
    assert_eq!(format_of(&sandbox, "library.db"), "1");
    tamper(&sandbox, "DELETE FROM distinctions WHERE a = a_path");
    assert_whole(&sandbox);
}

#[test]
fn an_upgrade_waits_for_a_scan_of_the_earlier_release() {
    let sandbox = Sandbox::with_file();
    fs::copy(FORMAT_1, sandbox.path("library.db")).unwrap();
    let scan = fs::File::create(sandbox.path("library.db-lock")).unwrap();
    scan.lock().unwrap();
    let mut status = sandbox.command(&["status"]).stdout(Stdio::null()).spawn().unwrap();
    std::thread::sleep(Duration::from_millis(500));
    let waited = status.try_wait().unwrap().is_none() && format_of(&sandbox, "library.db") == "1";
    drop(scan);
    assert!(status.wait().unwrap().success() && waited);
}

#[test]
#[cfg(unix)]
fn a_killed_copy_leaves_no_library() {
    let (sandbox, elsewhere) = (release_of_format(1), Sandbox::new());
    sandbox.json(&["status"]);
    for milliseconds in (0..12).map(|step| 1 << step) {
        let mut copy = sandbox.command(&["copy", &elsewhere.location()]).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        copy.kill().and_then(|()| copy.wait()).unwrap();
        if elsewhere.command(&["status"]).output().unwrap().status.success() {
            return assert_eq!(models(&elsewhere), 265);
        }
        assert!(!elsewhere.path("library.db").exists());
    }
    assert_eq!(sandbox.json(&["copy", &elsewhere.location()])["models"], 265);
}
