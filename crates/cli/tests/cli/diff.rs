//! `akin3d diff`.

use std::fs;

use akin3d_formats::write_stl;
use akin3d_mesh::glam::DAffine3;
use akin3d_shapes::random_pose;
use serde_json::{Value, json};

use crate::archives::zip_of;
use crate::compare::case;
use crate::revisions::{OTHER_HAND, bracket, file_name};
use crate::sandbox::{Sandbox, box_stl};

fn pairs(found: &Value) -> Vec<[&str; 3]> {
    let pairs = found["pairs"].as_array().unwrap().iter();
    pairs.map(|it| [&it["old"], &it["new"], &it["status"]].map(file_name)).collect()
}

fn names(paths: &Value) -> Vec<&str> {
    paths.as_array().unwrap().iter().map(file_name).collect()
}

/// Two releases with a pair of each kind, whose names give nothing away.
pub fn releases() -> Sandbox {
    let (sandbox, read) = (Sandbox::new(), |name: &str| fs::read(case(name)).unwrap());
    for (name, bytes) in [
        ("old/a.stl", box_stl([1.0, 20.0, 90.0]).into()),
        ("new/f.stl", box_stl([1.0, 20.0, 90.0]).into()),
        ("old/b.step", read("stale/carrier.step")),
        ("new/e.stl", read("stale/export.stl")),
        ("old/c.stl", read("edits/plate-v1.stl")),
        ("new/d.stl", read("edits/plate-v2-pocket.stl")),
        ("old/d.stl", bracket(0, DAffine3::IDENTITY)),
        ("new/c.stl", bracket(0, OTHER_HAND)),
        ("old/e.stl", box_stl([2.0, 2.0, 300.0]).into()),
        ("new/a.stl", write_stl(&akin3d_shapes::FAMILIES[0].generate(1))),
    ] {
        sandbox.write(name, bytes);
    }
    sandbox
}

#[test]
fn every_model_is_listed_once_by_its_geometry() {
    let sandbox = releases();
    let found = sandbox.json(&["diff", "old", "new"]);
    let expected = [
        ["d.stl", "c.stl", "mirrored"],
        ["c.stl", "d.stl", "changed"],
        ["b.step", "e.stl", "re-exported"],
        ["a.stl", "f.stl", "unchanged"],
    ];
    assert_eq!(pairs(&found), expected);
    assert_eq!([names(&found["removed"]), names(&found["added"])], [["e.stl"], ["a.stl"]]);
    let changed = &found["pairs"][1];
    assert_eq!([&changed["verdict"], &changed["changes"][0]["kind"]], ["revised", "removed"]);

    let summary =
        "1 changed, 1 mirrored, 1 re-exported, 1 unchanged, 1 added, 1 removed, 0 skipped";
    let text = sandbox.text(&["diff", "old", "new"]);
    assert!(text.contains("changed:\n  c.stl → d.stl  (revised, 9"), "{text}");
    assert_eq!(text.lines().last(), Some(summary));
    assert!(!sandbox.path("library.db").exists());
}

#[test]
fn each_hand_goes_with_its_own_revision_even_if_the_names_are_swapped() {
    let sandbox = Sandbox::new();
    sandbox.write("old/left.stl", bracket(0, DAffine3::IDENTITY));
    sandbox.write("old/right.stl", bracket(0, OTHER_HAND));
    sandbox.write("new/right.stl", bracket(1, random_pose(1)));
    sandbox.write("new/left.stl", bracket(1, random_pose(2) * OTHER_HAND));
    assert_eq!(
        pairs(&sandbox.json(&["diff", "old", "new"])),
        [["right.stl", "left.stl", "changed"], ["left.stl", "right.stl", "changed"]]
    );
}

#[test]
fn names_break_ties_between_copies_in_archives() {
    let (sandbox, [old, new]) = (Sandbox::new(), [0, 1].map(|it| bracket(it, DAffine3::IDENTITY)));
    sandbox.write("old.zip", zip_of([("front.stl", &old), ("rear.stl", &old), ("x.stl", &old)]));
    sandbox.write("new.zip", zip_of([("a_rear.stl", &new), ("b_front.stl", &new)]));
    let found = sandbox.json(&["diff", "old.zip", "new.zip"]);
    assert_eq!(
        pairs(&found),
        [["rear.stl", "a_rear.stl", "changed"], ["front.stl", "b_front.stl", "changed"]]
    );
    assert_eq!(names(&found["removed"]), ["x.stl"]);
}

#[test]
fn the_new_release_may_lie_inside_the_old() {
    let sandbox = Sandbox::new();
    sandbox.write("kit/part.stl", bracket(0, DAffine3::IDENTITY));
    sandbox.write("kit/v2/new.stl", bracket(1, DAffine3::IDENTITY));
    let found = sandbox.json(&["diff", "kit", "kit/v2"]);
    assert_eq!(
        (pairs(&found), &found["removed"]),
        (vec![["part.stl", "new.stl", "changed"]], &json!([]))
    );
}

#[test]
fn a_broken_or_partial_file_is_skipped_and_not_called_added() {
    let sandbox = Sandbox::new();
    for side in ["old", "new"] {
        sandbox.write(format!("{side}/a.stl"), box_stl([1.0, 2.0, 3.0]));
    }
    sandbox.write("new/empty.stl", "");
    sandbox.write("new/cut.obj", "v 0 0 0\nv 3 0 0\nv 0 4 0\nv 0 0 5\nf 1 2 3\nf 1 2");
    let found = sandbox.json(&["diff", "old", "new"]);
    let skipped = found["skipped"].as_array().unwrap().iter().map(|it| file_name(&it["path"]));
    assert_eq!(
        (Vec::from_iter(skipped), &found["added"]),
        (vec!["cut.obj", "empty.stl"], &json!([]))
    );
}

#[test]
fn a_side_that_gives_nothing_to_compare_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("old/a.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.write("broken/a.stl", "");
    for (new, status, cause) in
        [("gone", 1, "gone"), ("broken", 1, "the file is empty"), ("old/", 2, "named twice")]
    {
        let message = sandbox.failure(status, &["diff", "old", new]);
        assert!(message.contains(cause), "{message}");
    }
}
