//! `--csv` and `--report`.

use std::fs;

use crate::diff::releases;
use crate::sandbox::{Sandbox, box_stl};

fn written(sandbox: &Sandbox, command: &[&str]) -> [String; 2] {
    sandbox.text(&[command, &["--csv", "table", "--report", "page", "--force"]].concat());
    ["table", "page"].map(|name| fs::read_to_string(sandbox.path(name)).unwrap())
}

#[test]
fn a_diff_has_a_row_and_a_picture_for_each_pair_and_each_single_model() {
    let [table, page] = written(&releases(), &["diff", "old", "new"]);
    let statuses = table.lines().skip(1).map(|row| row.split('"').nth(1).unwrap());
    assert_eq!(
        Vec::from_iter(statuses),
        ["changed", "mirrored", "re-exported", "unchanged", "added", "removed"]
    );
    assert!(page.contains("removed  12 x 12 x 3 mm"));
    // The mirror image is shown beside its original, and the changed pair in one wide picture.
    assert_eq!((page.matches("<img class=\"wide\"").count(), page.matches("<img").count()), (1, 7));
    assert_eq!(page.matches(" src=\"data:image/png;base64,").count(), 7);
    assert!(!page.contains("://"));
}

#[test]
#[cfg(unix)]
fn names_and_classes_stay_text_in_every_table_and_page() {
    let sandbox = Sandbox::new();
    sandbox.write("m/=2+2/a.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.write("m/=2+2/<script>\"x\",.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.write("m/y/b.stl", box_stl([1.0, 1.0, 9.0]));
    sandbox.json(&["index", "m"]);
    sandbox.json(&["label", "folders"]);
    for command in [
        &["search", "m/=2+2/a.stl"][..],
        &["where-used", "m/=2+2/a.stl"],
        &["duplicates"],
        &["diff", "m/=2+2", "m/y"],
    ] {
        let [table, page] = written(&sandbox, command);
        assert!(table.contains("/<script>\"\"x\"\",.stl\"") && !table.contains("\"="), "{table}");
        assert!(page.contains("&lt;script&gt;") && !page.contains("<script"), "{command:?}");
    }
}

#[test]
fn one_file_cannot_be_both_the_table_and_the_page() {
    let message = releases().failure(2, &["diff", "old", "new", "--csv", "x", "--report", "x"]);
    assert!(message.contains("two files"), "{message}");
}
