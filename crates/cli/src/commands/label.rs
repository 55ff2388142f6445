use std::num::NonZeroUsize;
use std::path::PathBuf;

use akin3d_library::LabelOptions;

use super::ranking_options::note_problems;
use crate::context::Context;
use crate::failure::Outcome;
use crate::output::counted;

/// Set the labels that ranking and classify learn from, or list their classes
#[derive(clap::Args)]
pub struct Arguments {
    /// The word "folders", a .cla file, or a CSV file of models and classes
    source: Option<PathBuf>,
    /// Keep the labels of models that the source does not label
    #[arg(long, requires = "source")]
    add: bool,
    /// Merge the classes below this level of their hierarchy; 1 is the top
    #[arg(long, value_name = "N", requires = "source")]
    level: Option<NonZeroUsize>,
    /// Remove every label
    #[arg(long, conflicts_with = "source")]
    clear: bool,
}

pub fn run(Arguments { source, add, level, clear }: Arguments, context: &Context) -> Outcome {
    let library = context.library()?;
    let lists = source.is_none();
    let report = match source {
        Some(source) => {
            library.label(&source.into(), LabelOptions { add, level: level.map(usize::from) })
        }
        None if clear => library.clear_labels(),
        None => library.labels(),
    }?;
    note_problems(&report.skipped);
    context.print(&report, |out, report| {
        for class in report.classes.iter().filter(|_| lists) {
            out.line(format_args!("{:>7}  {}", class.shapes, class.class))?;
        }
        let (models, classes) = (counted(report.labelled, "model"), report.classes.len());
        let plural = if classes == 1 { "" } else { "es" };
        out.line(format_args!("{models} labelled, in {classes} class{plural}"))
    })
}
