//! The collections that stay loaded while a library does not change.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use akin3d_model::Result;
use akin3d_store::{StoredColumn, Transaction};

use crate::collection::Collection;
use crate::snapshot::Snapshot;

/// How many choices of columns stay loaded.
const MAX_ENTRIES: usize = 4;

/// The collections of the latest generation that was asked for.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<Entry>>);

struct Entry {
    generation: u64,
    stored: Vec<StoredColumn>,
    norm: Option<f32>,
    collection: Arc<Collection>,
}

impl Cache {
    pub fn get_or_load(
        &self,
        tx: &Transaction,
        stored: &[StoredColumn],
        norm: Option<f32>,
        load: impl FnOnce() -> Result<Collection>,
    ) -> Result<Arc<Collection>> {
        let loaded = self.get_or_try(tx, stored, norm, || load().map(Some))?;
        Ok(loaded.expect("it was loaded"))
    }

    /// Like [`Cache::get_or_load`], where loading may give nothing.
    pub fn get_or_try(
        &self,
        tx: &Transaction,
        stored: &[StoredColumn],
        norm: Option<f32>,
        load: impl FnOnce() -> Result<Option<Collection>>,
    ) -> Result<Option<Arc<Collection>>> {
        self.evict_damaged();
        let generation = tx.generation()?;
        // The lock is held while loading, so that many readers share one load.
        let mut entries = self.entries();
        entries.retain(|entry| entry.generation >= generation);
        let is_wanted =
            |it: &&Entry| (it.generation, &it.stored[..], it.norm) == (generation, stored, norm);
        if let Some(entry) = entries.iter().find(is_wanted) {
            return Ok(Some(entry.collection.clone()));
        }
        entries.truncate(MAX_ENTRIES - 1);
        let Some(mut collection) = load()? else { return Ok(None) };
        for column in &mut collection.columns {
            column.space = norm.map_or(column.space, |p| column.space.with_norm(p));
        }
        entries.insert(
            0,
            Entry { generation, stored: stored.into(), norm, collection: collection.into() },
        );
        Ok(Some(entries[0].collection.clone()))
    }

    /// Drops the collections whose snapshot has changed under them, and returns whether there were any.
    pub fn evict_damaged(&self) -> bool {
        let is_damaged =
            |it: &mut Entry| it.collection.snapshot.as_ref().is_some_and(Snapshot::has_changed);
        self.entries().extract_if(.., is_damaged).count() > 0
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
