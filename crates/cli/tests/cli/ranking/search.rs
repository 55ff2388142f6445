use std::fs;

use super::{assert_close, fail, names, points_on_lines, rods_and_plates, run};
use crate::sandbox::{Sandbox, box_stl};

#[test]
fn a_member_is_left_out_but_its_copies_come_first_by_path() {
    let sandbox = rods_and_plates();
    for copy in ["lib/z.stl", "lib/a.stl"] {
        fs::copy(sandbox.path("lib/rods/rod0.stl"), sandbox.path(copy)).unwrap();
    }
    run(&sandbox, "index lib");
    let found = &run(&sandbox, "search lib/rods/rod0.stl -n 3")["results"];
    assert_eq!(names(found), ["a", "z", "rod1"]);
    assert_eq!((&found[0]["distance"], &found[0]["similarity"]), (&0.0.into(), &1.0.into()));
    assert_eq!(found[0]["path"], sandbox.path("lib/a.stl").to_str().unwrap());
}

#[test]
fn a_member_is_searched_as_it_is_now_or_else_as_it_was_stored() {
    let sandbox = rods_and_plates();
    let file = sandbox.write("lib/rods/rod0.stl", box_stl([50.0, 35.0, 2.0]));
    let search = || run(&sandbox, "search lib/rods/rod0.stl");
    assert_eq!(names(&search()["results"])[0], "plate0");
    assert_eq!(names(&search()["results"]).len(), 5);
    fs::remove_file(file).unwrap();
    assert_eq!(names(&search()["results"])[0], "rod1");
}

#[test]
fn the_combination_shows_definition_3s_weights_and_distances() {
    let found = run(&points_on_lines(), "search q --method entropy-combination");
    let weight = 1.0 / 1.918_296;
    assert_close(&found["descriptors"]["first"]["impurity"], 0.918_296);
    assert_close(&found["descriptors"]["first"]["weight"], weight);
    assert_close(&found["descriptors"]["second"]["weight"], 1.0);
    assert_eq!(names(&found["results"]), ["d", "c", "b", "e", "a"]);
    assert_close(&found["results"][0]["distance"], 0.4 * weight + 0.2);
}

#[test]
fn selection_breaks_ties_by_r_precision_on_the_present_labels() {
    let sandbox = points_on_lines();
    let first = || {
        names(&run(&sandbox, "search q --method entropy-selection -k 1")["results"])[0].to_owned()
    };
    // d and e are neighbours only by the second column, and c and d only by the first.
    for (labels, expected) in [("c,u\nd,v\ne,v\n", "d"), ("c,v\nd,v\ne,u\n", "a")] {
        sandbox.write("labels.csv", labels);
        run(&sandbox, "label labels.csv");
        assert_eq!([first(), first()], [expected; 2]);
    }
}

#[test]
fn each_descriptors_own_nearest_explain_a_search() {
    let found = run(&points_on_lines(), "search q --explain");
    assert_eq!(names(&found["descriptors"]["first"]["nearest"]), ["a", "b", "c"]);
    assert_eq!(names(&found["descriptors"]["second"]["nearest"]), ["d", "e", "c"]);
}

#[test]
fn the_norm_changes_a_descriptors_distance_and_ties_go_by_path() {
    let sandbox = Sandbox::new();
    sandbox.write("xy.csv", "q,0,0\nd,3,4\nc,4,3\na,-3,4\nb,3,-4\n");
    run(&sandbox, "import xy.csv");
    for (norm, distance) in [("1", 7.0), ("2", 5.0), ("inf", 4.0)] {
        let found = &run(&sandbox, &format!("search q -n 2 --method xy --norm {norm}"))["results"];
        assert_eq!(names(found), ["a", "b"]);
        assert_close(&found[0]["distance"], distance);
    }
}

#[test]
fn filters_never_starve_the_results() {
    let sandbox = rods_and_plates();
    let only = |filter: &str| {
        let found = run(&sandbox, &format!("search lib/rods/rod0.stl -n 3 {filter}"));
        let mut found = names(&found["results"]);
        found.sort();
        found.join(" ")
    };
    for filter in ["--folder lib/plates", "--name PLATE", "--name p*.stl", "--max-size 50"] {
        assert_eq!(only(filter), "plate0 plate1 plate2", "{filter}");
    }
    assert_eq!(only("--min-size 51"), "rod1 rod2");
    assert_eq!(only("--fits 36x2x60 --format stl,obj"), "plate0 plate1");
    assert_eq!(only("--format obj") + &only("--folder lib/plate"), "");
}

#[test]
fn examples_pull_and_counter_examples_push() {
    let sandbox = Sandbox::new();
    sandbox.write("x.csv", "a,0\nb,4\nleft,-1.5\nmiddle,2\nright,1\n");
    run(&sandbox, "import x.csv");
    let search = |examples: &str| {
        names(&run(&sandbox, &format!("search --method x {examples}"))["results"]).join(" ")
    };
    assert_eq!(search("a"), "right left middle b");
    assert!(search("--like a --like b").ends_with(" left"));
    assert!(search("a --unlike right").starts_with("left "));
}

#[test]
fn same_size_puts_a_like_part_of_the_right_size_before_a_scaled_copy() {
    let sandbox = rods_and_plates();
    sandbox.write("lib/giant.stl", box_stl([1000.0, 100.0, 70.0]));
    run(&sandbox, "index lib");
    assert_eq!(names(&run(&sandbox, "search lib/rods/rod0.stl")["results"])[0], "giant");
    let sized = run(&sandbox, "search lib/rods/rod0.stl --same-size");
    assert_eq!(names(&sized["results"])[..2], ["rod1", "rod2"]);
}

#[test]
fn similarity_does_not_depend_on_the_rest_of_the_library() {
    let sandbox = rods_and_plates();
    sandbox.write("query.stl", box_stl([100.0, 9.0, 7.0]));
    run(&sandbox, "index lib/rods/rod2.stl --descriptors paper --db alone.db");
    let alone = run(&sandbox, "search query.stl --db alone.db");
    let among = run(&sandbox, "search query.stl --name rod2");
    assert_eq!(alone["results"][0]["similarity"], among["results"][0]["similarity"]);
}

#[test]
fn a_request_that_cannot_be_met_says_why() {
    let sandbox = rods_and_plates();
    let refusal =
        |status, options| fail(&sandbox, status, &format!("search lib/rods/rod0.stl {options}"));
    assert!(refusal(2, "--method best").contains("entropy-selection"));
    assert!(refusal(2, "-k 0").contains("at least 1"));
    assert!(refusal(2, "--norm 0").contains("above 0"));
    assert!(refusal(2, "--format txt").contains("not a format"));
    assert!(refusal(1, "--method voxel:27").contains("--descriptors voxel:27"));
    assert!(fail(&sandbox, 1, "search absent.stl").contains("absent.stl"));
}
