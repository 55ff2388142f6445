//! Keeping the default ranking's neighbour lists, and what finds its candidates, in step with the
//! shapes.

use std::collections::BTreeSet;

use akin3d_rank::{Fusion, Graph};
use akin3d_store::{Scope, StoredColumn, Transaction};
use akin3d_vector::{Column, Key, Row};

use crate::nearby::{self, Reach};
use crate::snapshot::Snapshot;
use crate::{Collection, Error, Library, Observer, Progress, Result, ShapeId, descriptors};

const FUSION: &str = "fusion";
/// The generation at which the lists were last known to be current.
const LINKED: &str = "linked";
/// Few enough that other writers never wait long.
const ROWS_PER_COMMIT: usize = 5_000;
/// Below this many shapes, reading the records is as quick as mapping a file.
const WORTH_A_SNAPSHOT: usize = 256;
/// A search reads what changed since the snapshot: at most this many shapes, and this many lists.
const MOST_BEHIND: (usize, usize) = (512, 4096);
/// A remote library is fetched whole, which also mends the lists that have lost neighbours, once
/// one in this many of its shapes has come or gone.
const CHANGED_SHARE: u64 = 100;

/// The computed columns, or failing those the imported ones, in table order.
fn main_columns(held: &[StoredColumn]) -> Vec<StoredColumn> {
    let any_computed = held.iter().any(|column| column.version.is_some());
    let mut main: Vec<_> =
        held.iter().filter(|column| column.version.is_some() == any_computed).cloned().collect();
    main.sort_by(descriptors::table_order);
    main
}

/// What the default method ranks by: the default set if it is all there, or else the main columns.
pub(crate) fn default_columns(held: &[StoredColumn]) -> Vec<StoredColumn> {
    let set = crate::parse_set("default").unwrap_or_default();
    let whole = set.iter().map(|it| held.iter().find(|column| column.name == it.name()).cloned());
    whole.collect::<Option<_>>().unwrap_or_else(|| main_columns(held))
}

/// The fusion that the stored lists are by, if they are of these very columns.
pub(crate) fn stored_fusion(
    records: &Transaction,
    columns: &[StoredColumn],
) -> Result<Option<Fusion>> {
    let stored = records.setting(FUSION)?.and_then(|text| serde_json::from_slice(&text).ok());
    Ok(stored
        .filter(|(ids, _): &(Vec<i64>, Fusion)| ids.iter().eq(columns.iter().map(|it| &it.id.0)))
        .map(|(_, fusion)| fusion))
}

/// The last generation in which every shape was linked by these columns.
pub(crate) fn linked_generation(
    records: &Transaction,
    columns: &[StoredColumn],
) -> Result<Option<u64>> {
    let generation = records.setting(LINKED)?.and_then(|bytes| bytes.try_into().ok());
    Ok(stored_fusion(records, columns)?.and(generation).map(u64::from_le_bytes))
}

fn record_linked(records: &Transaction) -> Result<()> {
    // This very commit starts the next generation.
    Ok(records.put_setting(LINKED, &(records.generation()? + 1).to_le_bytes())?)
}

/// Has the next linking look at every shape, and make the snapshot or the codes anew.
pub(crate) fn forget_progress(records: &Transaction) -> Result<()> {
    records.put_setting(LINKED, &[])?;
    Snapshot::record(None, records)
}

/// Drops the lists and the snapshot. New lists will be by `fusion`, if it is given.
pub(crate) fn unlink(
    records: &Transaction,
    fusion: Option<(&[StoredColumn], &Fusion)>,
) -> Result<()> {
    let setting = fusion
        .map(|(columns, fusion)| (columns.iter().map(|it| it.id.0).collect::<Vec<_>>(), fusion));
    records.put_setting(FUSION, &serde_json::to_vec(&setting).expect("a fusion is plain data"))?;
    records.clear_neighbours()?;
    forget_progress(records)
}

impl Library {
    /// Links new shapes, mends the lists that lost some, and renews the snapshot or the codes. The
    /// caller holds the upkeep lock alone, so no shape changes meanwhile.
    pub(crate) fn link(&self, observer: Observer) -> Result<()> {
        let held = self.store.read(|records| records.columns())?;
        let (own, main) = (default_columns(&held), main_columns(&held));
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
        let (collection, is_stored) = self.store.read(|records| {
            let collection = Collection::load(records, &self.store.derived_folder(), kept)?;
            Ok::<_, Error>((collection, stored_fusion(records, own)?.is_some()))
        })?;
        let (shapes_read, lists_read) = collection.read;
        let (columns, mut graph) = collection.into_graph();
        let fresh = Fusion::of(&graph.own_columns(&columns));
        if !is_stored || !graph.fusion.resembles(&fresh) {
            self.store.write(|records| unlink(records, Some((own, &fresh))))?;
            if is_stored {
                graph = Graph::unlinked(fresh, &columns, graph.roster);
            }
        }
        let changed = graph.link(&columns, Progress::counting("Linking", observer))?;
        let far_behind = shapes_read > MOST_BEHIND.0 || lists_read + changed.len() > MOST_BEHIND.1;
        self.put_lists(&graph, changed, observer)?;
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
        let key = |row: Row| graph.roster.keys[row as usize];
        rows.sort_unstable_by_key(|&row| key(row));
        self.write_in_batches(&rows, ("Storing neighbours", observer), |records, batch| {
            batch.iter().try_for_each(|&row| {
                records
                    .put_neighbours(ShapeId(key(row).into()), &graph.nodes[row as usize].to_bytes())
            })
        })
    }

    fn put_codes(&self, graph: &Graph, scope: Scope, observer: Observer) -> Result<()> {
        let lacking = self.store.read(|records| records.shapes_without_codes(scope))?;
        let coded = |shape: ShapeId| {
            Some((shape, graph.codes[graph.roster.row_of(shape.0 as Key)? as usize]))
        };
        let codes = Vec::from_iter(lacking.into_iter().filter_map(coded));
        self.write_in_batches(&codes, ("Storing codes", observer), |records, it| {
            records.put_codes(it)
        })
    }

    fn write_in_batches<T>(
        &self,
        items: &[T],
        (stage, observer): (&'static str, Observer),
        write: impl Fn(&Transaction, &[T]) -> akin3d_store::Result<()>,
    ) -> Result<()> {
        let mut progress = Progress::counting(stage, observer);
        for (batch, done) in items.chunks(ROWS_PER_COMMIT).zip((0..).step_by(ROWS_PER_COMMIT)) {
            progress(done, items.len())?;
            self.store.write(|records| write(records, batch))?;
        }
        Ok(())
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
                absent.retain(|shape| graph.roster.row_of(shape.0 as Key).is_none());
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
    let codes = Collection::of_shapes(records, own, &waiting)?.into_graph().1.codes;
    let mut around = BTreeSet::from_iter(waiting.iter().copied());
    let mut progress = Progress::counting("Finding neighbours", observer);
    for (done, code) in codes.iter().enumerate() {
        progress(done, codes.len())?;
        around.extend(nearby::shapes_near(records, code, Reach::TO_LINK, Scope::All)?);
    }
    Ok(Some((Collection::of_shapes(records, own, &Vec::from_iter(around))?, waiting)))
}
