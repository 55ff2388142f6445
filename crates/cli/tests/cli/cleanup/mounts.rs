//! One disk seen through two mounts, by way of a real FUSE file system.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::UNIX_EPOCH;

use super::{apply, exists, plan, with_copies};
use crate::sandbox::Sandbox;

struct View(PathBuf);

impl View {
    /// Shows `disk` at `view`.
    fn mount(sandbox: &Sandbox, options: &[&str], [disk, view]: [&str; 2]) -> Self {
        fs::create_dir_all(sandbox.path(view)).unwrap();
        let mut bindfs = sandbox.program("bindfs");
        assert!(
            bindfs
                .arg("--no-allow-other")
                .args(options)
                .args([disk, view])
                .status()
                .unwrap()
                .success()
        );
        Self(sandbox.path(view))
    }
}

impl Drop for View {
    fn drop(&mut self) {
        let _ = Command::new("fusermount").arg("-uz").arg(&self.0).status();
    }
}

#[test]
#[ignore = "needs FUSE and bindfs"]
fn a_second_mount_of_a_disk_is_not_taken_for_a_copy() {
    let sandbox = with_copies(&["disk/a.stl"]);
    let _view = View::mount(&sandbox, &[], ["m/disk", "m/view"]);
    assert_eq!(plan(&sandbox, &["--across-folders"]), [""; 0]);
}

#[test]
#[ignore = "needs FUSE and bindfs"]
fn a_move_that_takes_the_kept_file_with_it_is_taken_back() {
    // The shorter path is kept, so each side is moved once.
    for view in ["m/v", "m/long view"] {
        let sandbox = with_copies(&["disk/a.stl"]);
        // With another time of last change in the view, nothing gives it away beforehand.
        File::open(sandbox.path("m/disk/a.stl")).unwrap().set_modified(UNIX_EPOCH).unwrap();
        let options = ["--ctime-from-mtime", "-o", "entry_timeout=60,attr_timeout=60"];
        let _view = View::mount(&sandbox, &options, ["m/disk", view]);
        sandbox.json(&["index", "m/disk", view]);
        sandbox.json(&["cleanup", "plan", "plan.txt", "--across-folders"]);
        let report = apply(&sandbox);
        assert!(exists(&sandbox, "disk/a.stl"), "{report}");
        assert!(report["skipped"][0]["reason"].as_str().unwrap().ends_with("put back"), "{report}");
    }
}

#[test]
#[ignore = "needs FUSE and bindfs"]
fn a_kept_file_that_a_later_move_takes_is_missed_at_the_end() {
    let sandbox = with_copies(&["disk/a.stl", "disk/b.stl", "z.stl"]);
    let _view = View::mount(&sandbox, &[], ["m/disk", "m/view"]);
    sandbox.json(&["index", "m/disk", "m/view"]);
    let first = "keep \"m/disk/b.stl\"\nmove \"m/disk/a.stl\"";
    sandbox.write("plan.txt", format!("{first}\n\nkeep \"m/z.stl\"\nmove \"m/view/b.stl\""));
    apply(&sandbox);
    assert!(exists(&sandbox, "disk/a.stl") && !exists(&sandbox, "disk/b.stl"));
    assert_eq!(sandbox.json(&["cleanup", "undo"])["skipped"], serde_json::json!([]));
    assert!(exists(&sandbox, "disk/b.stl"));
}
