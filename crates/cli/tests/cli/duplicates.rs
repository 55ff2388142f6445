//! `akin3d duplicates` and `akin3d not-duplicate`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, box_stl};

fn name(path: &Value) -> &str {
    path.as_str().map_or("", |path| Path::new(path).file_name().unwrap().to_str().unwrap())
}

/// The file names in each group.
fn groups(found: &Value) -> Vec<Vec<&str>> {
    let groups = found["groups"].as_array().unwrap().iter();
    groups
        .map(|it| it["members"].as_array().unwrap().iter().map(|it| name(&it["path"])).collect())
        .collect()
}

fn variants(found: &Value) -> Vec<[&str; 3]> {
    let variants = found["variants"].as_array().unwrap().iter();
    variants.map(|it| [name(&it["a"]), name(&it["b"]), it["verdict"].as_str().unwrap()]).collect()
}

/// A box, its copy, the box turned, doubled and slightly lengthened, and a longer one.
fn boxes() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, sides) in [
        ("a", [10.0, 20.0, 30.0]),
        ("b", [10.0, 20.0, 30.0]),
        ("c", [30.0, 10.0, 20.0]),
        ("double", [20.0, 40.0, 60.0]),
        ("longer", [10.0, 20.0, 30.2]),
        ("other", [10.0, 20.0, 32.0]),
    ] {
        sandbox.write(format!("models/{name}.stl"), box_stl(sides));
    }
    sandbox.json(&["index", "models"]);
    sandbox
}

#[test]
fn duplicates_form_a_group_and_variants_are_listed_apart() {
    let found = boxes().json(&["duplicates"]);
    let members = found["groups"][0]["members"].as_array().unwrap().iter();
    let members: Vec<_> =
        members.map(|it| json!([name(&it["path"]), name(&it["copy_of"]), it["verdict"]])).collect();
    assert_eq!(
        json!(members),
        json!([["a.stl", "", null], ["b.stl", "a.stl", "identical"], ["c.stl", "a.stl", "same"]])
    );
    assert_eq!(groups(&found).len(), 1);
    assert_eq!(found["groups"][0]["wasted_bytes"], 2 * box_stl([10.0, 20.0, 30.0]).len());
    assert_eq!(
        variants(&found),
        [
            ["a.stl", "double.stl", "scaled"],
            ["a.stl", "longer.stl", "near"],
            ["longer.stl", "other.stl", "revised"]
        ]
    );
    assert_eq!(found["variants"][0]["scale"], 2.0);
}

#[test]
fn a_second_run_checks_nothing_and_says_the_same() {
    let sandbox = boxes();
    let (first, second) = (sandbox.json(&["duplicates"]), sandbox.json(&["duplicates"]));
    assert_eq!((&first["checked"], &second["checked"]), (&json!(4), &json!(0)));
    assert_eq!((&first["groups"], &first["variants"]), (&second["groups"], &second["variants"]));
}

#[test]
fn a_remembered_answer_gives_way_to_a_new_copy_a_rename_and_a_new_link() {
    let sandbox = Sandbox::new();
    let after_scan = || {
        sandbox.json(&["index", "m"]);
        sandbox.json(&["duplicates"])
    };
    let part = box_stl([1.0, 2.0, 3.0]);
    sandbox.write("m/a.stl", &part);
    assert!(groups(&after_scan()).is_empty());
    sandbox.write("m/b.stl", &part);
    assert_eq!(groups(&after_scan()), [["a.stl", "b.stl"]]);
    std::fs::rename(sandbox.path("m/b.stl"), sandbox.path("m/c.stl")).unwrap();
    let found = after_scan();
    assert_eq!(groups(&found), [["a.stl", "c.stl"]]);
    assert_eq!(found["wasted_bytes"], part.len());
    std::fs::remove_file(sandbox.path("m/c.stl")).unwrap();
    std::fs::hard_link(sandbox.path("m/a.stl"), sandbox.path("m/c.stl")).unwrap();
    assert_eq!(sandbox.json(&["duplicates"])["wasted_bytes"], 0);
}

#[test]
fn a_filter_leaves_only_its_verdicts() {
    let sandbox = boxes();
    let identical = sandbox.json(&["duplicates", "--verdict", "identical"]);
    assert_eq!((groups(&identical), variants(&identical)), (vec![vec!["a.stl", "b.stl"]], vec![]));
    let near = sandbox.json(&["duplicates", "--verdict", "near,mirrored"]);
    assert_eq!((groups(&near), variants(&near)), (vec![], vec![["a.stl", "longer.stl", "near"]]));
    assert!(sandbox.failure(2, &["duplicates", "--verdict", "alike"]).contains("mirrored"));
}

#[test]
fn copies_and_sizes_cost_one_check_each() {
    let sandbox = Sandbox::new();
    for number in 1..=40 {
        let (renamed, size) = (format!("solid {number}"), 1.0 + f64::from(number));
        sandbox.write(
            format!("m/copy{number}.stl"),
            box_stl([1.0, 2.0, 3.0]).replacen("solid", &renamed, 1),
        );
        sandbox.write(format!("m/size{number}.stl"), box_stl([size, 2.0 * size, 3.0 * size]));
    }
    sandbox.json(&["index", "m"]);
    let found = sandbox.json(&["duplicates"]);
    assert_eq!((groups(&found)[0].len(), variants(&found).len()), (40, 40));
    assert_eq!(found["checked"], 79);
}

#[test]
fn against_lists_only_what_two_libraries_share() {
    let sandbox = boxes();
    sandbox.write("new/turned.stl", box_stl([20.0, 30.0, 10.0]));
    sandbox.write("new/copy.stl", box_stl([10.0, 20.0, 32.0]));
    sandbox.write("new/half.stl", box_stl([5.0, 10.0, 16.0]));
    sandbox.write("new/own1.stl", box_stl([1.0, 1.0, 9.0]));
    sandbox.write("new/own2.stl", box_stl([1.0, 1.0, 9.0]));
    sandbox.json(&["index", "new", "--db", "new.db"]);
    let found = sandbox.json(&["duplicates", "--db", "new.db", "--against", &sandbox.location()]);
    assert_eq!(
        groups(&found),
        [vec!["a.stl", "b.stl", "c.stl", "turned.stl"], vec!["other.stl", "copy.stl"]]
    );
    assert_eq!(variants(&found), [["other.stl", "half.stl", "scaled"]]);
}

#[test]
fn a_name_stays_one_text_cell_in_the_csv() {
    let sandbox = Sandbox::new();
    sandbox.write("m/=1+1;=2,é.stl", box_stl([1.0, 2.0, 3.0]));
    let copy = sandbox.write("m/copy.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.json(&["index", "m"]);
    sandbox.text(&["duplicates", "--csv", "list.csv"]);
    let table = fs::read_to_string(sandbox.path("list.csv")).unwrap();
    let original = sandbox.path("m/=1+1;=2,é.stl");
    let row = format!("1,\"{}\",\"identical\",\"{}\",", copy.display(), original.display());
    assert!(table.starts_with("\u{feff}\"group\",") && table.contains(&row), "{table}");
}

#[test]
fn a_file_that_changed_after_the_scan_gets_no_verdict() {
    let sandbox = boxes();
    sandbox.write("models/c.stl", box_stl([1.0, 1.0, 1.0]));
    let found = sandbox.json(&["duplicates"]);
    assert_eq!(groups(&found), [["a.stl", "b.stl"]]);
    assert!(found["skipped"][0]["reason"].as_str().unwrap().contains("changed since"));
}

#[test]
fn not_a_duplicate_follows_a_rename_and_can_be_taken_back() {
    let sandbox = boxes();
    sandbox.text(&["not-duplicate", "models/a.stl", "models/c.stl"]);
    fs::rename(sandbox.path("models/c.stl"), sandbox.path("models/d.stl")).unwrap();
    sandbox.json(&["index", "models"]);
    assert_eq!(groups(&sandbox.json(&["duplicates"])), [["a.stl", "b.stl"]]);
    sandbox.text(&["not-duplicate", "--forget", "models/d.stl", "models/a.stl"]);
    sandbox.text(&["not-duplicate", "models/a.stl", "models/b.stl"]);
    assert_eq!(groups(&sandbox.json(&["duplicates"])), [["a.stl", "d.stl"]]);
}

#[test]
fn a_third_copy_does_not_join_two_that_are_marked_apart() {
    let sandbox = boxes();
    sandbox.write("models/d.stl", box_stl([20.0, 30.0, 10.0]));
    sandbox.json(&["index", "models"]);
    sandbox.text(&["not-duplicate", "models/c.stl", "models/d.stl"]);
    assert_eq!(groups(&sandbox.json(&["duplicates"])), [["a.stl", "b.stl", "c.stl"]]);
}

#[test]
fn against_a_folder_lists_what_crosses_its_border_and_marks_the_sides() {
    let sandbox = Sandbox::new();
    for (name, height) in [("train/a", 3.0), ("train/b", 7.0), ("train/b2", 7.0), ("test/c", 3.0)] {
        sandbox.write(format!("lib/{name}.stl"), box_stl([1.0, 2.0, height]));
    }
    sandbox.write("lib/test/d.stl", box_stl([2.0, 4.0, 14.0]));
    let listed = || {
        let options = ["--verdict", "identical,scaled", "--csv", "leaks.csv"];
        let found =
            sandbox.json(&[&["duplicates", "--against", "lib/test"][..], &options].concat());
        let [group] = &found["groups"].as_array().unwrap()[..] else { panic!("{found}") };
        let [variant] = &found["variants"].as_array().unwrap()[..] else { panic!("{found}") };
        let members = &group["members"];
        assert!(members[0]["other_library"] == true && members[1]["other_library"] == false);
        let paths = [&members[0]["path"], &members[1]["path"], &variant["a"], &variant["b"]];
        let table = std::fs::read_to_string(sandbox.path("leaks.csv")).unwrap();
        assert!(table.lines().any(|row| row.contains("c.stl") && row.ends_with(",\"other\"")));
        paths.map(|path| path.as_str().unwrap().rsplit('/').next().unwrap().to_owned())
    };
    sandbox.json(&["index", "lib/train"]);
    assert_eq!(listed(), ["c.stl", "a.stl", "d.stl", "b.stl"]);
    assert_eq!(sandbox.json(&["status"])["models"], 3);
    sandbox.json(&["index", "lib"]);
    assert_eq!(listed(), ["c.stl", "a.stl", "d.stl", "b.stl"]);
}
