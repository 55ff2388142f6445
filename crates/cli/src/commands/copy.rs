use std::path::PathBuf;

use crate::context::Context;
use crate::failure::Outcome;
use crate::output::counted;
use crate::progress::with_progress;

/// Copy the library to a new file or an empty PostgreSQL database, even while it is in use
#[derive(clap::Args)]
pub struct Arguments {
    /// A file, or a postgres:// address
    destination: PathBuf,
}

pub fn run(Arguments { destination }: Arguments, context: &Context) -> Outcome {
    let source = context.library()?;
    let copy = with_progress(|observer| source.copy_to(&destination, observer))?;
    context.print(&copy, |out, copy| {
        out.line(format_args!("Copied {} to {}", counted(copy.models, "model"), copy.library))
    })
}
