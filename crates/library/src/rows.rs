//! The rows that arrays have: one for each model, files by their paths and then the rest as given.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError};

use akin3d_model::{Error, Result};
use akin3d_store::{Model, ModelId, ModelPath, ShapeId, Transaction};

use crate::library::Library;

/// The rows of one generation.
pub(crate) struct Rows {
    generation: u64,
    /// Each row's shape.
    pub shapes: Vec<ShapeId>,
    by_model: HashMap<ModelId, usize>,
}

impl Rows {
    pub fn of(&self, model: ModelId) -> Option<usize> {
        self.by_model.get(&model).copied()
    }
}

impl Library {
    /// Each row's path or id.
    pub fn paths(&self) -> Result<Vec<ModelPath>> {
        Ok(self.store.read(|tx| tx.rows())?.into_iter().map(|model| model.path).collect())
    }

    /// The row of the model whose path or id is shown as exactly this.
    pub fn row_of(&self, shown: &str) -> Result<usize> {
        self.store.read(|tx| {
            let rows = self.rows(tx)?;
            let model = tx.model_at(&shown.into())?.or(tx.model_at(&ModelPath::from_shown(shown))?);
            let row = model.and_then(|model| rows.of(model.id));
            row.ok_or_else(|| Error::NoSuchModel(shown.into()))
        })
    }

    pub(crate) fn rows(&self, tx: &Transaction) -> Result<Arc<Rows>> {
        let generation = tx.generation()?;
        let mut kept = self.rows.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rows) = kept.as_ref().filter(|rows| rows.generation == generation) {
            return Ok(rows.clone());
        }
        let models = tx.rows()?;
        let shapes = models.iter().map(|model| model.shape).collect();
        let by_model = models.iter().map(|model| model.id).zip(0..).collect();
        Ok(kept.insert(Arc::new(Rows { generation, shapes, by_model })).clone())
    }
}

/// Ids for models that are given none: numbers that go on from those of `models`.
pub(crate) fn further_ids(models: &[Model]) -> impl Iterator<Item = String> + use<> {
    let numbers = models.iter().filter_map(|model| model.path.to_str()?.parse::<u32>().ok());
    let first = numbers.map(|number| number as usize + 1).fold(models.len(), usize::max);
    (first..).map(|number| number.to_string())
}

/// Why these cannot be the ids of different models, if they cannot.
pub(crate) fn fault_of_ids(ids: &[String]) -> Option<String> {
    let mut seen = HashMap::new();
    ids.iter().enumerate().find_map(|(place, id)| {
        if id.is_empty() || id.contains('\0') {
            return Some(format!("ids[{place}] is empty or holds a zero byte"));
        }
        let first = seen.insert(id, place)?;
        Some(format!("the id \"{id}\" is given twice, as ids[{first}] and ids[{place}]"))
    })
}
