use std::path::PathBuf;

use akin3d_library::{LabelSource, Method, RankOptions, VectorFormat};

use super::ranking_options::{METHOD_HELP, Settings, note_left_out, note_problems};
use crate::context::{Context, Replacing};
use crate::failure::Outcome;
use crate::output::counted;
use crate::progress::with_progress;

/// Write vectors with their ids and labels, or a distance matrix, for other programs
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for models.csv (ids and labels) and one file for each descriptor
    #[arg(required_unless_present = "matrix", conflicts_with = "matrix")]
    folder: Option<PathBuf>,
    /// The form of the vectors
    #[arg(long, default_value = "npy", conflicts_with = "matrix")]
    format: FormatName,
    /// Write a method's distances in the Princeton Shape Benchmark's binary format
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    /// Order the matrix as this .cla or CSV file lists its models [default: by path]
    #[arg(long, value_name = "SOURCE", conflicts_with = "folder")]
    labels: Option<PathBuf>,
    #[arg(long, default_value_t, conflicts_with = "folder", help = METHOD_HELP)]
    method: Method,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    replacing: Replacing,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Npy,
    Csv,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let Arguments {
        folder,
        format,
        matrix,
        labels,
        method,
        settings,
        replacing: Replacing { force },
    } = arguments;
    let (library, ranking) = (context.library()?, RankOptions::from(settings));
    let exported = if let Some(matrix) = matrix {
        let order = labels.map(LabelSource::from);
        with_progress(|it| {
            library.export_matrix((&matrix, force), order.as_ref(), &method, &ranking, it)
        })
    } else {
        let format = match format {
            FormatName::Npy => VectorFormat::Npy,
            FormatName::Csv => VectorFormat::Csv,
        };
        library.export(&folder.unwrap_or_default(), ranking.descriptors.as_deref(), format, force)
    }?;
    note_problems(&exported.skipped);
    note_left_out(exported.left_out);
    context.print(&exported, |out, exported| {
        let rows = counted(exported.rows as u64, "row");
        exported.files.iter().try_for_each(|file| out.line(format_args!("{file}: {rows}")))
    })
}
