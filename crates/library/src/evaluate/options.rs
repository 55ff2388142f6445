//! What to evaluate, and how.

use std::borrow::Cow;
use std::path::PathBuf;

use akin3d_eval::{Benchmark, Contender, Outcome, Study};
use akin3d_exchange::matrix;
use akin3d_model::{Error, Observer, Progress, Result, read_file};
use akin3d_rank::Method;
use akin3d_search::RankOptions;
use akin3d_vector::Column;

use crate::labels::source::LabelSource;

/// The name of the best descriptor for each query, among the methods.
pub(crate) const ORACLE: &str = "oracle";
const MAX_SPLITS: usize = 10_000;

/// Which models ask, and which train. Unlabelled models are always distractors.
#[derive(Clone, Debug)]
pub enum Protocol {
    /// Each labelled model asks for all the others.
    LeaveOneOut {
        /// The only labels that train, less each query's own.
        train: Option<LabelSource>,
    },
    /// The paper's: a random half trains and cannot be found, and the other half asks.
    HalfSplit {
        /// How many times the halves are drawn.
        splits: usize,
        /// The same seed draws the same halves.
        seed: u64,
    },
}

/// Another tool's distances, with a line for each query.
#[derive(Clone, Debug)]
pub enum Matrix {
    /// A file, whose rows are in the order in which the labels list their models.
    File(PathBuf),
    /// Numbers, whose rows are the library's or, without one, the labels'.
    Given {
        /// What to call it among the methods.
        name: String,
        /// Line by line.
        distances: Vec<f32>,
    },
}

impl Matrix {
    pub(super) fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Given { name, .. } => name.clone(),
        }
    }

    /// Its distances, if they are of this many rows.
    pub(super) fn read(&self, rows: usize) -> Result<Cow<'_, [f32]>> {
        let refuse =
            |cause| Err(Error::BadOption(format!("the matrix \"{}\" {cause}", self.name())));
        match self {
            Self::File(path) => Ok(read_file(path, |bytes| matrix::read(bytes, rows))?.into()),
            Self::Given { distances, .. } if distances.len() != rows * rows => {
                refuse(format!("must be {rows} × {rows}, with a row for each model"))
            }
            Self::Given { distances, .. } => match distances.iter().position(|it| it.is_nan()) {
                Some(at) => refuse(format!("has NaN at [{}, {}]", at / rows, at % rows)),
                None => Ok(distances.into()),
            },
        }
    }
}

/// What to evaluate.
#[derive(Clone, Debug)]
pub struct EvalOptions {
    /// The true classes. They only score; the library's own labels are not used at all.
    pub labels: LabelSource,
    /// Merges the classes below this level of their hierarchy, where 1 is the top.
    pub level: Option<usize>,
    /// Keeps only this many of the largest classes; the other models become distractors.
    pub largest_classes: Option<usize>,
    /// Which models ask, and which train.
    pub protocol: Protocol,
    /// The methods; with none, every one that the protocol gives a meaning to.
    pub methods: Vec<Method>,
    /// Their settings.
    pub ranking: RankOptions,
    /// Other tools' distances.
    pub matrices: Vec<Matrix>,
    /// Further experiments.
    pub sweeps: Vec<Sweep>,
    /// The folder for a report, which makes the experiments that its figures need.
    pub report: Option<PathBuf>,
    /// Whether the report may replace files that are not an earlier report's, or were edited.
    pub force: bool,
}

impl EvalOptions {
    /// Leave-one-out, of the usual methods.
    pub fn new(labels: LabelSource) -> Self {
        Self {
            labels,
            level: None,
            largest_classes: None,
            protocol: Protocol::LeaveOneOut { train: None },
            methods: Vec::new(),
            ranking: RankOptions::default(),
            matrices: Vec::new(),
            sweeps: Vec::new(),
            report: None,
            force: false,
        }
    }

    pub(super) fn trains(&self) -> bool {
        !matches!(self.protocol, Protocol::LeaveOneOut { train: None })
    }

    pub(super) fn halves(&self) -> Result<Option<akin3d_eval::Protocol>> {
        match self.protocol {
            Protocol::LeaveOneOut { .. } => Ok(None),
            Protocol::HalfSplit { splits: splits @ 1..=MAX_SPLITS, seed } => {
                Ok(Some(akin3d_eval::Protocol::HalfSplit { splits, seed }))
            }
            Protocol::HalfSplit { .. } => {
                Err(Error::BadOption(format!("splits must be from 1 to {MAX_SPLITS}")))
            }
        }
    }

    pub(super) fn run(
        &self,
        study: &Study<Contender>,
        benchmark: &Benchmark,
        protocol: &akin3d_eval::Protocol,
        observer: Observer,
    ) -> Result<Study<Outcome>> {
        let outcomes = study.run(benchmark, protocol, Progress::counting("Ranking", observer))?;
        outcomes.ok_or_else(|| Error::NoClassmates(self.labels.to_string()))
    }
}

/// An experiment that varies one setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// Selection and combination with k from 2 to 10.
    K,
    /// The paper's best five descriptors against its fifteen.
    Descriptors,
    /// Each descriptor at sizes from 6 to 512. It reads every model again.
    Size,
}

/// A method, or the oracle, with the names of its columns.
pub(super) struct Entry {
    pub method: Option<Method>,
    pub columns: Vec<String>,
}

impl Entry {
    pub fn name(&self) -> String {
        self.method.as_ref().map_or(ORACLE.into(), Method::to_string)
    }

    pub fn contender(&self, ranking: &RankOptions, columns: &[Column]) -> Contender<'static> {
        let method = self.method.as_ref().unwrap_or(&Method::EqualWeights);
        let ranker = ranking.ranker(method, &self.columns, columns);
        if self.method.is_some() {
            Contender::Ranker(ranker)
        } else {
            Contender::Oracle(ranker.columns)
        }
    }
}
