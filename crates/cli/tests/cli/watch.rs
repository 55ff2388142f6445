use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::index::{counts, write_boxes};
use crate::sandbox::{Sandbox, box_stl};

pub struct Watch {
    process: Child,
    reports: Receiver<[u64; 4]>,
}

impl Watch {
    pub fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        Self::of(&mut sandbox.command(&[&["index", "--watch", "--json"], arguments].concat()))
    }

    fn of(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, reports) = mpsc::channel();
        std::thread::spawn(move || {
            lines.map(|line| counts(&line.parse().unwrap())).try_for_each(|it| sender.send(it))
        });
        Self { process, reports }
    }

    /// Waits until scans have added, updated and removed this many models between them.
    #[track_caller]
    pub fn expect(&self, expected: [u64; 3]) {
        let mut seen = [0; 3];
        while seen != expected {
            let [added, updated, _, removed] =
                self.reports.recv_timeout(Duration::from_secs(200)).unwrap();
            seen = [seen[0] + added, seen[1] + updated, seen[2] + removed];
            assert!(seen.iter().zip(expected).all(|(&seen, most)| seen <= most), "{seen:?}");
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn a_watch_follows_new_changed_moved_and_deleted_files() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl", "lone/b.stl"]);
    let watch =
        Watch::start(&sandbox, &["m", "lone/b.stl", "--exclude", "old", "--db", "m/own.db"]);
    watch.expect([2, 0, 0]);

    write_boxes(
        &sandbox,
        &["m/old/x.stl", "m/.akin3d-quarantine/y.stl", "lone/z.stl", "m/kit/in/c.stl"],
    );
    sandbox.write("lone/b.stl", box_stl([5.0; 3]));
    watch.expect([1, 1, 0]);

    fs::rename(sandbox.path("m/kit"), sandbox.path("m/set")).unwrap();
    watch.expect([1, 0, 1]);

    write_boxes(&sandbox, &["m/set/in/d.stl"]);
    fs::remove_file(sandbox.path("m/a.stl")).unwrap();
    watch.expect([1, 0, 1]);
    assert_eq!(counts(&sandbox.json(&["index", "--db", "m/own.db"])), [0, 0, 3, 0]);
}

#[test]
fn a_watch_takes_up_a_drive_that_comes_back() {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/a.stl"]);
    sandbox.json(&["index", "m"]);
    write_boxes(&sandbox, &["m/b.stl"]);
    fs::rename(sandbox.path("m"), sandbox.path("unplugged")).unwrap();
    let watch = Watch::start(&sandbox, &[]);
    assert_eq!(watch.reports.recv().unwrap(), [0; 4]);

    fs::rename(sandbox.path("unplugged"), sandbox.path("m")).unwrap();
    watch.expect([1, 0, 0]);
    write_boxes(&sandbox, &["m/c.stl"]);
    watch.expect([1, 0, 0]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs user namespaces"]
fn a_watch_scans_on_a_timer_at_the_inotify_limit() {
    let sandbox = Sandbox::with_file();
    write_boxes(&sandbox, &["m/a/a.stl", "m/b/b.stl"]);
    // The limit is lowered only inside a new user namespace.
    let script = "echo 1 >/proc/sys/user/max_inotify_watches && exec \"$0\" index m --watch --json";
    let arguments = ["--user", "--map-root-user", "sh", "-c", script, env!("CARGO_BIN_EXE_akin3d")];
    let watch = Watch::of(sandbox.program("unshare").args(arguments));
    watch.expect([2, 0, 0]);
    write_boxes(&sandbox, &["m/b/c.stl"]);
    watch.expect([1, 0, 0]);
}
