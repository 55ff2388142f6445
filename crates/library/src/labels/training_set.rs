//! Setting the library's training set.

use std::collections::BTreeMap;

use akin3d_exchange::Problem;
use akin3d_model::{Error, Result};
use akin3d_store::{LabelCounts, ShapeId};
use serde::Serialize;

use crate::labels::source::{LabelSource, find_models, models_for};
use crate::library::Library;

/// How to take labels from a source.
#[derive(Clone, Copy, Debug, Default)]
pub struct LabelOptions {
    /// Keeps the labels of the models that the source does not label.
    pub add: bool,
    /// Merges the classes below this level of their hierarchy, where 1 is the top.
    pub level: Option<usize>,
}

/// The training set after a change.
#[derive(Debug, Serialize)]
pub struct LabelReport {
    /// How many models have a label, copies included.
    pub labelled: u64,
    /// Each class, by name.
    pub classes: Vec<ClassCount>,
    /// The labels that were not used.
    pub skipped: Vec<Problem>,
}

/// The size of one class.
#[derive(Debug, Serialize)]
pub struct ClassCount {
    /// Its name.
    pub class: String,
    /// How many distinct shapes it has.
    pub shapes: u64,
}

impl Library {
    /// Makes the labels of `source` the training set, with those that were given to single models.
    ///
    /// A label belongs to a model's content, so copies share it, and copies that the source puts in
    /// different classes get none.
    pub fn label(&self, source: &LabelSource, options: LabelOptions) -> Result<LabelReport> {
        let skipped = self.store.write(|tx| -> Result<_> {
            let models = match source {
                LabelSource::Given(given) => models_for(tx, given.labels.iter().map(|it| &*it.id))?,
                _ => tx.models()?,
            };
            let mut matched = source.matched(options.level, tx, &models)?;
            let mut by_shape: BTreeMap<ShapeId, Vec<(usize, &String)>> = BTreeMap::new();
            for (&model, class) in &matched.classes {
                by_shape.entry(models[model].shape).or_default().push((model, class));
            }
            if !options.add {
                tx.clear_labels(false)?;
            }
            let (mut agreed, mut disputed) = (Vec::new(), Vec::new());
            for (shape, copies) in by_shape {
                let (first, class) = copies[0];
                let Some(&(other, other_class)) = copies.iter().find(|copy| copy.1 != class) else {
                    agreed.push((shape, class.as_str()));
                    continue;
                };
                let reason = format!(
                    "it is \"{class}\", but its copy {} is \"{other_class}\"; give both one class",
                    models[other].path
                );
                disputed.push(Problem { id: models[first].path.to_string(), line: 0, reason });
            }
            tx.put_labels(&agreed, false)?;
            tx.renew_label_sheet()?;
            disputed.sort_by(|a, b| a.id.cmp(&b.id));
            matched.problems.extend(disputed);
            Ok(matched.problems)
        })?;
        Ok(LabelReport { skipped, ..self.labels()? })
    }

    /// Takes every label away.
    pub fn clear_labels(&self) -> Result<LabelReport> {
        self.store.write(|tx| tx.clear_labels(true))?;
        self.labels()
    }

    /// Takes the labels of some models away, which are named as a source of labels names them.
    pub fn remove_labels(&self, ids: &[String]) -> Result<LabelReport> {
        self.store.write(|tx| {
            let models = models_for(tx, ids.iter().map(String::as_str))?;
            let found = find_models(&Vec::from_iter(ids.iter().map(String::as_str)), None, &models);
            for (id, model) in ids.iter().zip(found) {
                let model =
                    model.map_err(|reason| Error::BadOption(format!("\"{id}\": {reason}")))?;
                tx.remove_label(models[model].shape)?;
            }
            Ok::<_, Error>(tx.renew_label_sheet()?)
        })?;
        self.labels()
    }

    /// The training set as it is.
    pub fn labels(&self) -> Result<LabelReport> {
        let LabelCounts { models, shapes } = self.store.read(|tx| tx.count_labels())?;
        let classes = shapes.into_iter().map(|(class, shapes)| ClassCount { class, shapes });
        Ok(LabelReport { labelled: models, classes: classes.collect(), skipped: Vec::new() })
    }
}
