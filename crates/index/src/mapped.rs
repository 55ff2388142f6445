//! The index of a library in a file: a mapped snapshot, and the journal of what has changed since.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use akin3d_model::{Error, Observer, Result};
use akin3d_rank::Graph;
use akin3d_store::{Scope, Store, StoredColumn, Transaction};
use akin3d_vector::{Column, Key};

use crate::cache::Cache;
use crate::collection::Collection;
use crate::graph::Pending;
use crate::index::Index;
use crate::snapshot::Snapshot;
use crate::state::{record_indexed, record_snapshot, snapshot_receipt};

/// Below this many shapes, reading the records is as quick as mapping a file.
const MIN_SHAPES: usize = 256;
/// Each search reads what changed since the snapshot. Past this much, a new one is written.
const MAX_SHAPES_BEHIND: usize = 512;
const MAX_LISTS_BEHIND: usize = 4096;

pub(crate) struct Mapped {
    /// Without one there is no snapshot, and the rows are read from the records.
    folder: Option<PathBuf>,
    cache: Cache,
    is_damaged: AtomicBool,
}

impl Mapped {
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self { folder, cache: Cache::default(), is_damaged: false.into() }
    }

    /// The recorded snapshot if it is sound, and whether it needs replacing.
    fn open(&self, tx: &Transaction) -> Result<(Option<Snapshot>, bool)> {
        let Some((folder, receipt)) = self.folder.as_ref().zip(snapshot_receipt(tx)?) else {
            return Ok((None, false));
        };
        let opened = Snapshot::open(folder, &receipt);
        let snapshot =
            opened.inspect_err(|cause| log::warn!("the snapshot is unusable: {cause}")).ok();
        let needs_replacing = snapshot.as_ref().is_none_or(|it| it.is_touched);
        Ok((snapshot, needs_replacing))
    }

    fn replace(
        &self,
        store: &Store,
        graph: &Graph,
        columns: &[Column],
        stored: &[StoredColumn],
    ) -> Result<()> {
        let generation = store.read(|tx| tx.generation())?;
        let write = |folder: &PathBuf| {
            Snapshot::write(folder, generation, graph, columns, stored).map_err(Error::io(folder))
        };
        let folder = self.folder.as_ref().filter(|_| graph.nodes.len() >= MIN_SHAPES);
        let receipt = folder.map(write).transpose()?;
        store.write(|tx| {
            // A shape that lacks a vector is not in the snapshot, so each reader must look it up.
            let mut absent = if receipt.is_some() { tx.shape_ids(Scope::All)? } else { Vec::new() };
            absent.retain(|shape| graph.id_map.row_of(shape.0 as Key).is_none());
            tx.restart_journal(&absent)?;
            record_snapshot(tx, receipt.as_ref())?;
            record_indexed(tx)
        })?;
        receipt.iter().for_each(|_| log::info!("wrote a snapshot of {} shapes", graph.nodes.len()));
        self.folder.iter().for_each(|folder| Snapshot::remove_others(folder, receipt.as_ref()));
        Ok(())
    }
}

impl Index for Mapped {
    fn all(
        &self,
        tx: &Transaction,
        columns: &[StoredColumn],
        norm: Option<f32>,
    ) -> Result<Arc<Collection>> {
        self.cache.get_or_load(tx, columns, norm, || {
            let (snapshot, needs_replacing) = self.open(tx)?;
            self.is_damaged.fetch_or(needs_replacing, Relaxed);
            Collection::load(tx, columns, snapshot)
        })
    }

    fn update(&self, store: &Store, observer: Observer) -> Result<()> {
        let Some(pending) = store.read(Pending::of)? else { return Ok(()) };
        let (snapshot, needs_replacing) = store.read(|tx| self.open(tx))?;
        let fits = snapshot.as_ref().is_none_or(|it| it.holds(&pending.kept));
        if pending.is_current && fits && !needs_replacing {
            return Ok(());
        }
        let snapshot = snapshot.filter(|_| fits && !pending.from_scratch);
        let mut collection = store.read(|tx| match snapshot {
            Some(snapshot) if has_room(tx, &snapshot)? => {
                Collection::load(tx, &pending.kept, Some(snapshot))
            }
            _ => Collection::read_to_link(tx, &pending.kept, observer),
        })?;
        let Collection { shapes_read, lists_read, .. } = collection;
        let base = collection.snapshot.take();
        let (graph, columns, lists_changed) = pending.connect(store, collection, observer)?;
        let is_close =
            shapes_read <= MAX_SHAPES_BEHIND && lists_read + lists_changed <= MAX_LISTS_BEHIND;
        let is_recorded = store.read(snapshot_receipt)?.is_some();
        match base {
            Some(_) if is_close && is_recorded && !needs_replacing => store.write(record_indexed),
            // Decay that changed no stamp must not pass into the next snapshot.
            Some(base) if base.verify().is_err() => {
                log::warn!("the snapshot has decayed, so the index is rebuilt");
                store.write(|tx| tx.request_rebuild())?;
                self.update(store, observer)
            }
            _ => self.replace(store, &graph, &columns, &pending.kept),
        }
    }

    fn take_damage(&self) -> bool {
        self.cache.evict_damaged() | self.is_damaged.swap(false, Relaxed)
    }
}

/// Whether the shapes that changed since `snapshot` fit in its mapping. More would move it to the heap.
fn has_room(tx: &Transaction, snapshot: &Snapshot) -> Result<bool> {
    let most = snapshot.spare_rows().max(MAX_SHAPES_BEHIND) as u64;
    Ok(tx.count_changes_after(snapshot.generation(), most + 1)? <= most)
}
