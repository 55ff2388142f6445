//! The models that an evaluation is of, with their true classes, and its result.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use akin3d_eval::{Item, Measures, Outcome, Study};
use akin3d_exchange::Problem;
use akin3d_index::Collection;
use akin3d_model::{Error, Result};
use akin3d_rank::{Class, Training};
use akin3d_store::{Model, ModelPath, Transaction};
use serde::Serialize;

use crate::evaluate::options::{EvalOptions, Matrix, Protocol};
use crate::exchange::export::with_rows;
use crate::labels::source::Matched;
use crate::rows::Rows;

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
    pub report: Option<ModelPath>,
    /// For each of the library's rows, or of the labels where there is none, its place among the items.
    #[serde(skip)]
    pub(super) items: Vec<Option<usize>>,
}

impl Evaluation {
    pub(super) fn new(study: Study<Outcome>, items: &[Item], classes: &ClassNames) -> Self {
        Self {
            study,
            models: items.len(),
            labelled: items.iter().filter(|item| item.class.is_some()).count(),
            classes: classes.0.len(),
            skipped: Vec::new(),
            left_out: 0,
            report: None,
            items: (0..items.len()).map(Some).collect(),
        }
    }

    /// Each row's scores as a query in one of the outcomes, if it was one.
    pub fn by_row(&self, outcome: &Outcome) -> Vec<Option<Measures>> {
        self.items.iter().map(|&item| outcome.by_query.get(&(item? as u32)).copied()).collect()
    }
}

/// All that an evaluation needs from the library, so that no transaction is held while it runs.
pub(super) struct Subjects {
    pub collection: Arc<Collection>,
    /// The models that have a row, in the order of their paths.
    pub models: Vec<Model>,
    /// One for each model.
    pub items: Vec<Item>,
    /// The library's rows.
    pub rows: Arc<Rows>,
    pub classes: ClassNames,
    pub truth: Matched,
    pub protocol: akin3d_eval::Protocol,
}

/// The names of some classes, in order; a [`Class`] is a place among them.
pub(super) struct ClassNames(pub Vec<String>);

impl ClassNames {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect())
    }

    pub fn class(&self, name: &str) -> Option<Class> {
        self.0.binary_search_by(|known| known.as_str().cmp(name)).ok().map(|place| place as Class)
    }
}

/// One item for each of `rows`, with the class that `truth` has for its place.
pub(super) fn items(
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
    pub fn gather(
        tx: &Transaction,
        collection: Arc<Collection>,
        rows: Arc<Rows>,
        options: &EvalOptions,
    ) -> Result<Self> {
        let (models, shapes) = with_rows(tx.models()?, &collection);
        let mut truth = options.labels.matched(options.level, tx, &models)?;
        let (items, classes) = items(shapes.into_iter(), &truth.classes, options.largest_classes);
        let mut training = Training::default();
        if let Protocol::LeaveOneOut { train: Some(source) } = &options.protocol {
            let taught = source.matched(options.level, tx, &models)?;
            let names = ClassNames::new(taught.classes.values().map(String::as_str));
            let object =
                |(&model, class): (&usize, &String)| Some((items[model].row, names.class(class)?));
            training = Training::new(taught.classes.iter().filter_map(object));
            let known: std::collections::HashSet<_> = truth.problems.iter().cloned().collect();
            truth.problems.extend(taught.problems.into_iter().filter(|it| !known.contains(it)));
        }
        let protocol = options.halves()?.unwrap_or(akin3d_eval::Protocol::LeaveOneOut(training));
        Ok(Self { collection, models, items, rows, classes, truth, protocol })
    }

    /// For each of the library's rows, its place among the items.
    pub fn items_by_row(&self) -> Vec<Option<usize>> {
        let mut items = vec![None; self.rows.shapes.len()];
        for (item, model) in self.models.iter().enumerate() {
            self.rows.of(model.id).into_iter().for_each(|row| items[row] = Some(item));
        }
        items
    }

    /// The distances of `matrix`, with a row for each item.
    pub fn matrix(&self, matrix: &Matrix) -> Result<Vec<f32>> {
        let places = match matrix {
            Matrix::File(_) => self.truth.places.clone(),
            Matrix::Given { .. } => self.items_by_row(),
        };
        let (listed, given) = (places.len(), matrix.read(places.len())?);
        let mut lines = vec![None; self.models.len()];
        for (line, model) in places.iter().enumerate() {
            model.iter().for_each(|&model| lines[model] = Some(line));
        }
        let line = |(line, model): (Option<usize>, &Model)| {
            line.ok_or_else(|| Error::NotInMatrix(model.path.clone()))
        };
        let lines = lines.into_iter().zip(&self.models).map(line).collect::<Result<Vec<_>, _>>()?;
        let given = &given;
        Ok(lines.iter().flat_map(|a| lines.iter().map(move |b| given[a * listed + b])).collect())
    }
}
