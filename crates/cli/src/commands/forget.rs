use std::path::PathBuf;

use crate::context::Context;
use crate::failure::Outcome;
use crate::output::counted;
use crate::progress::with_progress;

/// Take folders or files out of the library; the files themselves stay
#[derive(clap::Args)]
pub struct Arguments {
    /// Folders, files or archives, which need not exist any more
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    let report = with_progress(|observer| library.forget(&arguments.paths, observer))?;
    context.print(&report, |out, report| {
        out.line(format_args!("Forgot {}", counted(report.removed, "model")))?;
        report.still_in_a_root.iter().try_for_each(|path| {
            out.line(format_args!(
                "{path} is inside an indexed folder, whose next scan adds it again unless it is \
                 given --exclude"
            ))
        })
    })
}
