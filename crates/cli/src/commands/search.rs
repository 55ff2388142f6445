use std::io;
use std::path::PathBuf;

use akin3d_library::wording::sides;
use akin3d_library::{Filter, Found, FoundPart, Method, Query, Score, SearchResults, Target};

use super::exports::Files;
use super::ranking_options::{METHOD_HELP, Settings, note_left_out};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::{Text, counted, note, note_skipped};

/// How many of each descriptor's nearest models `--explain` shows.
const EXPLAINED: usize = 3;

/// Find the models that are most like a model, an image or words; with filters alone, list those that pass
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file, in the library or not; a scan as a mesh or point cloud; a JPEG, PNG or WebP image;
    /// or the id of an imported row
    file: Option<PathBuf>,
    /// Words for what to find, in English. Like an image, they need the descriptor "vision"
    #[arg(long, value_name = "WORDS")]
    text: Option<String>,
    /// Another example that the results should be like
    #[arg(long, value_name = "FILE")]
    like: Vec<PathBuf>,
    /// An example that the results should not be like
    #[arg(long, value_name = "FILE")]
    unlike: Vec<PathBuf>,
    /// How many results [default: 10, or all of a list]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<usize>,
    #[arg(long, default_value_t, help = METHOD_HELP)]
    method: Method,
    #[command(flatten)]
    settings: Settings,
    /// Rank by size as well as by shape
    #[arg(long)]
    same_size: bool,
    /// Also rank the parts inside plates and assemblies
    #[arg(long, conflicts_with_all = ["unlike", "same_size", "method"])]
    parts: bool,
    /// Show each descriptor's weight, impurity and nearest models
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    files: Files,
    /// Only models whose longest side is at least this
    #[arg(long, value_name = "MM", help_heading = "Filters")]
    min_size: Option<f64>,
    /// Only models whose longest side is at most this
    #[arg(long, value_name = "MM", help_heading = "Filters")]
    max_size: Option<f64>,
    /// Only models that fit in a box, such as 220x220x250
    #[arg(long, value_name = "MMxMMxMM", value_parser = parse_box, help_heading = "Filters")]
    fits: Option<[f64; 3]>,
    /// Only models in this folder or archive
    #[arg(long, value_name = "PATH", help_heading = "Filters")]
    folder: Vec<PathBuf>,
    /// Only models of this format, such as stl or step
    #[arg(long, value_delimiter = ',', help_heading = "Filters")]
    format: Vec<String>,
    /// Only files whose name contains this text or matches this glob, in any case
    #[arg(long, value_name = "TEXT", help_heading = "Filters")]
    name: Vec<String>,
}

fn parse_box(text: &str) -> Result<[f64; 3], &'static str> {
    let sides = text.split(['x', 'X', '×']).map(|side| side.trim().parse().ok());
    let sides = sides.collect::<Option<Vec<f64>>>().and_then(|sides| sides.try_into().ok());
    sides.ok_or("give three sides in millimetres, such as 220x220x250")
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let Arguments { file, like, unlike, count, method, same_size, explain, .. } = arguments;
    let Arguments { min_size, max_size, fits, folder, format, name, .. } = arguments;
    let is_listing = file.is_none() && like.is_empty() && arguments.text.is_none();
    let count = count.unwrap_or(if is_listing { usize::MAX } else { 10 });
    let query = Query {
        like: file.into_iter().chain(like).map(Target::Path).collect(),
        unlike: unlike.into_iter().map(Target::Path).collect(),
        text: arguments.text,
        count,
        method,
        ranking: arguments.settings.into(),
        filter: Filter { min_size, max_size, fits, folders: folder, formats: format, names: name },
        same_size,
        parts: arguments.parts,
        verify: true,
        nearest_by_descriptor: if explain { EXPLAINED } else { 0 },
    };
    if is_listing && query.filter == Filter::default() {
        return Err(Failure::Usage(
            "give a model, an image or --text to search with, or a filter to list by".into(),
        ));
    }
    let library = context.library()?;
    let found = arguments.files.of(Some(&library), |observer| library.search(&query, observer))?;
    note_skipped(&found.skipped);
    note_left_out(found.left_out);
    found.note.into_iter().for_each(note);
    if found.unembedded > 0 {
        let shapes = counted(found.unembedded as u64, "shape");
        note(format_args!(
            "{shapes} still to be embedded, so these results may improve; \
             run \"akin3d index\" to finish"
        ));
    }
    if found.results.is_empty() && count > 0 {
        note("no other model is in the library, or passes the filters");
    } else if found.nothing_fits {
        let among = if found.unembedded > 0 { "that is embedded so far" } else { "in the library" };
        note(format_args!("nothing {among} fits these words well; these are the nearest"));
    }
    // Impurity is what the paper's methods are about, so they always show it.
    let weighs = matches!(query.method, Method::Selection(_) | Method::Combination(_));
    context.print(&found, |out, found| {
        show_models(out, &found.results)?;
        if explain || weighs { show_descriptors(out, found) } else { Ok(()) }
    })
}

pub fn show_models(out: &mut Text, models: &[Found]) -> io::Result<()> {
    let size = |Found { summary, .. }: &Found| summary.extents().map_or(String::new(), sides);
    let width = models.iter().map(|model| size(model).len()).fold("size (mm)".len(), usize::max);
    let Some(first) = models.first() else { return Ok(()) };
    let is_ranked = first.score.distance.is_finite();
    let headings = if is_ranked { "     similarity  distance  " } else { "" };
    out.line(format_args!("{headings}{:width$}  model", "size (mm)"))?;
    for (rank, model) in (1..).zip(models) {
        let Score { similarity, distance, .. } = model.score;
        let scores = if is_ranked {
            format!("{rank:>3}  {similarity:>10.3}  {distance:>8.4}  ")
        } else {
            String::new()
        };
        let remark = model.score.remark().map_or(String::new(), |remark| format!("  ({remark})"));
        out.line(format_args!("{scores}{:width$}  {}{remark}", size(model), titled(model)))?;
    }
    Ok(())
}

fn titled(Found { summary, score }: &Found) -> String {
    let (path, class) = (&summary.model.path, &summary.class);
    let path = score.part.as_ref().map_or_else(
        || path.to_string(),
        |FoundPart { name, count, .. }| {
            format!("{path}  ({count} × {})", if name.is_empty() { "part" } else { name })
        },
    );
    class.as_ref().map_or_else(|| path.clone(), |class| format!("{path}  [{class}]"))
}

fn show_descriptors(out: &mut Text, found: &SearchResults) -> io::Result<()> {
    out.line("")?;
    out.line("weight  impurity  descriptor")?;
    for (name, used) in &found.descriptors {
        out.line(format_args!("{:>6.3}  {:>8.3}  {name}", used.weight, used.impurity))?;
        for model in &used.nearest {
            out.line(format_args!("{:20}{}", "", titled(model)))?;
        }
    }
    Ok(())
}
