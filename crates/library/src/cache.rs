//! The collections that stay loaded while a library does not change.

use std::sync::{Arc, Mutex, PoisonError};

use akin3d_store::{StoredColumn, Transaction};

use crate::{Collection, Error, Library, Result, descriptors};

/// How many choices of columns stay loaded.
const MOST_CACHED: usize = 4;

/// The collections of the latest generation that was asked for.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<Entry>>);

struct Entry {
    generation: u64,
    stored: Vec<StoredColumn>,
    norm: Option<f32>,
    collection: Arc<Collection>,
}

impl Library {
    /// The columns with these names, in this order; with no names, all columns in table order.
    pub fn collection(&self, names: &[String]) -> Result<Arc<Collection>> {
        self.store.read(|records| self.collection_in(records, names, None))
    }

    /// Like [`Library::collection`], as `records` sees it, so that every row has its models there.
    /// Columns that have a norm to choose get `norm`.
    pub(crate) fn collection_in(
        &self,
        records: &Transaction,
        names: &[String],
        norm: Option<f32>,
    ) -> Result<Arc<Collection>> {
        self.collection_of(records, choose(records, names)?, norm)
    }

    /// Like [`Library::collection_in`], for columns that have been chosen.
    pub(crate) fn collection_of(
        &self,
        records: &Transaction,
        stored: Vec<StoredColumn>,
        norm: Option<f32>,
    ) -> Result<Arc<Collection>> {
        let generation = records.generation()?;
        // The lock is held while loading, so that many readers share one load.
        let mut cache = self.collections.0.lock().unwrap_or_else(PoisonError::into_inner);
        cache.retain(|cached| cached.generation >= generation);
        let is_wanted =
            |it: &&Entry| (it.generation, &it.stored, it.norm) == (generation, &stored, norm);
        if let Some(cached) = cache.iter().find(is_wanted) {
            return Ok(cached.collection.clone());
        }
        cache.truncate(MOST_CACHED - 1);
        let mut collection = Collection::load(records, &self.store.derived_folder(), &stored)?;
        for column in &mut collection.columns {
            column.space = norm.map_or(column.space, |p| column.space.with_norm(p));
        }
        let collection = Arc::new(collection);
        cache.insert(0, Entry { generation, stored, norm, collection: collection.clone() });
        Ok(collection)
    }
}

/// The columns with these names, in this order; with no names, all columns in table order.
pub(crate) fn choose(records: &Transaction, names: &[String]) -> Result<Vec<StoredColumn>> {
    let mut held = records.columns()?;
    if names.is_empty() {
        held.sort_by(descriptors::table_order);
        return Ok(held);
    }
    let find = |name: &String| held.iter().find(|column| column.name == *name).cloned();
    names.iter().map(|name| find(name).ok_or_else(|| Error::MissingColumn(name.clone()))).collect()
}
