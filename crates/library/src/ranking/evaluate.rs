//! Scoring methods against known classes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use akin3d_eval::{Benchmark, Contender, Item, Outcome, Study};
use akin3d_exchange::matrix;
use akin3d_files::{Earlier, Outputs};
use akin3d_rank::{Impurity, Method, Training};
use akin3d_store::Transaction;
use akin3d_vector::Column;
use serde::Serialize;

use super::error::read_file;
use super::export::models_with_rows;
use super::label_source::Matched;
use super::method::Choice;
use super::training::ClassNames;
use super::{LabelSource, Problem, RankOptions, RankingError, Sweep, report, sweeps};
use crate::{Collection, Error, Library, Model, Observer, Progress, Result};

/// The name of the best descriptor for each query, among the methods.
pub(super) const ORACLE: &str = "oracle";
const MOST_SPLITS: usize = 10_000;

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
    /// Another tool's distance matrices, with rows in the order in which `labels` lists its models.
    pub matrices: Vec<PathBuf>,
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

    fn halves(&self) -> Result<Option<akin3d_eval::Protocol>> {
        match self.protocol {
            Protocol::LeaveOneOut { .. } => Ok(None),
            Protocol::HalfSplit { splits: splits @ 1..=MOST_SPLITS, seed } => {
                Ok(Some(akin3d_eval::Protocol::HalfSplit { splits, seed }))
            }
            Protocol::HalfSplit { .. } => {
                Err(RankingError::BadOption(format!("splits must be from 1 to {MOST_SPLITS}"))
                    .into())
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
        Ok(outcomes.ok_or_else(|| RankingError::NoClassmates(self.labels.to_string()))?)
    }
}

/// How the methods did.
#[derive(Debug, Serialize)]
pub struct Evaluation {
    /// Each method's measures, and those of the sweeps.
    #[serde(flatten)]
    pub study: Study<Outcome>,
    /// How many models could be found, distractors included.
    pub models: usize,
    /// How many of them have a class.
    pub labelled: usize,
    /// How many classes those have.
    pub classes: usize,
    /// The labels that were not used.
    pub skipped: Vec<Problem>,
    /// How many shapes took no part because they lack one of the descriptors.
    pub left_out: usize,
    /// The report's page, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<crate::ModelPath>,
}

impl Evaluation {
    fn new(study: Study<Outcome>, items: &[Item], classes: &ClassNames) -> Self {
        Self {
            study,
            models: items.len(),
            labelled: items.iter().filter(|item| item.class.is_some()).count(),
            classes: classes.0.len(),
            skipped: Vec::new(),
            left_out: 0,
            report: None,
        }
    }
}

/// All that an evaluation needs from the library, so that no transaction is held while it runs.
pub(super) struct Subjects {
    pub collection: Arc<Collection>,
    /// The models that have a row, in the order of their paths.
    pub models: Vec<Model>,
    /// One for each model.
    pub items: Vec<Item>,
    pub classes: ClassNames,
    pub truth: Matched,
    pub protocol: akin3d_eval::Protocol,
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

impl Library {
    /// Scores methods with the code that [`Library::search`] ranks by.
    pub fn evaluate(&self, options: &EvalOptions, observer: Observer) -> Result<Evaluation> {
        let (entries, points, subjects) = self.store.read(|records| -> Result<_> {
            let choice = Choice::new(records, &options.ranking)?;
            let entries = entries(options, &choice)?;
            let points = sweeps::entries(options, &choice, &entries)?;
            let used = entries.iter().chain(points.all()).flat_map(|entry| &entry.columns);
            let collection = self.collection_in(
                records,
                &choice.in_order(used.cloned().collect()),
                options.ranking.norm,
            )?;
            Ok((entries, points, Subjects::gather(records, collection, options)?))
        })?;
        let Subjects { collection, items, classes, truth, protocol, .. } = &subjects;
        let columns = &collection.columns;
        let matrices = options.matrices.iter().map(|path| subjects.matrix(path));
        let matrices = matrices.collect::<Result<Vec<_>>>()?;

        let mut study = points.study(&options.ranking, columns);
        let named = |entry: &Entry| (entry.name(), entry.contender(&options.ranking, columns));
        study.methods = entries.iter().map(named).collect();
        study.methods.extend(matrix_contenders(&options.matrices, &matrices));
        let graph = |(_, contender): &(_, Contender)| match contender {
            Contender::Ranker(ranker) => collection.graph_for(ranker),
            _ => None,
        };
        let graphs: Vec<_> = study.methods.iter().filter_map(graph).collect();
        let benchmark =
            Benchmark { collection: akin3d_rank::Collection { columns, graphs: &graphs }, items };
        // A folder that cannot take the report should fail before the long part.
        if let Some(folder) = &options.report {
            std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
            let outputs = Outputs::new(Earlier::Listed, options.force);
            outputs.check(&folder.join(akin3d_eval::PAGE)).map_err(Error::Output)?;
        }

        let mut outcomes = options.run(&study, &benchmark, protocol, observer)?;
        if options.sweeps.contains(&Sweep::Size) {
            outcomes.by_size = sweeps::by_size(options, &entries, &subjects, observer)?;
        }
        let mut evaluation = Evaluation::new(outcomes, items, classes);
        evaluation.skipped = truth.problems.clone();
        evaluation.left_out = collection.left_out;
        if let Some(folder) = &options.report {
            let page = report::write(folder, options, &subjects, benchmark, &study, &evaluation)?;
            evaluation.report = Some(page);
        }
        Ok(evaluation)
    }
}

/// Scores `options.matrices` alone, which needs no library.
pub fn evaluate_matrices(options: &EvalOptions, observer: Observer) -> Result<Evaluation> {
    let labels = options.labels.read(options.level, &[], &[])?.labels;
    let labelled = labels.iter().enumerate().filter(|(_, label)| !label.class.is_empty());
    let truth = labelled.map(|(place, label)| (place, label.class.clone())).collect();
    let (items, classes) = items(0..labels.len() as u32, &truth, options.largest_classes);
    let read = |path: &PathBuf| read_file(path, |bytes| matrix::read(bytes, labels.len()));
    let matrices = options.matrices.iter().map(read).collect::<Result<Vec<_>>>()?;
    let methods = matrix_contenders(&options.matrices, &matrices).collect();
    let benchmark = Benchmark { collection: akin3d_rank::Collection::new(&[]), items: &items };
    let protocol =
        options.halves()?.unwrap_or(akin3d_eval::Protocol::LeaveOneOut(Training::default()));
    let study = Study { methods, ..Study::default() };
    let outcomes = options.run(&study, &benchmark, &protocol, observer)?;
    Ok(Evaluation::new(outcomes, &items, &classes))
}

fn matrix_contenders<'a>(
    paths: &[PathBuf],
    matrices: &'a [Vec<f32>],
) -> impl Iterator<Item = (String, Contender<'a>)> {
    let names = paths.iter().map(|path| path.display().to_string());
    names.zip(matrices.iter().map(|matrix| Contender::Matrix(matrix)))
}

/// The methods that were asked for, or the usual ones, and what must be shown beside them.
fn entries(options: &EvalOptions, choice: &Choice) -> Result<Vec<Entry>> {
    let mut methods = options.methods.clone();
    let usual = methods.is_empty() || options.report.is_some();
    if methods.is_empty() {
        methods.push(Method::Default);
    }
    if usual && options.trains() {
        methods
            .extend([Method::Combination(Impurity::Entropy), Method::Selection(Impurity::Entropy)]);
    }
    let weighs = |method: &Method| matches!(method, Method::Selection(_) | Method::Combination(_));
    let compared = usual || methods.iter().any(weighs);
    let mut entries: Vec<Entry> = Vec::new();
    let mut add = |method: Option<Method>| -> Result<Vec<String>> {
        let columns = choice.columns_for(method.as_ref().unwrap_or(&Method::EqualWeights))?;
        if entries.iter().all(|entry| entry.method != method) {
            entries.push(Entry { method, columns: columns.clone() });
        }
        Ok(columns)
    };
    for method in methods.into_iter().chain(compared.then_some(Method::EqualWeights)) {
        add(Some(method))?;
    }
    let singles = if compared { add(None)? } else { Vec::new() };
    for name in singles.into_iter().filter(|_| usual) {
        add(Some(Method::Descriptor(name)))?;
    }
    Ok(entries)
}

/// One item for each of `rows`, with the class that `truth` has for its place.
fn items(
    rows: impl Iterator<Item = u32>,
    truth: &BTreeMap<usize, String>,
    largest_classes: Option<usize>,
) -> (Vec<Item>, ClassNames) {
    let mut sizes = BTreeMap::new();
    truth.values().for_each(|class| *sizes.entry(class.as_str()).or_insert(0) += 1);
    let mut kept: Vec<&str> = sizes.keys().copied().collect();
    kept.sort_by_key(|class| Reverse(sizes[class]));
    kept.truncate(largest_classes.unwrap_or(usize::MAX));
    let classes = ClassNames::new(kept);
    let class = |place| truth.get(&place).and_then(|name| classes.class(name));
    (rows.enumerate().map(|(place, row)| Item { row, class: class(place) }).collect(), classes)
}

impl Subjects {
    fn gather(
        records: &Transaction,
        collection: Arc<Collection>,
        options: &EvalOptions,
    ) -> Result<Self> {
        let (models, rows) = models_with_rows(records, &collection)?;
        let mut truth = options.labels.matched(options.level, records, &models)?;
        let (items, classes) = items(rows.into_iter(), &truth.classes, options.largest_classes);
        let mut training = Training::default();
        if let Protocol::LeaveOneOut { train: Some(source) } = &options.protocol {
            let taught = source.matched(options.level, records, &models)?;
            let names = ClassNames::new(taught.classes.values().map(String::as_str));
            let object =
                |(&model, class): (&usize, &String)| Some((items[model].row, names.class(class)?));
            training = Training::new(taught.classes.iter().filter_map(object));
            let known: std::collections::HashSet<_> = truth.problems.iter().cloned().collect();
            truth.problems.extend(taught.problems.into_iter().filter(|it| !known.contains(it)));
        }
        let protocol = options.halves()?.unwrap_or(akin3d_eval::Protocol::LeaveOneOut(training));
        Ok(Self { collection, models, items, classes, truth, protocol })
    }

    /// The matrix at `path`, with a row for each model in place of one for each label.
    fn matrix(&self, path: &Path) -> Result<Vec<f32>> {
        let listed = self.truth.places.len();
        let given = read_file(path, |bytes| matrix::read(bytes, listed))?;
        let mut lines = vec![None; self.models.len()];
        for (line, model) in self.truth.places.iter().enumerate() {
            model.iter().for_each(|&model| lines[model] = Some(line));
        }
        let line = |(line, model): (Option<usize>, &Model)| {
            line.ok_or_else(|| RankingError::NotInMatrix(model.path.clone()))
        };
        let lines = lines.into_iter().zip(&self.models).map(line).collect::<Result<Vec<_>, _>>()?;
        let given = &given;
        Ok(lines.iter().flat_map(|a| lines.iter().map(move |b| given[a * listed + b])).collect())
    }
}
