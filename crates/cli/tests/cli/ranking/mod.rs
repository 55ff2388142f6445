//! Searching, labels, evaluation and the exchange of vectors.

mod eval;
mod exchange;
mod labels;
mod search;
mod targets;

use serde_json::Value;

use crate::sandbox::{Sandbox, box_stl};

/// A library of three rods and three plates, in a folder for each kind.
fn rods_and_plates() -> Sandbox {
    let sandbox = Sandbox::new();
    for (index, step) in [0.0, 1.0, 3.0].into_iter().enumerate() {
        sandbox.write(format!("lib/rods/rod{index}.stl"), box_stl([100.0, 10.0 + step, 7.0]));
        sandbox.write(format!("lib/plates/plate{index}.stl"), box_stl([50.0, 35.0 + step, 2.0]));
    }
    sandbox.json(&["index", "lib", "--descriptors", "paper"]);
    sandbox
}

/// A library of five imported rows, with labels. From `q`, the three nearest are of the classes
/// x, x, y by `first` and y, y, y by `second`.
fn points_on_lines() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("first.csv", "q,0\na,1\nb,2\nc,3\nd,4\ne,10\n");
    sandbox.write("second.csv", "q,0\na,50\nb,40\nc,30\nd,10\ne,20\n");
    sandbox.write("labels.csv", "q,z\na,x\nb,x\nc,y\nd,y\ne,y\n");
    sandbox.json(&["import", "first.csv", "second.csv"]);
    sandbox.json(&["label", "labels.csv"]);
    sandbox
}

/// The document of a command whose arguments hold no spaces.
#[track_caller]
fn run(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.json(&Vec::from_iter(command.split(' ')))
}

#[track_caller]
fn fail(sandbox: &Sandbox, status: i32, command: &str) -> String {
    sandbox.failure(status, &Vec::from_iter(command.split(' ')))
}

/// The file names, without extensions, of a list of models.
fn names(models: &Value) -> Vec<&str> {
    let paths = models.as_array().unwrap().iter().map(|model| model["path"].as_str().unwrap());
    paths.map(|path| path.rsplit('/').next().unwrap().trim_end_matches(".stl")).collect()
}

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-5, "{found} is not {expected}");
}
