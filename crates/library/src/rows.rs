//! The rows that arrays have: one for each model, files by their paths and then the rest as given.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use akin3d_model::Result;
use akin3d_store::{Model, ModelId, ShapeId, Transaction};

/// The rows of one generation.
pub(crate) struct Rows {
    generation: u64,
    /// Each row's shape.
    pub shapes: Vec<ShapeId>,
    by_model: HashMap<ModelId, usize>,
}

impl Rows {
    /// The `kept` rows, which are loaded again if they are outdated.
    pub fn current(kept: &Mutex<Option<Arc<Self>>>, tx: &Transaction) -> Result<Arc<Self>> {
        let generation = tx.generation()?;
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rows) = kept.as_ref().filter(|rows| rows.generation == generation) {
            return Ok(rows.clone());
        }
        let models = tx.rows()?;
        let shapes = models.iter().map(|model| model.shape).collect();
        let by_model = models.iter().map(|model| model.id).zip(0..).collect();
        Ok(kept.insert(Arc::new(Self { generation, shapes, by_model })).clone())
    }

    pub fn of(&self, model: ModelId) -> Option<usize> {
        self.by_model.get(&model).copied()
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
