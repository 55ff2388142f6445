use std::fs;
use std::path::PathBuf;

use akin3d_files::{Earlier, Outputs};
use akin3d_library::{Error, Library, ModelPath, Moves, Plan, PlanOptions, is_unedited_plan};
use indicatif::HumanBytes;
use serde_json::json;

use crate::context::{Context, Replacing};
use crate::failure::Outcome;
use crate::output::{counted, note_skipped, quoted};
use crate::progress::with_progress;

/// Move duplicates to quarantine by a plan that you can edit; nothing is ever deleted
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Propose which copies to move: by default only those named like "part (1).stl" beside "part.stl"
    Plan(Planning),
    /// Check each copy in a plan again, and move it to quarantine
    Apply {
        /// The plan
        file: PathBuf,
        /// Leave links, as if the plan had been made with --link
        #[arg(long)]
        link: bool,
    },
    /// Put back the files of an applied plan
    Undo {
        /// A name that "cleanup list" shows [default: the latest]
        run: Option<String>,
    },
    /// List the applied plans that can be undone
    List,
}

#[derive(clap::Args)]
struct Planning {
    /// The file to write the plan to [default: standard output]
    file: Option<PathBuf>,
    /// Also identical files of other names in one folder, and any folder that is duplicated whole
    #[arg(long)]
    any_name: bool,
    /// Also files of the same geometry in one folder, whose colours or print settings may differ
    #[arg(long)]
    allow_same: bool,
    /// Also copies in folders that otherwise differ; without --link a kit may then lose a part
    #[arg(long)]
    across_folders: bool,
    /// Leave a reflink, or else a hard link, in each moved file's place
    #[arg(long, conflicts_with = "allow_same")]
    link: bool,
    /// Look only at the models in this folder; may be repeated
    #[arg(long = "folder", value_name = "PATH")]
    folders: Vec<PathBuf>,
    /// Move nothing out of this folder; may be repeated
    #[arg(long, value_name = "PATH")]
    protect: Vec<PathBuf>,
    /// Keep the copy in this folder rather than another; may be repeated, the first counts most
    #[arg(long, value_name = "PATH")]
    prefer: Vec<PathBuf>,
    #[command(flatten)]
    replacing: Replacing,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    match arguments.step {
        Step::Plan(planning) => plan(&library, planning, context),
        Step::Apply { file, link } => {
            let path = ModelPath::from(file);
            let bytes = fs::read(&path).map_err(|cause| Error::Io { path: path.clone(), cause })?;
            let plan = Plan::parse(&bytes).map_err(|it| Error::Plan(format!("{path}: {it}")))?;
            let link = link || plan.link;
            let moves = with_progress(|it| library.apply_cleanup(Plan { link, ..plan }, it))?;
            let links = if link { " and replaced by links" } else { "" };
            let undo = command("undo", &library, context);
            let what = format!("moved to quarantine{links}; to take that back, run: {undo}");
            report(&moves, &what, context)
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

fn plan(library: &Library, planning: Planning, context: &Context) -> Outcome {
    let Planning { any_name, allow_same, across_folders, link, folders, protect, prefer, .. } =
        planning;
    let options =
        PlanOptions { any_name, allow_same, across_folders, link, folders, protect, prefer };
    let outputs = Outputs::new(Earlier::Passes(is_unedited_plan), planning.replacing.force);
    planning.file.iter().try_for_each(|file| outputs.check(file)).map_err(Error::Output)?;
    let plan = with_progress(|observer| library.plan_cleanup(options, observer))?;
    let text = plan.to_string();
    let Some(file) = planning.file else {
        return context.print(&plan, |out, _| text.lines().try_for_each(|line| out.line(line)));
    };
    outputs.write(&file, |out| out.write_all(text.as_bytes())).map_err(Error::Output)?;
    let moves = plan.groups.iter().map(|group| group.moves.len() as u64).sum();
    context.print(&plan, |out, _| {
        let (files, bytes, file) = (counted(moves, "file"), HumanBytes(plan.bytes), file.display());
        out.line(format_args!("{files} to move, {bytes}; {} left alone", plan.spared.len()))?;
        let apply = command(&format!("apply {}", quoted(&file)), library, context);
        out.line(format_args!("Read {file}, and then run: {apply}"))
    })
}

fn report(moves: &Moves, what: &str, context: &Context) -> Outcome {
    if !context.json {
        note_skipped(&moves.skipped);
    }
    context.print(moves, |out, _| {
        let (files, bytes) = (counted(moves.moved.len() as u64, "file"), HumanBytes(moves.bytes));
        out.line(format_args!("{files} ({bytes}) {what}"))
    })
}

/// The command line of another step on this library.
fn command(step: &str, library: &Library, context: &Context) -> String {
    let db = context.typed_db().map(|_| format!(" --db {}", quoted(library.location())));
    format!("akin3d cleanup {step}{}", db.unwrap_or_default())
}
