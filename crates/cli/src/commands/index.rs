use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;

use akin3d_library::{IfMissing, IndexOptions, IndexReport, Library, Skipped, parse_set};

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::Text;
use crate::progress::{Bar, with_progress};

/// More lines about skipped files than this would scroll the counts out of sight.
const MAX_LINES: usize = 20;
/// Up to this many files with one cause are each named.
const MAX_NAMED: usize = 2;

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
    show_skipped(out, skipped)?;
    let kept = if *kept > 0 { format!(", {kept} kept but out of reach") } else { String::new() };
    let embedded = if *embedded > 0 { format!(", {embedded} embedded") } else { String::new() };
    out.line(format_args!(
        "{added} added, {updated} updated, {unchanged} unchanged, {removed} removed{kept}, {} skipped{embedded}",
        skipped.len()
    ))
}

/// A line for each cause, the commonest first.
fn show_skipped(out: &mut Text, skipped: &[Skipped]) -> io::Result<()> {
    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    skipped.iter().for_each(|it| by_cause.entry(cause(&it.reason)).or_default().push(it));
    let mut groups = Vec::from_iter(by_cause.into_values());
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let lines =
        groups.iter().flat_map(|it| it.chunks(if it.len() > MAX_NAMED { it.len() } else { 1 }));
    let mut named = 0;
    for files in lines.take(MAX_LINES) {
        let Skipped { path, reason } = files[0];
        match files.len() {
            1 => out.line(format_args!("skipped {path}: {reason}"))?,
            count => out.line(format_args!("skipped {count} files, such as {path}: {reason}"))?,
        }
        named += 1;
    }
    if named < skipped.len() {
        out.line("\"akin3d status --skipped\" lists every skipped file")?;
    }
    Ok(())
}

/// The start of a reason, without the names, numbers and details that differ from file to file.
fn cause(reason: &str) -> String {
    let start = reason.split([':', ';', '(', '"']).next().unwrap_or_default();
    let is_number = |word: &&str| word.trim_matches(['#', ',']).parse::<u64>().is_ok();
    start.split(' ').filter(|word| !is_number(word)).collect()
}
