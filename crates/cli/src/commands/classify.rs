use std::path::PathBuf;

use akin3d_library::{Classification, Method, Query, Target};

use super::ranking_options::{METHOD_HELP, Settings};
use super::search::show_models;
use crate::context::Context;
use crate::failure::Outcome;

/// Suggest a class for a model, by a vote of the k nearest labelled models
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file, in the library or not, or the id of an imported row
    file: PathBuf,
    #[arg(long, default_value_t, help = METHOD_HELP)]
    method: Method,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(Arguments { file, method, settings }: Arguments, context: &Context) -> Outcome {
    let query = Query { method, ranking: settings.into(), ..Query::like(Target::Path(file)) };
    let answer = context.library()?.classify(&query)?;
    context.print(&answer, |out, Classification { class, impurity, classes, neighbours }| {
        let (votes, voters) = (classes[0].votes, neighbours.len());
        out.line(format_args!("{class} ({votes} of {voters} votes, impurity {impurity:.2})"))?;
        out.line("")?;
        show_models(out, neighbours)
    })
}
