use std::path::PathBuf;

use crate::context::Context;
use crate::failure::Outcome;
use crate::output::counted;
use crate::progress::with_progress;

/// Follow a folder or drive that is now somewhere else
#[derive(clap::Args)]
pub struct Arguments {
    /// Where it was when it was indexed
    old: PathBuf,
    /// Where it is now
    new: PathBuf,
}

pub fn run(Arguments { old, new }: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    let report = with_progress(|observer| library.relocate(&old, &new, observer))?;
    context.print(&report, |out, report| {
        let models = counted(report.relocated, "model");
        out.line(format_args!("Relocated {models} from {} to {}", report.from, report.to))
    })
}
