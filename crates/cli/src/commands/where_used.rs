use std::io;
use std::path::PathBuf;

use akin3d_library::{Usage, WhereUsed};

use super::exports::Files;
use crate::context::Context;
use crate::failure::Outcome;
use crate::output::{self, Text};

/// Find a part inside plates, assemblies and files of several shells
#[derive(clap::Args)]
pub struct Arguments {
    /// The part
    file: PathBuf,
    #[command(flatten)]
    files: Files,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    let found = arguments
        .files
        .of(Some(&library), |observer| library.where_used(&arguments.file, observer))?;
    if !context.json {
        output::note_skipped(&found.skipped);
    }
    if found.results.is_empty() {
        output::note("no other file of the library holds this part");
    }
    context.print(&found, show)
}

fn show(out: &mut Text, found: &WhereUsed) -> io::Result<()> {
    found.results.iter().try_for_each(|Usage { path, verdict, count, .. }| {
        out.line(format_args!("{count:>5} × {verdict:8}  {path}"))
    })
}
