use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use akin3d_library::{Library, Moves, Plan, PlanOptions};
use indicatif::HumanBytes;
use serde_json::json;

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::{self, counted};
use crate::progress::with_progress;

/// Move duplicates to quarantine by a plan that you can edit; nothing is ever deleted
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Propose which copies to move: identical files in one folder, or in folders duplicated whole
    Plan {
        /// A new file to write the plan to [default: standard output]
        file: Option<PathBuf>,
        /// Also files of the same geometry, whose colours, textures or print settings may differ
        #[arg(long)]
        allow_same: bool,
        /// Also copies in folders that otherwise differ, though a kit may then lose a part
        #[arg(long)]
        across_folders: bool,
    },
    /// Check each copy in a plan again, and move it to quarantine
    Apply {
        /// The plan
        file: PathBuf,
    },
    /// Put back the files of an applied plan
    Undo {
        /// A name that "cleanup list" shows [default: the latest]
        run: Option<String>,
    },
    /// List the applied plans that can be undone
    List,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    match arguments.step {
        Step::Plan { file, allow_same, across_folders } => {
            plan(&library, PlanOptions { allow_same, across_folders }, file.as_deref(), context)
        }
        Step::Apply { file } => {
            let plan = Plan::read(&file)?;
            let moves = with_progress(|observer| library.apply_cleanup(&plan, observer))?;
            report(&moves, "moved to quarantine; \"akin3d cleanup undo\" puts them back", context)
        }
        Step::Undo { run } => {
            let moves = with_progress(|observer| library.undo_cleanup(run.as_deref(), observer))?;
            report(&moves, "put back", context)
        }
        Step::List => {
            let runs = library.cleanup_runs()?;
            context.print(&json!({ "runs": runs }), |out, _| {
                runs.iter().try_for_each(|run| {
                    let (files, bytes) = (counted(run.files, "file"), HumanBytes(run.bytes));
                    out.line(format_args!("{}  {files}, {bytes}", run.name))
                })
            })
        }
    }
}

fn plan(
    library: &Library,
    options: PlanOptions,
    file: Option<&Path>,
    context: &Context,
) -> Outcome {
    let plan = with_progress(|observer| library.plan_cleanup(options, observer))?;
    let text = plan.to_string();
    let Some(file) = file else {
        return context.print(&plan, |out, _| text.lines().try_for_each(|line| out.line(line)));
    };
    // An existing plan may hold the user's edits.
    File::create_new(file).and_then(|mut file| file.write_all(text.as_bytes())).map_err(
        |cause| {
            let advice =
                if cause.kind() == io::ErrorKind::AlreadyExists { "; name a new file" } else { "" };
            Failure::Failed(format!("{}: {cause}{advice}", file.display()))
        },
    )?;
    let moves = plan.groups.iter().map(|group| group.moves.len() as u64).sum();
    context.print(&plan, |out, _| {
        let (files, bytes, file) = (counted(moves, "file"), HumanBytes(plan.bytes), file.display());
        out.line(format_args!("{files} to move, {bytes}; {} left alone", plan.spared.len()))?;
        out.line(format_args!("Read {file}, and then run: akin3d cleanup apply {file}"))
    })
}

fn report(moves: &Moves, what: &str, context: &Context) -> Outcome {
    if !context.json {
        output::note_skipped(&moves.skipped);
    }
    context.print(moves, |out, _| {
        let (files, bytes) = (counted(moves.moved.len() as u64, "file"), HumanBytes(moves.bytes));
        out.line(format_args!("{files} ({bytes}) {what}"))
    })
}
