//! Keeping the default ranking's neighbour lists, and the snapshot, in step with the shapes.

use std::sync::Arc;

use akin3d_rank::{Fusion, Graph};
use akin3d_store::{StoredColumn, Transaction};

use crate::snapshot::Snapshot;
use crate::{Collection, Error, Library, Observer, Progress, Result, ShapeId, descriptors};

const FUSION: &str = "fusion";
/// The generation at which the lists were last known to be current.
const LINKED: &str = "linked";
/// Few enough that other writers never wait long.
const LISTS_PER_COMMIT: usize = 20_000;
/// Below this many shapes, reading the records is as quick as mapping a file.
const WORTH_A_SNAPSHOT: usize = 256;
/// A search reads what changed since the snapshot: at most this many shapes, and this many lists.
const MOST_BEHIND: (usize, usize) = (512, 4096);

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

/// Drops the lists and the snapshot. New lists will be by `fusion`, if it is given.
pub(crate) fn unlink(
    records: &Transaction,
    fusion: Option<(&[StoredColumn], &Fusion)>,
) -> Result<()> {
    let setting = fusion
        .map(|(columns, fusion)| (columns.iter().map(|it| it.id.0).collect::<Vec<_>>(), fusion));
    records.put_setting(FUSION, &serde_json::to_vec(&setting).expect("a fusion is plain data"))?;
    records.clear_neighbours()?;
    Snapshot::record(None, records)
}

impl Library {
    /// Links new shapes, mends the lists that lost some, and writes a snapshot where one pays. The
    /// caller holds the upkeep lock, so no shape changes meanwhile.
    pub(crate) fn link(&self, observer: Observer) -> Result<()> {
        let Some((held, collection)) = self.store.read(|records| self.load_for_linking(records))?
        else {
            return Ok(());
        };
        let Collection { columns, graphs, read: (shapes_read, lists_read), .. } = collection;
        let graph = graphs.into_inner().ok().and_then(|mut graphs| graphs.pop());
        let mut graph = Arc::unwrap_or_clone(graph.expect("the default columns are loaded"));

        let own = default_columns(&held);
        let fresh = Fusion::of(
            &graph
                .fusion
                .places_in(&columns)
                .into_iter()
                .map(|place| &columns[place])
                .collect::<Vec<_>>(),
        );
        let is_stored = self.store.read(|records| stored_fusion(records, &own))?.is_some();
        let restarted = !is_stored || !graph.fusion.resembles(&fresh);
        if restarted {
            self.store.write(|records| unlink(records, Some((&own, &fresh))))?;
            graph = Graph::unlinked(fresh, &columns, graph.roster);
        }
        let changed = graph.link(&columns, |done, total| {
            Progress { stage: "Linking", done: done as u64, total: Some(total as u64) }
                .report(observer)
        })?;
        let mut lists: Vec<_> = changed
            .iter()
            .map(|&row| {
                (ShapeId(graph.roster.keys[row as usize].into()), &graph.nodes[row as usize])
            })
            .collect();
        lists.sort_unstable_by_key(|&(shape, _)| shape);
        for batch in lists.chunks(LISTS_PER_COMMIT) {
            self.store.write(|records| {
                batch
                    .iter()
                    .try_for_each(|(shape, node)| records.put_neighbours(*shape, &node.to_bytes()))
            })?;
        }
        let far_behind = shapes_read > MOST_BEHIND.0 || lists_read + changed.len() > MOST_BEHIND.1;
        self.finish_linking(&graph, &columns, &main_columns(&held), far_behind)
    }

    /// The library's columns with its main ones loaded, unless there is nothing to do.
    fn load_for_linking(
        &self,
        records: &Transaction,
    ) -> Result<Option<(Vec<StoredColumn>, Collection)>> {
        let (held, folder) = (records.columns()?, self.store.derived_folder());
        let main = main_columns(&held);
        let is_current = records
            .setting(LINKED)?
            .is_some_and(|at| records.generation().is_ok_and(|now| at == now.to_le_bytes()));
        let is_sound =
            Snapshot::recorded(records)?.is_none_or(|snapshot| snapshot.serves(&folder, &main));
        // Outdated vectors are linked by the scan that computes them again.
        if is_current && is_sound
            || main.is_empty()
            || main.iter().any(|it| descriptors::comparable_with(it).is_err())
        {
            return Ok(None);
        }
        Ok(Some((held, Collection::load(records, &folder, &main)?)))
    }

    fn finish_linking(
        &self,
        graph: &Graph,
        columns: &[akin3d_vector::Column],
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
                    if snapshot.is_some() { records.shape_ids(None)? } else { Vec::new() };
                absent.retain(|shape| graph.roster.row_of(shape.0 as u32).is_none());
                records.restart_journal(&absent)?;
                Snapshot::record(snapshot.as_ref(), records)?;
            }
            // This very commit starts the next generation.
            Ok::<_, Error>(records.put_setting(LINKED, &(records.generation()? + 1).to_le_bytes())?)
        })?;
        Snapshot::remove_others(&folder, snapshot.as_ref());
        Ok(())
    }
}
