use std::cell::RefCell;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;

use akin3d_library::{IfMissing, IndexOptions, IndexReport, Library, parse_set};

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::Text;
use crate::progress::{Bar, with_progress};

/// More skipped files than this would scroll the summary out of sight.
const MAX_LISTED: usize = 100;

/// Add or refresh folders, files and archives
#[derive(clap::Args)]
pub struct Arguments {
    /// What to index [default: everything that was indexed before]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Descriptors to add to the library's own: default, paper, paper15, all, vision or NAME[:SIZE],...
    #[arg(long, value_name = "SET")]
    descriptors: Option<String>,
    /// Remove a descriptor with its vectors
    #[arg(long, value_name = "NAME", value_parser = ["vision"], conflicts_with = "descriptors")]
    drop: Option<String>,
    /// Leave out files and folders by name or path, now and in later scans; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Drop the excludes that these paths were given before
    #[arg(long)]
    clear_excludes: bool,
    /// Keep running, and index files as they change
    #[arg(long)]
    watch: bool,
    /// Read skipped files again although they have not changed
    #[arg(long)]
    retry: bool,
    /// About how much memory the models being read may take together
    #[arg(long, value_name = "MIB", default_value_t = IndexOptions::default().memory >> 20,
          value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    memory: u64,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let descriptors = arguments.descriptors.as_deref().map(parse_set).transpose();
    let options = IndexOptions {
        descriptors: descriptors
            .map_err(|wrong| Failure::Usage(wrong.to_string()))?
            .unwrap_or_default(),
        excludes: arguments.exclude,
        clear_excludes: arguments.clear_excludes,
        retry_skipped: arguments.retry,
        memory: arguments.memory << 20,
        embed: true,
    };
    let paths = &arguments.paths;
    let library =
        context.open(if paths.is_empty() { IfMissing::Fail } else { IfMissing::Create })?;
    if arguments.drop.is_some() {
        with_progress(|observer| library.drop_vision(observer))?;
    }
    if arguments.watch {
        return watch(&library, paths, &options, context);
    }
    let report = with_progress(|observer| library.index(paths, &options, observer))?;
    context.print(&report, show)
}

/// Prints a report for each scan that has news, until the program is interrupted.
fn watch(
    library: &Library,
    paths: &[PathBuf],
    options: &IndexOptions,
    context: &Context,
) -> Outcome {
    let (bar, failure) = (Bar::new(), RefCell::new(None));
    let Err(error) = library.watch(
        paths,
        options,
        &mut |progress| {
            bar.show(progress);
            if failure.borrow().is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
        &mut |report| *failure.borrow_mut() = bar.make_room(|| context.print(&report, show)).err(),
    );
    Err(failure.into_inner().unwrap_or(error.into()))
}

fn show(out: &mut Text, report: &IndexReport) -> io::Result<()> {
    let IndexReport { added, updated, unchanged, removed, kept, embedded, skipped, .. } = report;
    for entry in skipped.iter().take(MAX_LISTED) {
        out.line(format_args!("skipped {}: {}", entry.path, entry.reason))?;
    }
    if skipped.len() > MAX_LISTED {
        let more = skipped.len() - MAX_LISTED;
        out.line(format_args!("and {more} more; \"akin3d status --skipped\" lists them all"))?;
    }
    let kept = if *kept > 0 { format!(", {kept} kept but out of reach") } else { String::new() };
    let embedded = if *embedded > 0 { format!(", {embedded} embedded") } else { String::new() };
    out.line(format_args!(
        "{added} added, {updated} updated, {unchanged} unchanged, {removed} removed{kept}, {} skipped{embedded}",
        skipped.len()
    ))
}
