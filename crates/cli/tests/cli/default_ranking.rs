//! The default ranking, its neighbour lists and its snapshot, as a library changes.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use akin3d_formats::write_stl;
use akin3d_library::{IfMissing, Library, Query, Target, unobserved};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_shapes::{FAMILIES, random_pose};
use serde_json::Value;

use crate::index::counts;
use crate::records::{select, tamper};
use crate::sandbox::{Sandbox, outside_data};

/// With five members each, enough for a snapshot.
const SOME_FAMILIES: usize = 56;

fn member(family: usize, seed: u64) -> Mesh {
    FAMILIES[family].generate(seed)
}

fn write_members(sandbox: &Sandbox, families: std::ops::Range<usize>, count: u64) {
    for (family, seed) in families.flat_map(|family| (0..count).map(move |seed| (family, seed))) {
        sandbox.write(format!("models/{family}/{seed}.stl"), write_stl(&member(family, seed)));
    }
}

fn results(sandbox: &Sandbox, query: &str) -> Vec<Value> {
    sandbox.json(&["search", query])["results"].as_array().unwrap().clone()
}

fn paths(results: &[Value]) -> Vec<PathBuf> {
    results.iter().map(|found| found["path"].as_str().unwrap().into()).collect()
}

fn snapshots(sandbox: &Sandbox) -> Vec<PathBuf> {
    let files =
        fs::read_dir(sandbox.path("library.db-derived")).unwrap().map(|it| it.unwrap().path());
    files.filter(|path| path.is_file()).collect()
}

#[test]
fn a_turned_mirrored_and_subdivided_copy_comes_first_in_libraries_of_1_2_and_10() {
    let sandbox = Sandbox::new();
    let mirror = DAffine3::from_scale(DVec3::new(-25.4, 25.4, 25.4));
    sandbox.write(
        "copy.stl",
        write_stl(&member(0, 0).subdivided().transformed(random_pose(1) * mirror)),
    );
    for size in [1, 2, 10] {
        write_members(&sandbox, 0..size, 1);
        sandbox.json(&["index", "models"]);
        let found = results(&sandbox, "copy.stl");
        assert_eq!((found.len(), &paths(&found)[0]), (size, &sandbox.path("models/0/0.stl")));
        let similarity = |found: &Value| found["similarity"].as_f64().unwrap();
        assert!(
            similarity(&found[0]) > 0.98 && found[1..].iter().all(|other| similarity(other) < 0.7)
        );
        assert!(found.is_sorted_by_key(|found| found["distance"].as_f64()));
    }
}

#[test]
fn a_snapshot_changes_no_result_whether_it_is_behind_missing_or_damaged() {
    let sandbox = Sandbox::with_file();
    write_members(&sandbox, 0..SOME_FAMILIES, 5);
    sandbox.json(&["index", "models"]);
    let first = snapshots(&sandbox);

    fs::remove_file(sandbox.path("models/3/1.stl")).unwrap();
    sandbox.write("models/3/2.stl", write_stl(&member(3, 20)));
    sandbox.write("models/3/new.stl", write_stl(&member(3, 21)));
    fs::rename(sandbox.path("models/3/4.stl"), sandbox.path("models/3/moved.stl")).unwrap();
    sandbox.json(&["index", "models"]);
    assert_eq!(
        (first.len(), snapshots(&sandbox)),
        (1, first),
        "a few changes need no new snapshot"
    );
    let expected = results(&sandbox, "models/3/0.stl");
    assert!(paths(&expected).contains(&sandbox.path("models/3/new.stl")));

    let damages: [fn(&PathBuf); 3] = [
        |file| fs::remove_file(file).unwrap(),
        |file| fs::write(file, &fs::read(file).unwrap()[..1000]).unwrap(),
        |file| fs::write(file, vec![0xA5; fs::read(file).unwrap().len()]).unwrap(),
    ];
    for damage in damages {
        damage(&snapshots(&sandbox)[0]);
        assert_eq!(results(&sandbox, "models/3/0.stl"), expected);
        assert_eq!(sandbox.json(&["index", "models"])["described"], 0);
        assert_eq!(snapshots(&sandbox).len(), 1);
        assert_eq!(results(&sandbox, "models/3/0.stl"), expected);
    }
}

/// Changes a file in place, and sets its time back.
fn spoil(file: &PathBuf, change: impl FnOnce(&mut Vec<u8>)) {
    let (written, mut bytes) = (fs::metadata(file).unwrap(), fs::read(file).unwrap());
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
    let file = fs::File::options().write(true).open(file).unwrap();
    file.set_modified(written.modified().unwrap()).unwrap();
}

#[test]
#[cfg(unix)]
fn a_snapshot_that_is_changed_under_an_open_library_is_noticed_and_rebuilt() {
    let sandbox = Sandbox::with_file();
    write_members(&sandbox, 0..SOME_FAMILIES, 5);
    sandbox.json(&["index", "models"]);
    let library = Library::open(&sandbox.path("library.db"), IfMissing::Fail).unwrap();
    let query = Query::like(Target::Path(sandbox.path("models/7/0.stl")));
    let search =
        || serde_json::to_string(&library.search(&query, &mut unobserved).unwrap()).unwrap();
    let expected = search();
    let changes: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(4096),
        |bytes| bytes[300_000..900_000].fill(7),
        |bytes| bytes[8] ^= 1,
    ];
    for change in changes {
        spoil(&snapshots(&sandbox)[0], change);
        assert_eq!(search(), expected);
        let log = sandbox.failure(0, &["search", "models/7/0.stl", "-v"]);
        assert!(log.contains("mapped the snapshot") && !log.contains("unusable"), "{log}");
    }
    spoil(&snapshots(&sandbox)[0], changes[2]);
    assert!(sandbox.failure(0, &["search", "models/7/0.stl", "-v"]).contains("a checksum differs"));
    spoil(&snapshots(&sandbox)[0], changes[2]);
    assert_eq!(sandbox.failure(0, &["search", "models/7/0.stl"]), "");
}

#[test]
fn on_generated_shapes_it_keeps_its_accuracy() {
    let sandbox = Sandbox::new();
    for (family, seed) in (0..FAMILIES.len()).flat_map(|it| (0..5).map(move |seed| (it, seed))) {
        let posed = member(family, seed).transformed(random_pose(5 * family as u64 + seed));
        sandbox.write(format!("models/{family}/{seed}.stl"), write_stl(&posed));
    }
    sandbox.json(&["index", "models"]);
    let report = sandbox.json(&["eval", "--labels", "folders", "--method", "default"]);
    let r_precision = report["methods"]["default"]["r_precision"].as_f64().unwrap();
    assert!(r_precision >= 0.94, "{r_precision}");
}

#[test]
fn a_descriptor_that_is_added_while_a_drive_is_away_changes_no_default_result() {
    let sandbox = Sandbox::new();
    write_members(&sandbox, 0..8, 5);
    sandbox.json(&["index", "models/0", "models/1", "models/2", "models/3"]);
    let expected = results(&sandbox, "models/1/0.stl");
    for (from, to) in [("models/2", "away"), ("away", "models/2")] {
        fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
        sandbox.json(&["index", "--descriptors", "silhouette"]);
        assert_eq!(results(&sandbox, "models/1/0.stl"), expected);
    }
}

#[test]
fn the_number_of_threads_changes_no_result() {
    let sandbox = Sandbox::new();
    write_members(&sandbox, 0..30, 5);
    let [one, three] = ["1", "3"].map(|threads| {
        let flags = ["--threads", threads, "--db", threads];
        sandbox.json(&[&["index", "models"][..], &flags].concat());
        sandbox
            .json(&[&["eval", "--labels", "folders", "--method", "default"][..], &flags].concat())
    });
    assert_eq!(one["methods"], three["methods"]);
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn on_the_benchmarks_training_half_it_reaches_its_targets() {
    let (models, labels) = (outside_data("psb/train"), outside_data("psb/classes/train.cla"));
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["index", models.to_str().unwrap()])["added"], 904);
    let report =
        sandbox.json(&["eval", "--labels", labels.to_str().unwrap(), "--method", "default"]);
    let score = |measure: &str| report["methods"]["default"][measure].as_f64().unwrap();
    assert!(score("r_precision") >= 0.72 && score("nearest_neighbour") >= 0.86, "{report}");
}

#[test]
fn at_no_moment_of_a_check_are_the_neighbour_lists_missing() {
    let sandbox = Sandbox::new();
    write_members(&sandbox, 0..SOME_FAMILIES, 5);
    sandbox.json(&["index", "models"]);
    let lists = || select(&sandbox, "library.db", "SELECT CAST(count(*) AS TEXT) FROM neighbours");
    let whole = lists();
    let mut check = sandbox.command(&["check"]).stdout(Stdio::null()).spawn().unwrap();
    // Whatever a reader can see is also what a kill would leave.
    while check.try_wait().unwrap().is_none() {
        assert_eq!(lists(), whole);
    }
    assert!(check.wait().unwrap().success());
}

#[test]
fn a_newer_reader_reads_its_files_again_and_labels_and_marks_survive() {
    let sandbox = Sandbox::new();
    write_members(&sandbox, 0..3, 3);
    sandbox.write("models/0/other.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n");
    sandbox.json(&["index", "models"]);
    sandbox.json(&["label", "folders"]);
    sandbox.json(&["not-duplicate", "models/0/0.stl", "models/0/1.stl"]);
    let questions = [&["search", "models/1/0.stl"][..], &["label"], &["not-duplicate"]];
    let expected = questions.map(|question| sandbox.json(question));

    // The earlier reader took every STL file for the same flat shape.
    let stl = "IN (SELECT shape FROM models WHERE format = 'STL')";
    let misread = format!(
        "DELETE FROM readers WHERE format = 'STL'; INSERT INTO readers VALUES ('STL', 0);
         UPDATE shapes SET extent_z = 0 WHERE id {stl};
         UPDATE vectors SET vector = (SELECT vector FROM vectors AS first
             WHERE first.shape = 1 AND first.column_id = vectors.column_id) WHERE shape {stl}"
    );
    tamper(&sandbox, &misread);
    assert_ne!(sandbox.json(questions[0]), expected[0]);
    assert_eq!(counts(&sandbox.json(&["index"])), [0, 9, 1, 0]);
    assert_eq!(questions.map(|question| sandbox.json(question)), expected);
    assert_eq!(counts(&sandbox.json(&["index"])), [0, 0, 10, 0]);

    tamper(&sandbox, "UPDATE readers SET version = 1000 WHERE format = 'STL'");
    assert!(sandbox.failure(1, &["index"]).contains("upgrade akin3d"));
}
