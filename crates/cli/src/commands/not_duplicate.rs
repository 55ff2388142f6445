use std::path::PathBuf;

use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// Remember that two models are not duplicates; with no models, list such pairs
#[derive(clap::Args)]
pub struct Arguments {
    /// Two models of the library
    #[arg(num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    models: Vec<PathBuf>,
    /// Take the mark back
    #[arg(long, requires = "models")]
    forget: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    if let [a, b] = &arguments.models[..] {
        if !arguments.forget {
            library.mark_distinct(a, b)?;
        } else if !library.unmark_distinct(a, b)? {
            let (a, b) = (a.display(), b.display());
            return Err(Failure::Failed(format!(
                "{a} and {b} have no such mark; \"akin3d not-duplicate\" lists the marked pairs"
            )));
        }
    }
    let pairs = library.distinct_pairs()?;
    context.print(&json!({ "pairs": pairs }), |out, _| {
        pairs.iter().try_for_each(|[a, b]| out.line(format_args!("{a} is not a duplicate of {b}")))
    })
}
