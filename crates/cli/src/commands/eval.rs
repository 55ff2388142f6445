use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use akin3d_library::{
    EvalOptions, Evaluation, Matrix, Method, Protocol, RetrievalMeasures, Sweep, evaluate_matrices,
};

use super::ranking_options::{METHOD_HELP, Settings, note_left_out, note_problems};
use crate::context::{Context, Replacing};
use crate::failure::{Failure, Outcome};
use crate::output::Text;
use crate::progress::with_progress;

/// Measure how well each method finds the other models of a query's class
#[derive(clap::Args)]
pub struct Arguments {
    /// The true classes, which only score: the word "folders", a .cla file or a CSV file
    #[arg(long, value_name = "SOURCE")]
    labels: PathBuf,
    /// Merge the classes below this level of their hierarchy; 1 is the top
    #[arg(long, value_name = "N")]
    level: Option<NonZeroUsize>,
    /// Keep only the N largest classes; the other models become distractors
    #[arg(long, value_name = "N")]
    largest_classes: Option<NonZeroUsize>,
    #[arg(long, value_delimiter = ',', help = format!("{METHOD_HELP} [default: the usual ones]"))]
    method: Vec<Method>,
    #[command(flatten)]
    settings: Settings,
    /// Which models ask, and which train
    #[arg(long, default_value = "leave-one-out")]
    protocol: ProtocolName,
    /// How many times half-split draws its halves
    #[arg(long, default_value_t = 100, value_name = "N")]
    splits: usize,
    /// The same seed draws the same halves
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The labels that leave-one-out trains on, less each query's own
    #[arg(long, value_name = "SOURCE")]
    train: Option<PathBuf>,
    /// Score another tool's distance matrix; alone, this needs no library
    #[arg(long, value_name = "FILE")]
    matrix: Vec<PathBuf>,
    /// Also run this experiment of the paper
    #[arg(long, value_delimiter = ',')]
    sweep: Vec<SweepName>,
    /// Write a page of figures and tables, each also as SVG and CSV
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    replacing: Replacing,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ProtocolName {
    /// Each labelled model asks for all the others
    LeaveOneOut,
    /// The paper's: a random half trains and cannot be found, and the other half asks
    HalfSplit,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SweepName {
    /// k from 2 to 10
    K,
    /// The paper's best five descriptors against its fifteen
    Descriptors,
    /// Each descriptor at sizes from 6 to 512; reads every model again
    Size,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let Arguments { splits, seed, .. } = arguments;
    let protocol = match (arguments.protocol, arguments.train) {
        (ProtocolName::LeaveOneOut, train) => {
            Protocol::LeaveOneOut { train: train.map(Into::into) }
        }
        (ProtocolName::HalfSplit, None) => Protocol::HalfSplit { splits, seed },
        (ProtocolName::HalfSplit, Some(_)) => {
            return Err(Failure::Usage(
                "half-split trains on its own half; leave out --train".into(),
            ));
        }
    };
    let sweep = |name| match name {
        SweepName::K => Sweep::K,
        SweepName::Descriptors => Sweep::Descriptors,
        SweepName::Size => Sweep::Size,
    };
    let options = EvalOptions {
        labels: arguments.labels.into(),
        level: arguments.level.map(usize::from),
        largest_classes: arguments.largest_classes.map(usize::from),
        protocol,
        methods: arguments.method,
        ranking: arguments.settings.into(),
        matrices: arguments.matrix.into_iter().map(Matrix::File).collect(),
        sweeps: arguments.sweep.into_iter().map(sweep).collect(),
        report: arguments.report,
        force: arguments.replacing.force,
    };
    let ranks =
        !options.methods.is_empty() || !options.sweeps.is_empty() || options.report.is_some();
    let evaluation = if ranks || options.matrices.is_empty() {
        let library = context.library()?;
        with_progress(|observer| library.evaluate(&options, observer))?
    } else {
        with_progress(|observer| evaluate_matrices(&options, observer))?
    };
    note_problems(&evaluation.skipped);
    note_left_out(evaluation.left_out);
    context.print(&evaluation, show)
}

fn show(out: &mut Text, evaluation: &Evaluation) -> io::Result<()> {
    let Evaluation { study, models, labelled, classes, .. } = evaluation;
    out.line(format_args!("Models {models}, labelled {labelled}, classes {classes}"))?;
    show_table(out, study.methods.iter().map(|(name, outcome)| (name.clone(), outcome)).collect())?;
    let sweeps =
        [("k", &study.by_k), ("descriptors", &study.by_descriptor_count), ("size", &study.by_size)];
    for (setting, points) in sweeps.into_iter().filter(|(_, points)| !points.is_empty()) {
        let rows =
            points.iter().map(|it| (format!("{}, {setting} {}", it.method, it.value), &it.of));
        show_table(out, rows.collect())?;
    }
    evaluation.report.iter().try_for_each(|page| {
        out.line("")?;
        out.line(format_args!("Report: {page}"))
    })
}

fn show_table(out: &mut Text, rows: Vec<(String, &akin3d_library::Outcome)>) -> io::Result<()> {
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let names = RetrievalMeasures::NAMES;
    let headings: String = names.iter().map(|name| format!("  {name:>5}")).collect();
    out.line("")?;
    out.line(format_args!("{:width$}{headings}  R-precision, 95%", ""))?;
    for (name, outcome) in rows {
        let cell = |(value, name): (f64, &str)| format!("  {value:>0$.3}", name.len().max(5));
        let cells: String = outcome.mean.values().into_iter().zip(names).map(cell).collect();
        let interval = outcome.confidence_95.map(|half| format!("  ±{:.3}", half.r_precision));
        out.line(format_args!("{name:width$}{cells}{}", interval.unwrap_or_default()))?;
    }
    Ok(())
}
