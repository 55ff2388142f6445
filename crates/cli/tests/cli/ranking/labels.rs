use std::fs;

use serde_json::json;

use super::{assert_close, fail, names, points_on_lines, rods_and_plates, run};
use crate::sandbox::box_stl;

#[test]
fn folders_are_classes_that_classify_suggests() {
    let sandbox = rods_and_plates();
    sandbox.write("query.stl", box_stl([2.0, 37.0, 50.0]));
    assert!(fail(&sandbox, 1, "classify query.stl").contains("akin3d label"));
    let classes = json!([{"class": "plates", "shapes": 3}, {"class": "rods", "shapes": 3}]);
    assert_eq!(run(&sandbox, "label folders")["classes"], classes);
    let answer = run(&sandbox, "classify query.stl");
    assert_eq!((&answer["class"], &answer["impurity"]), (&json!("plates"), &json!(0.0)));
}

#[test]
fn a_members_own_label_has_no_vote() {
    let answer = run(&points_on_lines(), "classify q --method first");
    assert_eq!(names(&answer["neighbours"]), ["a", "b", "c"]);
    assert_eq!(answer["class"], "x");
    assert_close(&answer["impurity"], 0.918_296);
}

#[test]
fn labels_that_fit_no_model_or_several_or_divide_copies_are_reported() {
    let sandbox = rods_and_plates();
    fs::copy(sandbox.path("lib/rods/rod1.stl"), sandbox.path("lib/plates/rod0.stl")).unwrap();
    run(&sandbox, "index lib");
    sandbox.write("labels.csv", "rod0,a\nnut,a\nrod1,a\nplates/rod0.stl,b\nplate0,b\n");
    let report = run(&sandbox, "label labels.csv");
    assert_eq!(report["labelled"], 1);
    let reason = |index: usize| report["skipped"][index]["reason"].as_str().unwrap();
    assert!(reason(0).starts_with("2 models") && reason(1).starts_with("no model"));
    assert!(reason(2).contains("its copy"));
}

#[test]
fn a_source_replaces_the_labels_unless_it_is_added_or_fails() {
    let sandbox = rods_and_plates();
    run(&sandbox, "label folders");
    sandbox.write("none.csv", "nut,a\n");
    sandbox.write("sub/one.csv", "../lib/rods/rod0.stl,a\n");
    assert!(fail(&sandbox, 1, "label none.csv").contains("line 1, \"nut\""));
    assert_eq!(run(&sandbox, "label sub/one.csv --add")["labelled"], 6);
    assert_eq!(run(&sandbox, "label sub/one.csv")["labelled"], 1);
    assert_eq!(run(&sandbox, "label --clear")["labelled"], 0);
}

#[test]
fn a_level_merges_nested_folders() {
    let sandbox = rods_and_plates();
    sandbox.write("lib/rods/long/rod.stl", box_stl([300.0, 10.0, 7.0]));
    sandbox.write("lib/loose.stl", box_stl([3.0, 4.0, 5.0]));
    run(&sandbox, "index lib");
    assert_eq!(run(&sandbox, "label folders")["classes"][2]["class"], "rods/long");
    let merged = run(&sandbox, "label folders --level 1");
    assert_eq!((&merged["classes"][1]["shapes"], &merged["labelled"]), (&json!(4), &json!(7)));
}
