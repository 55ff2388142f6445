//! Readers that crash or pass a limit, in the worker process of the real binary.

use std::process::Command;

use serde_json::Value;

use crate::sandbox::{Sandbox, expect_status};

fn step(data: &str) -> String {
    format!("ISO-10303-21;\nHEADER;\nENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n")
}

/// Spheres of radius 1, all in one place. Each takes milliseconds to mesh.
fn spheres(count: usize) -> String {
    let faces: Vec<_> = (10..10 + count).map(|id| format!("#{id}")).collect();
    let entities: String =
        faces.iter().map(|id| format!("{id}=ADVANCED_FACE('',(),#3,.T.);\n")).collect();
    step(&format!(
        "#1=CARTESIAN_POINT('',(0.,0.,0.));\n#2=AXIS2_PLACEMENT_3D('',#1,$,$);\n\
         #3=SPHERICAL_SURFACE('',#2,1.);\n#4=CLOSED_SHELL('',({}));\n\
         #5=MANIFOLD_SOLID_BREP('',#4);\n{entities}",
        faces.join(",")
    ))
}

/// A file that would take minutes, and whose parsing alone takes `mebibytes` of memory.
fn endless(mebibytes: usize) -> String {
    let ballast = format!("DATA;\n#6=BALLAST(({}$));", "$,".repeat(mebibytes << 15));
    spheres(50_000).replace("DATA;", &ballast)
}

const INFO: [&str; 6] = ["info", "--json", "--threads=1", "before.step", "bad.step", "after.step"];

/// A sandbox with the files that [`INFO`] names.
fn around(bad: String) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("before.step", spheres(1));
    sandbox.write("bad.step", bad);
    sandbox.write("after.step", spheres(2));
    sandbox
}

/// Why the bad file was skipped. The files on either side of it must have been read.
#[track_caller]
fn reason_in(output: &[u8]) -> String {
    let info: Value = serde_json::from_slice(output).unwrap();
    let spheres =
        |model: &Value| (model["area"].as_f64().unwrap() / (4.0 * std::f64::consts::PI)).round();
    assert_eq!(
        info["models"].as_array().unwrap().iter().map(spheres).collect::<Vec<_>>(),
        [1.0, 2.0]
    );
    assert!(info["skipped"][0]["path"].as_str().unwrap().ends_with("bad.step"));
    info["skipped"][0]["reason"].as_str().unwrap().into()
}

#[track_caller]
fn reason(command: &mut Command) -> String {
    reason_in(&expect_status(command, 0).stdout)
}

#[test]
fn a_reader_that_runs_on_is_stopped_and_the_next_file_is_read() {
    let sandbox = around(endless(0));
    let reason = reason(sandbox.command(&INFO).env("AKIN3D_READER_SECONDS", "0.5"));
    assert!(reason.contains("time limit of 0.5 s"), "{reason}");
}

#[test]
fn a_reader_that_eats_memory_is_stopped_and_the_next_file_is_read() {
    let sandbox = around(endless(120));
    let reason = reason(sandbox.command(&INFO).env("AKIN3D_READER_MIB", "100"));
    assert!(reason.contains("memory limit of 100 MiB"), "{reason}");
}

#[test]
fn a_limit_that_is_no_number_is_named() {
    let sandbox = around(spheres(1));
    let output = expect_status(sandbox.command(&INFO).env("AKIN3D_READER_MIB", "lots"), 1);
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("AKIN3D_READER_MIB must be a positive number"), "{said}");
}

#[test]
fn part_files_reach_the_worker_but_only_from_the_models_own_folder() {
    let assembly = |name: &str| {
        step(&format!(
            "#1=PRODUCT_DEFINITION('','',$,$);\n#2=DOCUMENT_FILE('{name}','','',$,'',$);\n\
             #3=APPLIED_DOCUMENT_REFERENCE(#2,'',(#1));\n"
        ))
    };
    let sandbox = around(String::new());
    sandbox.write("inner/bad.step", assembly("../before.step"));
    sandbox.write("after.step", assembly("inner/part.step"));
    sandbox.write("inner/part.step", spheres(2));
    let reason = reason(&mut sandbox.command(&INFO.map(|it| it.replace("bad", "inner/bad"))));
    assert!(reason.contains("\"../before.step\" cannot be read"), "{reason}");
}

#[cfg(target_os = "linux")]
mod processes {
    use std::process::{Child, Stdio};
    use std::time::Duration;
    use std::{fs, thread};

    use super::*;

    /// The fields of `/proc/PID/stat` from the state on.
    fn status(process: &str) -> Option<Vec<String>> {
        let line = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        Some(line.rsplit_once(')')?.1.split_whitespace().map(String::from).collect())
    }

    fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
        let attempt = |_| {
            found().or_else(|| {
                thread::sleep(Duration::from_millis(20));
                None
            })
        };
        (0..15_000).find_map(attempt).expect("it never happened")
    }

    /// Starts `info`, and gives it with its worker once that is well into the bad file.
    fn busy(sandbox: &Sandbox, seconds: &str) -> (Child, String) {
        let mut command = sandbox.command(&INFO);
        let parent =
            command.env("AKIN3D_READER_SECONDS", seconds).stdout(Stdio::piped()).spawn().unwrap();
        let (parent_id, user_ticks) = (1, 11);
        let worker = wait_for(|| {
            let processes = fs::read_dir("/proc").unwrap().flatten();
            processes.map(|it| it.file_name().to_string_lossy().into_owned()).find(|process| {
                status(process).is_some_and(|fields| {
                    fields[parent_id] == parent.id().to_string()
                        && fields[user_ticks].parse::<u32>().unwrap() > 30
                })
            })
        });
        (parent, worker)
    }

    fn signal(name: &str, process: &str) {
        expect_status(Command::new("sh").args(["-c", &format!("kill -s {name} {process}")]), 0);
    }

    #[test]
    fn a_reader_that_aborts_for_want_of_memory_costs_one_file() {
        let sandbox = around(endless(300));
        let mut capped = Command::new("sh");
        capped.args([
            "-c",
            r#"ulimit -c 0 && ulimit -d 200000 && exec "$@""#,
            "sh",
            env!("CARGO_BIN_EXE_akin3d"),
        ]);
        let reason = reason(capped.args(INFO).current_dir(sandbox.path("")));
        assert!(reason.contains("ran out of memory"), "{reason}");
    }

    #[test]
    fn a_worker_that_dies_in_a_file_costs_that_file() {
        for (name, words) in [("ILL", "made the reader crash (signal: 4"), ("KILL", "was killed")] {
            let sandbox = around(endless(0));
            let (parent, worker) = busy(&sandbox, "1000");
            signal(name, &worker);
            let reason = reason_in(&parent.wait_with_output().unwrap().stdout);
            assert!(reason.contains(words), "{reason}");
        }
    }

    #[test]
    fn a_busy_worker_ends_with_its_parent() {
        let sandbox = around(endless(0));
        let (mut parent, worker) = busy(&sandbox, "1000");
        parent.kill().unwrap();
        parent.wait().unwrap();
        wait_for(|| {
            let Some(fields) = status(&worker) else { return Some(()) };
            assert!(fields[11].parse::<u32>().unwrap() < 500, "it has worked on for five seconds");
            (fields[0] == "Z").then_some(())
        });
    }

    #[test]
    fn time_in_which_a_worker_does_not_run_is_not_held_against_it() {
        let sandbox = around(endless(0));
        let (parent, worker) = busy(&sandbox, "2");
        signal("STOP", &worker);
        thread::sleep(Duration::from_millis(2500));
        signal("CONT", &worker);
        let ticks = || status(&worker).map(|fields| fields[11].parse::<u32>().unwrap());
        let resumed_at = ticks().unwrap();
        wait_for(|| (ticks().expect("it was stopped at once") > resumed_at + 20).then_some(()));
        assert!(reason_in(&parent.wait_with_output().unwrap().stdout).contains("time limit"));
    }
}
