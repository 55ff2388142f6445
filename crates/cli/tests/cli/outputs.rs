//! What the commands that write files may replace.

use std::fs;

use crate::index::write_boxes;
use crate::sandbox::Sandbox;

/// Each command, with one of the files that it writes.
const WRITERS: [(&[&str], &str); 12] = [
    (&["duplicates", "--csv", "list"], "list"),
    (&["cleanup", "plan", "plan"], "plan"),
    (&["export", "npy"], "npy/models.csv"),
    (&["export", "csv", "--format", "csv"], "csv/models.csv"),
    (&["export", "--matrix", "matrix"], "matrix"),
    (&["eval", "--labels", "folders", "--report", "report"], "report/measures.csv"),
    (&["man", "man"], "man/akin3d-search.1"),
    (&["search", "m/x/a.stl", "--csv", "found"], "found"),
    (&["where-used", "m/x/a.stl", "--report", "uses"], "uses"),
    (&["diff", "m/x", "m/y", "--csv", "pairs"], "pairs"),
    (&["diff", "m/x", "m/y", "--report", "page"], "page"),
    (&["compare", "m/x/a.stl", "m/x/b.stl", "--picture", "both.png"], "both.png"),
];

fn indexed() -> Sandbox {
    let sandbox = Sandbox::with_file();
    write_boxes(&sandbox, &["m/x/a.stl", "m/x/b.stl", "m/y/c.stl", "m/y/d.stl"]);
    sandbox.json(&["index", "m"]);
    sandbox
}

#[test]
fn a_command_replaces_its_earlier_output_but_a_users_file_only_by_force() {
    // As long as a matrix of two models, and with the headings of an export.
    const OWN: &str = "id,class\nab,cde\n";
    let sandbox = indexed();
    for (command, name) in WRITERS {
        let file = sandbox.write(name, OWN);
        let beside = || fs::read_dir(file.parent().unwrap()).unwrap().count();
        let before = beside();
        assert!(sandbox.failure(1, command).contains("--force"), "{command:?}");
        assert_eq!((fs::read_to_string(&file).unwrap().as_str(), beside()), (OWN, before));
        sandbox.text(&[command, &["--force"]].concat());
        assert_ne!(fs::read(&file).unwrap(), OWN.as_bytes());
        sandbox.text(command);
    }
}

#[test]
fn not_even_force_replaces_a_model_or_a_library() {
    let sandbox = indexed();
    let mut names = vec!["m/x/a.stl", "library.db", "library.db-wal"];
    #[cfg(unix)]
    names.extend(std::os::unix::fs::symlink("m/x/a.stl", sandbox.path("link")).map(|()| "link"));
    for name in names {
        let before = fs::read(sandbox.path(name)).ok();
        for command in [["duplicates", "--csv"], ["export", "--matrix"], ["cleanup", "plan"]] {
            for force in [&[][..], &["--force"]] {
                let message = sandbox.failure(1, &[&command[..], &[name], force].concat());
                assert!(message.contains("never replaced"), "{message}");
            }
        }
        assert_eq!(fs::read(sandbox.path(name)).ok(), before);
    }
}

#[test]
fn an_edited_plan_or_export_is_the_users_own() {
    let sandbox = indexed();
    for (command, name) in &WRITERS[1..3] {
        sandbox.text(command);
        sandbox.write(name, fs::read_to_string(sandbox.path(name)).unwrap() + "# mine\n");
        assert!(sandbox.failure(1, command).contains("edited"));
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_earlier_output_whole() {
    let sandbox = Sandbox::with_file();
    sandbox.text(&["man", "man"]);
    let pages = || {
        let files = fs::read_dir(sandbox.path("man")).unwrap().map(|it| it.unwrap().path());
        std::collections::BTreeSet::from_iter(files.map(|it| (fs::read(&it).unwrap(), it)))
    };
    let before = pages();
    let mut cramped = sandbox.command_after("trap '' XFSZ && ulimit -f 1", &["man", "man"]);
    crate::sandbox::expect_status(&mut cramped, 1);
    assert!(pages() == before);
}

#[cfg(unix)]
#[test]
fn a_list_can_be_written_to_a_pipe() {
    assert!(indexed().text(&["duplicates", "--csv", "/dev/stdout"]).contains("\"verdict\""));
}
