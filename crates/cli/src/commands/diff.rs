use std::io;
use std::path::PathBuf;

use akin3d_library::wording::describe_relation;
use akin3d_library::{Diff, DiffOptions, PairStatus, diff};

use super::compare::Leniency;
use super::exports::Files;
use crate::context::Context;
use crate::failure::Outcome;
use crate::output::{self, Text, counted};

/// List what changed between two folders or archives of models; needs no library
#[derive(clap::Args)]
pub struct Arguments {
    /// The older folder or archive
    old: PathBuf,
    /// The newer one
    new: PathBuf,
    #[command(flatten)]
    leniency: Leniency,
    #[command(flatten)]
    files: Files,
}

pub fn run(Arguments { old, new, leniency, files }: Arguments, context: &Context) -> Outcome {
    let options = DiffOptions { comparing: leniency.into(), pictures: files.report.is_some() };
    let found = files.of(None, |observer| diff(&old, &new, options, observer))?;
    if !context.json {
        output::note_skipped(&found.skipped);
    }
    context.print(&found, show)
}

/// What must be made again comes last, where a terminal leaves it in sight.
fn show(out: &mut Text, diff: &Diff) -> io::Result<()> {
    let [changed, mirrored, re_exported, unchanged] = PairStatus::ALL.map(|status| {
        let lines = diff.with_status(status).map(|pair| {
            let mut facts = vec![describe_relation(&pair.relation)];
            facts.extend(
                pair.changes
                    .first()
                    .map(|_| counted(pair.changes.len() as u64, "change").to_string()),
            );
            let facts = if status == PairStatus::Unchanged {
                String::new()
            } else {
                format!("  ({})", facts.join(", "))
            };
            format!("{}{facts}", diff.names(pair))
        });
        (status.name(), Vec::from_iter(lines))
    });
    let [removed, added] =
        [("removed", &diff.removed), ("added", &diff.added)].map(|(name, paths)| {
            (name, paths.iter().map(|it| diff.relative(it).to_string()).collect())
        });
    for (name, lines) in [unchanged, re_exported, removed, added, mirrored, changed] {
        if !lines.is_empty() {
            out.line(format_args!("{name}:"))?;
            lines.iter().try_for_each(|line| out.line(format_args!("  {line}")))?;
            out.line("")?;
        }
    }
    out.line(diff.summary())
}
