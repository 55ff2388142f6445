use std::path::{Path, PathBuf};

use akin3d_library::{Existing, IfMissing, Metric, NewColumn};
use serde_json::json;

use super::ranking_options::note_problems;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::{counted, note};
use crate::progress::with_progress;

/// Add vectors that another program computed, of models or of anything else
#[derive(clap::Args)]
pub struct Arguments {
    /// A .npy or CSV file with one vector a row; its name is the file's unless one is given
    #[arg(value_name = "[NAME[:DISTANCE]=]FILE", required_unless_present = "remove")]
    columns: Vec<PathBuf>,
    /// Each row's id, for files that hold none: lines of text, a CSV column headed id, or a .npy
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
    /// The distance of columns that name none: l1, l2, linf, another lP, or cosine [default: the
    /// column's own, or l1]
    #[arg(long)]
    distance: Option<Metric>,
    /// Replace the columns of these names, where the vectors would otherwise be appended
    #[arg(long, conflicts_with = "remove")]
    replace: bool,
    /// Remove the imported column of this name
    #[arg(long, value_name = "NAME", conflicts_with = "columns")]
    remove: Vec<String>,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let Arguments { columns, ids, distance, replace, remove } = arguments;
    if !remove.is_empty() {
        let library = context.library()?;
        with_progress(|observer| library.remove_imported(&remove, observer))?;
        let shown = format!("Removed {}", remove.join(", "));
        return context.print(&json!({ "removed": remove }), |out, _| out.line(shown));
    }
    let read = |typed: &PathBuf| {
        let (name, metric, file) = parse_column(typed)?;
        Ok(NewColumn::read(name, metric.or(distance), file, ids.as_ref())?)
    };
    let columns = columns.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    let library = context.open(IfMissing::Create)?;
    let existing = if replace { Existing::Replace } else { Existing::Append };
    let imported = with_progress(|observer| library.import(&columns, existing, observer))?;
    for column in &imported {
        note_problems(&column.skipped);
        if column.missing > 0 {
            let shapes = counted(column.missing, "shape");
            note(format_args!("{} has no vector for {shapes}", column.name));
        }
    }
    context.print(&json!({ "columns": imported }), |out, _| {
        imported.iter().try_for_each(|it| {
            let vectors = counted(it.vectors as u64, "vector");
            out.line(format_args!("{}: {vectors} of size {}, by {}", it.name, it.size, it.distance))
        })
    })
}

fn parse_column(typed: &Path) -> Outcome<(String, Option<Metric>, &Path)> {
    let Some((head, file)) =
        typed.to_str().filter(|_| !typed.exists()).and_then(|it| it.split_once('='))
    else {
        return Ok((typed.file_stem().unwrap_or_default().to_string_lossy().into(), None, typed));
    };
    let (name, metric) = head.split_once(':').map_or((head, None), |(name, it)| (name, Some(it)));
    Ok((name.into(), metric.map(str::parse).transpose().map_err(Failure::Usage)?, Path::new(file)))
}
