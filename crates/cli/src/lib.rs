//! The `akin3d` command: it parses arguments, calls the library and prints.

mod commands;
mod context;
mod failure;
mod logger;
mod output;
mod progress;

use std::ffi::OsString;

use akin3d_formats::worker;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};
use commands::Command;
use context::Context;
pub use context::default_location;

/// A search engine for 3D models: index folders of meshes and CAD files, and query them by shape.
#[derive(Parser)]
#[command(name = "akin3d", bin_name = "akin3d", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

/// Runs the command line in `arguments`, whose first is the program's name.
///
/// Returns the exit status: 0 for done, 1 for failed and 2 for wrong usage.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    if matches!(&arguments[..], [_, only] if only == worker::ARGUMENT) {
        worker::serve();
    }
    output::hide_addresses(&arguments);
    match parse(arguments) {
        Ok(Arguments { command, context }) => {
            logger::start(context.verbose);
            context.limit_threads();
            command
                .run(&context, Arguments::command)
                .map_or_else(|failure| failure.report(), |()| 0)
        }
        Err(usage) if output::shows_an_address(&usage.to_string()) => {
            usage.to_string().lines().for_each(output::note);
            2
        }
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            usage.exit_code() as u8
        }
    }
}

fn parse(arguments: Vec<OsString>) -> Result<Arguments, clap::Error> {
    let matches = Arguments::command().try_get_matches_from(arguments)?;
    let mut parsed = Arguments::from_arg_matches(&matches)?;
    parsed.context.db_is_typed = matches.value_source("db") == Some(ValueSource::CommandLine);
    Ok(parsed)
}
