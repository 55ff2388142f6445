//! Keeping the kNN graph in step with the shapes, on either store.

use akin3d_model::{Error, Observer, Progress, Result, columns, write_in_batches};
use akin3d_rank::{Fusion, Graph};
use akin3d_store::{ShapeId, Store, StoredColumn, Transaction};
use akin3d_vector::{Column, Row};

use crate::collection::Collection;
use crate::state::{indexed_generation, start_over, stored_fusion};

/// What an update has to work with.
pub(crate) struct Pending {
    /// The columns that the graph is by.
    pub ranked: Vec<StoredColumn>,
    /// Those, and the others that are worth a place in a snapshot.
    pub kept: Vec<StoredColumn>,
    /// Whether the graph has every shape already.
    pub is_current: bool,
    /// Whether every list has to be made anew.
    pub from_scratch: bool,
}

impl Pending {
    /// `None` if there is nothing to index, or if the vectors wait to be computed again.
    pub fn of(tx: &Transaction) -> Result<Option<Self>> {
        let held = tx.columns()?;
        let ranked = columns::default_columns(&held);
        // A shape that lacks some other column, as on an unplugged drive, must stay in the graph.
        let is_complete = tx.count_shapes_lacking_vectors()? == 0;
        let kept = if is_complete { columns::main_columns(&held) } else { ranked.clone() };
        if kept.is_empty() || kept.iter().any(|it| columns::comparable_with(it).is_err()) {
            return Ok(None);
        }
        let from_scratch = tx.is_rebuild_requested()? || stored_fusion(tx, &ranked)?.is_none();
        let is_current =
            !from_scratch && indexed_generation(tx, &ranked)? == Some(tx.generation()?);
        Ok(Some(Self { ranked, kept, is_current, from_scratch }))
    }

    /// Gives new rows their lists, mends those that lost neighbours, and stores them. Returns the
    /// graph with its columns, and how many lists changed.
    pub fn connect(
        &self,
        store: &Store,
        collection: Collection,
        observer: Observer,
    ) -> Result<(Graph, Vec<Column>, usize)> {
        let (columns, mut graph) = collection.into_graph();
        let fresh = Fusion::of(&graph.own_columns(&columns));
        let from_scratch = self.from_scratch || !graph.fusion.resembles(&fresh);
        if from_scratch {
            graph = Graph::unlinked(fresh, &columns, graph.id_map);
        }
        let mut changed = graph.link(&columns, Progress::counting(STAGE, observer))?;
        log::debug!("{} of {} neighbour lists changed", changed.len(), graph.nodes.len());
        if from_scratch {
            changed.sort_unstable_by_key(|&row| graph.id_map.keys[row as usize]);
            // In one commit, so that no search ever finds the lists empty.
            store.write(|tx| {
                start_over(tx, &self.ranked, &graph.fusion)?;
                changed
                    .chunks(4000)
                    .try_for_each(|rows| put_lists(tx, &graph, rows))
                    .map_err(Error::from)
            })?;
        } else {
            store_lists(store, &graph, &mut changed, observer)?;
        }
        Ok((graph, columns, changed.len()))
    }
}

/// The stage in which rows find their neighbours.
pub(crate) const STAGE: &str = "Finding neighbours";

pub(crate) fn store_lists(
    store: &Store,
    graph: &Graph,
    rows: &mut [Row],
    observer: Observer,
) -> Result<()> {
    rows.sort_unstable_by_key(|&row| graph.id_map.keys[row as usize]);
    write_in_batches(store, rows, ("Storing neighbours", observer), |tx, it| {
        put_lists(tx, graph, it)
    })
}

fn put_lists(tx: &Transaction, graph: &Graph, rows: &[Row]) -> akin3d_store::Result<()> {
    let list = |&row: &Row| {
        (ShapeId(graph.id_map.keys[row as usize].into()), graph.nodes[row as usize].to_bytes())
    };
    tx.put_neighbours(&Vec::from_iter(rows.iter().map(list)))
}
