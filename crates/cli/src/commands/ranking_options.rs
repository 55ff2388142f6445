//! The options and messages that the commands which rank have in common.

use akin3d_library::{Problem, RankOptions};

use crate::output::{counted, note};

/// How many unused lines of a file are named without `--json`.
const MAX_NAMED: usize = 10;

pub const METHOD_HELP: &str = "default, fused, entropy-selection, entropy-combination, \
    equal-weights or a descriptor's name; gini- or misclassification- may stand for entropy-";

#[derive(clap::Args)]
pub struct Settings {
    /// The descriptors to combine, such as paper or voxel,silhouette [default: the library's]
    #[arg(long, value_name = "NAMES")]
    descriptors: Option<String>,
    /// How many of the nearest labelled models an impurity is taken over
    #[arg(short, default_value_t = 3)]
    k: usize,
    /// The p of the Minkowski distance, such as 1, 2 or inf [default: 1, or an imported column's]
    #[arg(long, value_name = "P")]
    norm: Option<f32>,
}

impl From<Settings> for RankOptions {
    fn from(Settings { descriptors, k, norm }: Settings) -> Self {
        Self { descriptors, k, norm }
    }
}

pub fn note_problems(problems: &[Problem]) {
    problems.iter().take(MAX_NAMED).for_each(|problem| note(format_args!("skipped {problem}")));
    if problems.len() > MAX_NAMED {
        note(format_args!("skipped {} more; --json lists them all", problems.len() - MAX_NAMED));
    }
}

pub fn note_left_out(shapes: usize) {
    if shapes > 0 {
        note(format_args!(
            "left out {} without all of these descriptors; index or import them",
            counted(shapes as u64, "shape")
        ));
    }
}
