//! The index of a library in PostgreSQL. pgvector finds the shapes whose binary codes are near a
//! query's, and only those and their neighbours are fetched. A machine with a mirror needs neither.

use std::sync::Arc;

use akin3d_model::{Observer, Progress, Result, columns, write_in_batches};
use akin3d_rank::Graph;
use akin3d_store::{Scope, ShapeId, Store, StoredColumn, Transaction};
use akin3d_vector::{Column, Key};

use crate::cache::Cache;
use crate::collection::Collection;
use crate::fetch::{MIN_SHAPES, around_unindexed, near_probe};
use crate::graph::{Pending, STAGE, store_lists};
use crate::index::{Candidates, Index, Probe};
use crate::mirror::{Mirror, State};
use crate::state::{record_indexed, start_journal};

pub(crate) struct Pgvector {
    cache: Cache,
    mirror: Mirror,
}

impl Pgvector {
    pub fn of(store: &Store) -> Self {
        Self { cache: Cache::default(), mirror: Mirror::of(store) }
    }

    /// Makes a mirror of rows that were just fetched, if they are a large library's with its graph.
    fn keep_mirror(
        &self,
        tx: &Transaction,
        (graph, columns): (&Graph, &[Column]),
        stored: &[StoredColumn],
    ) -> Result<()> {
        let rows = graph.nodes.len() as u64;
        if rows >= MIN_SHAPES as u64
            && rows == tx.count_shapes()?
            && let Some(state) = State::of(tx)?
        {
            self.mirror.keep(&state, graph, columns, stored);
        }
        Ok(())
    }
}

impl Index for Pgvector {
    fn all(
        &self,
        tx: &Transaction,
        columns: &[StoredColumn],
        norm: Option<f32>,
    ) -> Result<Arc<Collection>> {
        let mut lacks_mirror = false;
        let all = self.cache.get_or_load(tx, columns, norm, || {
            let mirror = self.mirror.open(tx)?;
            lacks_mirror = mirror.is_none();
            Collection::load(tx, columns, mirror)
        })?;
        if lacks_mirror && norm.is_none() && are_mirrored(columns, &tx.columns()?) {
            self.keep_mirror(tx, (&all.own_graph(), &all.columns), columns)?;
        }
        Ok(all)
    }

    fn candidates(
        &self,
        tx: &Transaction,
        columns: &[StoredColumn],
        probe: &Probe,
    ) -> Result<Candidates> {
        let mirrored = self.cache.get_or_try(tx, columns, None, || {
            let mirror = self.mirror.open(tx)?.filter(|it| it.holds(columns));
            mirror.map(|it| Collection::load(tx, columns, Some(it))).transpose()
        })?;
        if let Some(collection) = mirrored {
            return Ok(Candidates { collection, allowed: None });
        }
        match near_probe(tx, columns, probe)? {
            Some(near) => Ok(near),
            None => Ok(Candidates { collection: self.all(tx, columns, None)?, allowed: None }),
        }
    }

    fn update(&self, store: &Store, observer: Observer) -> Result<()> {
        let pending = store.read(Pending::of)?.filter(|pending| !pending.is_current);
        let Some(pending) = pending else { return Ok(()) };
        if let Some((part, new)) = store.read(|tx| around_unindexed(tx, &pending, observer))? {
            let mut rows = Vec::from_iter(new.iter().filter_map(|&shape| part.row_of(shape)));
            let (columns, mut graph) = part.into_graph();
            rows.retain(|&row| !graph.nodes[row as usize].is_linked());
            rows.sort_unstable();
            let mut changed =
                graph.link_rows(&rows, &columns, Progress::counting(STAGE, observer))?;
            store_lists(store, &graph, &mut changed, observer)?;
            store_codes(store, &graph, Scope::These(&new), observer)?;
        } else {
            let all = store.read(|tx| Collection::read_to_link(tx, &pending.kept, observer))?;
            let (graph, columns, _) = pending.connect(store, all, observer)?;
            store_codes(store, &graph, Scope::All, observer)?;
            store.write(|tx| start_journal(tx).and_then(|()| record_indexed(tx)))?;
            return store.read(|tx| self.keep_mirror(tx, (&graph, &columns), &pending.kept));
        }
        store.write(record_indexed)
    }

    fn take_damage(&self) -> bool {
        self.cache.evict_damaged()
    }
}

/// Whether `chosen` has the graph's columns, and no other whose changes the journal leaves out.
fn are_mirrored(chosen: &[StoredColumn], held: &[StoredColumn]) -> bool {
    let main = columns::main_columns(held);
    columns::default_columns(held).iter().all(|it| chosen.contains(it))
        && chosen.iter().all(|it| main.contains(it))
}

fn store_codes(store: &Store, graph: &Graph, scope: Scope, observer: Observer) -> Result<()> {
    let lacking = store.read(|tx| tx.shapes_without_codes(scope))?;
    let coded =
        |shape: ShapeId| Some((shape, graph.codes[graph.id_map.row_of(shape.0 as Key)? as usize]));
    let codes = Vec::from_iter(lacking.into_iter().filter_map(coded));
    write_in_batches(store, &codes, ("Storing codes", observer), |tx, it| tx.put_codes(it))
}
