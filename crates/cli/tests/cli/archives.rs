use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::index::{counts, reason};
use crate::records::records;
use crate::sandbox::{Sandbox, box_stl};

pub fn zip_of<N: ToString, B: AsRef<[u8]>>(members: impl IntoIterator<Item = (N, B)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name.to_string(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `count` boxes that all differ, with their names.
pub fn boxes(count: u32, height: f64) -> impl Iterator<Item = (String, String)> {
    let sides = move |at| [1.0, 1.1 + f64::from(at) / 500.0, height];
    (0..count).map(move |at| (format!("{at:04}.stl"), box_stl(sides(at))))
}

#[test]
fn a_changed_archive_has_only_its_new_members_described() {
    let sandbox = Sandbox::new();
    let [a, b, c, d] = [2.0, 3.0, 4.0, 5.0].map(|height| box_stl([1.0, 1.5, height]).into_bytes());
    let inner = zip_of([("deep/c.stl", &c), ("empty.stl", &Vec::new())]);
    sandbox.write("m/kit.zip", zip_of([("a.stl", &a), ("b.stl", &b), ("inner.zip", &inner)]));
    sandbox.write("m/loose.stl", &a);
    let report = sandbox.json(&["index", "m"]);
    assert_eq!((counts(&report), &report["described"]), ([4, 0, 0, 0], &json!(3)));
    assert!(reason(&report, "kit.zip!/inner.zip!/empty.stl").contains("empty"));
    assert_eq!(sandbox.json(&["index", "m/kit.zip!/a.stl"])["skipped"], report["skipped"]);

    sandbox.write("m/kit.zip", zip_of([("a.stl", &a), ("b.stl", &d), ("c.stl", &c)]));
    let report = sandbox.json(&["index", "m"]);
    assert_eq!((counts(&report), &report["described"]), ([1, 1, 2, 1], &json!(1)));
    assert_eq!(report["skipped"], json!([]));
}

#[test]
fn info_reads_a_whole_archive_or_one_member() {
    let sandbox = Sandbox::new();
    let inner = zip_of([("cube.stl", box_stl([2.0; 3]))]);
    sandbox
        .write("kit.zip", zip_of([("a.stl", box_stl([1.0; 3]).into_bytes()), ("in.zip", inner)]));
    assert_eq!(sandbox.json(&["info", "kit.zip"])["models"].as_array().unwrap().len(), 2);
    let model = &sandbox.json(&["info", "kit.zip!/in.zip!/cube.stl"])["models"][0];
    assert_eq!(model["path"], json!(sandbox.path("kit.zip!/in.zip!/cube.stl")));
    assert_eq!(model["area"], 24.0);
}

#[test]
fn a_damaged_archive_is_listed_and_the_scan_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("m/cut.zip", &zip_of(boxes(3, 2.0))[..100]);
    sandbox.write("m/whole.zip", zip_of(boxes(3, 2.0)));
    let report = sandbox.json(&["index", "m"]);
    assert_eq!(counts(&report), [3, 0, 0, 0]);
    assert!(reason(&report, "cut.zip").contains("cut off"));
}

#[test]
fn a_relocated_archive_takes_its_members_along() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("kit.zip", zip_of(boxes(2, 2.0)));
    sandbox.json(&["index", "kit.zip"]);
    std::fs::rename(path, sandbox.path("set.zip")).unwrap();
    sandbox.json(&["relocate", "kit.zip", "set.zip"]);
    assert_eq!(counts(&sandbox.json(&["index"])), [0, 0, 2, 0]);
    assert!(sandbox.failure(1, &["forget", "set.zip!/0000.stl"]).contains("name the archive"));
}

#[test]
fn neither_the_threads_nor_the_memory_budget_change_the_result() {
    let sandbox = Sandbox::new();
    // Blank lines make each member large enough that a budget of one mebibyte holds only two.
    let padded = |(name, stl): (String, String)| (name, stl + &"\n".repeat(200_000));
    sandbox.write("m/a.zip", zip_of(boxes(12, 2.0).map(padded)));
    sandbox.write("m/b.zip", zip_of(boxes(16, 2.0).map(padded)));
    boxes(8, 3.0).for_each(|(name, stl)| _ = sandbox.write(format!("m/{name}"), stl));
    let alone = sandbox.json(&["index", "m", "--threads", "1", "--db", "alone.db"]);
    assert_eq!((counts(&alone), &alone["described"]), ([36, 0, 0, 0], &json!(24)));
    assert_eq!(sandbox.json(&["index", "m", "--threads", "7", "--memory", "1"]), alone);
    assert!(records(&sandbox, "library.db") == records(&sandbox, "alone.db"));
}

#[test]
fn a_member_may_be_named_with_backslashes() {
    let sandbox = Sandbox::new();
    sandbox
        .write("m/kit.zip", zip_of(boxes(2, 2.0).map(|(name, stl)| (format!("in/{name}"), stl))));
    sandbox.json(&["index", "m"]);
    let model = &sandbox.json(&["info", r"m/kit.zip!\in\0000.stl"])["models"][0];
    assert_eq!(model["path"], json!(sandbox.path("m/kit.zip!/in/0000.stl")));
}
