//! Keeping the default ranking's neighbour lists, and what finds its candidates, in step with the
//! shapes.

use akin3d_rank::{Fusion, Graph};
use akin3d_store::{Scope, StoredColumn, Transaction};
use akin3d_vector::{Column, Key, Row};

use crate::descriptors::{default_columns, main_columns};
use crate::link_state::{
    is_relinking_requested, linked_generation, record_linked, stored_fusion, unlink,
};
use crate::nearby::{self, Fetcher, Reach};
use crate::snapshot::Snapshot;
use crate::{Collection, Error, Library, Observer, Progress, Result, ShapeId, descriptors};

/// Below this many shapes, reading the records is as quick as mapping a file.
const WORTH_A_SNAPSHOT: usize = 256;
/// A search reads what changed since the snapshot: at most this many shapes.
const MOST_SHAPES_BEHIND: usize = 512;
const MOST_LISTS_BEHIND: usize = 4096;
/// A remote library is fetched whole, which also mends the lists that have lost neighbours, once
/// one in this many of its shapes has come or gone.
const CHANGED_SHARE: u64 = 100;

impl Library {
    /// Links new shapes, mends the lists that lost some, and renews the snapshot or the codes. The
    /// caller holds the upkeep lock alone, so no shape changes meanwhile.
    pub(crate) fn link(&self, observer: Observer) -> Result<()> {
        let (held, lacking) = self.store.read(|records| {
            Ok::<_, Error>((records.columns()?, records.count_shapes_lacking_vectors()?))
        })?;
        let own = default_columns(&held);
        // A shape that lacks some other column, as on an unplugged drive, must stay in the lists.
        let main = if lacking > 0 { own.clone() } else { main_columns(&held) };
        // Outdated vectors are linked by the scan that computes them again.
        if main.is_empty()
            || main.iter().any(|it| descriptors::comparable_with(it).is_err())
            || self.store.read(|records| self.is_linked(records, &own, &main))?
        {
            return Ok(());
        }
        match self.store.read(|records| around_unlinked(records, &own, observer))? {
            Some((part, waiting)) => self.link_part(part, &waiting, observer),
            // Only a snapshot has a use for the other columns.
            None => {
                self.link_all(&own, if self.store.is_remote() { &own } else { &main }, observer)
            }
        }
    }

    fn is_linked(
        &self,
        records: &Transaction,
        own: &[StoredColumn],
        main: &[StoredColumn],
    ) -> Result<bool> {
        let folder = self.store.derived_folder();
        Ok(linked_generation(records, own)? == Some(records.generation()?)
            && Snapshot::recorded(records)?.is_none_or(|snapshot| snapshot.serves(&folder, main)))
    }

    fn link_part(&self, part: Collection, waiting: &[ShapeId], observer: Observer) -> Result<()> {
        let rows = waiting.iter().filter_map(|&shape| part.row_of(shape));
        let mut rows = Vec::from_iter(rows);
        let (columns, mut graph) = part.into_graph();
        rows.retain(|&row| !graph.nodes[row as usize].is_linked());
        rows.sort_unstable();
        let changed = graph.link_rows(&rows, &columns, Progress::counting("Linking", observer))?;
        self.put_lists(&graph, changed, observer)?;
        self.put_codes(&graph, Scope::These(waiting), observer)?;
        self.store.write(record_linked)
    }

    fn link_all(
        &self,
        own: &[StoredColumn],
        kept: &[StoredColumn],
        observer: Observer,
    ) -> Result<()> {
        let (collection, may_extend) = self.store.read(|records| {
            let collection = Collection::load(records, &self.store.derived_folder(), kept)?;
            let is_stored = stored_fusion(records, own)?.is_some();
            Ok::<_, Error>((collection, is_stored && !is_relinking_requested(records)?))
        })?;
        let Collection { shapes_read, lists_read, .. } = collection;
        let (columns, mut graph) = collection.into_graph();
        let fresh = Fusion::of(&graph.own_columns(&columns));
        let anew = !may_extend || !graph.fusion.resembles(&fresh);
        if anew {
            graph = Graph::unlinked(fresh, &columns, graph.id_map);
        }
        let changed = graph.link(&columns, Progress::counting("Linking", observer))?;
        let far_behind =
            shapes_read > MOST_SHAPES_BEHIND || lists_read + changed.len() > MOST_LISTS_BEHIND;
        if anew {
            // In one commit, so that no search ever finds the lists empty.
            self.store.write(|records| {
                unlink(records, own, &graph.fusion)?;
                changed
                    .chunks(4000)
                    .try_for_each(|rows| Ok::<_, Error>(put_lists(records, &graph, rows)?))
            })?;
        } else {
            self.put_lists(&graph, changed, observer)?;
        }
        if !self.store.is_remote() {
            return self.renew_snapshot(&graph, &columns, kept, far_behind);
        }
        self.put_codes(&graph, Scope::All, observer)?;
        self.store.write(|records| {
            records.restart_journal(&[])?;
            record_linked(records)
        })
    }

    fn put_lists(&self, graph: &Graph, mut rows: Vec<Row>, observer: Observer) -> Result<()> {
        let key = |row: Row| graph.id_map.keys[row as usize];
        rows.sort_unstable_by_key(|&row| key(row));
        self.write_in_batches(&rows, ("Storing neighbours", observer), |records, batch| {
            put_lists(records, graph, batch)
        })
    }

    fn put_codes(&self, graph: &Graph, scope: Scope, observer: Observer) -> Result<()> {
        let lacking = self.store.read(|records| records.shapes_without_codes(scope))?;
        let coded = |shape: ShapeId| {
            Some((shape, graph.codes[graph.id_map.row_of(shape.0 as Key)? as usize]))
        };
        let codes = Vec::from_iter(lacking.into_iter().filter_map(coded));
        self.write_in_batches(&codes, ("Storing codes", observer), |records, it| {
            records.put_codes(it)
        })
    }

    fn renew_snapshot(
        &self,
        graph: &Graph,
        columns: &[Column],
        main: &[StoredColumn],
        far_behind: bool,
    ) -> Result<()> {
        let folder = self.store.derived_folder();
        let (generation, recorded) = self.store.read(|records| {
            Ok::<_, Error>((records.generation()?, Snapshot::recorded(records)?))
        })?;
        let kept = recorded.filter(|snapshot| !far_behind && snapshot.serves(&folder, main));
        let is_new = kept.is_none();
        let snapshot = match kept {
            None if graph.nodes.len() >= WORTH_A_SNAPSHOT => Some(
                Snapshot::write(&folder, generation, graph, columns, main)
                    .map_err(Error::io(&folder))?,
            ),
            kept => kept,
        };
        self.store.write(|records| {
            if is_new {
                // A shape that lacks a vector is not in the snapshot, so each reader must look it up.
                let mut absent =
                    if snapshot.is_some() { records.shape_ids(Scope::All)? } else { Vec::new() };
                absent.retain(|shape| graph.id_map.row_of(shape.0 as Key).is_none());
                records.restart_journal(&absent)?;
                Snapshot::record(snapshot.as_ref(), records)?;
            }
            record_linked(records)
        })?;
        Snapshot::remove_others(&folder, snapshot.as_ref());
        Ok(())
    }
}

/// The shapes of a remote library that wait to be linked, within the part that lies around them;
/// nothing where it is better fetched whole.
fn around_unlinked(
    records: &Transaction,
    own: &[StoredColumn],
    observer: Observer,
) -> Result<Option<(Collection, Vec<ShapeId>)>> {
    let Some(waiting) = nearby::unlinked_shapes(records, own)? else { return Ok(None) };
    let shapes = records.last_shape()?.0 as u64;
    let most = shapes / CHANGED_SHARE;
    if (waiting.len() * Reach::TO_LINK.nearest) as u64 > shapes
        || records.count_changes_after(0, most)? >= most
    {
        return Ok(None);
    }
    let fetcher = Fetcher { records, stored: own, reach: Reach::TO_LINK };
    let (mut around, mut progress) =
        (Vec::new(), Progress::counting("Finding neighbours", observer));
    for (done, &shape) in waiting.iter().enumerate() {
        progress(done, waiting.len())?;
        let alone = Collection::of_shapes(records, own, &[shape])?;
        if alone.rows() > 0 {
            let vectors = Vec::from_iter(alone.columns.iter().map(|it| it.vector(0).into()));
            around.extend(fetcher.add_near(alone, &vectors, Scope::All)?.shapes());
        }
    }
    Ok(Some((Collection::of_shapes(records, own, &around)?, waiting)))
}

fn put_lists(records: &Transaction, graph: &Graph, rows: &[Row]) -> akin3d_store::Result<()> {
    let list = |&row: &Row| {
        (ShapeId(graph.id_map.keys[row as usize].into()), graph.nodes[row as usize].to_bytes())
    };
    records.put_neighbours(&Vec::from_iter(rows.iter().map(list)))
}
