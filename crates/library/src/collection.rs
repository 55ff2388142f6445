//! The library's shapes as rows of vector columns: what every ranking works on.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use akin3d_rank::{Fusion, Graph, Method, Node, Ranker};
use akin3d_store::{StoredColumn, Transaction};
use akin3d_vector::{Column, Key, Roster, Row};

use crate::linking::{default_columns, stored_fusion};
use crate::snapshot::{Rows, Snapshot};
use crate::{Descriptor, Error, Library, Result, ShapeId, descriptors};

/// How many choices of columns stay loaded.
const MOST_CACHED: usize = 4;

/// Some columns of one generation of a library. A row is a shape, so copies are one row.
#[derive(Debug)]
pub struct Collection {
    /// The vectors.
    pub columns: Vec<Column>,
    /// For each column, the descriptor that makes a query's vector; `None` where it was imported.
    pub descriptors: Vec<Option<Descriptor>>,
    /// How many shapes have no row because they lack a vector in one of the columns.
    pub left_out: usize,
    /// How many shapes and lists had to be read from the records, and not from a snapshot.
    pub(crate) read: (usize, usize),
    pub(crate) roster: Arc<Roster>,
    /// The library's own graph, if its columns are here, and then those made for other choices.
    pub(crate) graphs: Mutex<Vec<Arc<Graph>>>,
    generation: u64,
}

impl Collection {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.roster.keys.len()
    }

    /// The row of a shape.
    pub fn row_of(&self, shape: ShapeId) -> Option<Row> {
        self.roster.row_of(shape.0 as Key)
    }

    /// The shape of a row.
    pub fn shape(&self, row: Row) -> ShapeId {
        ShapeId(self.roster.keys[row as usize].into())
    }

    /// The graph that `ranker` needs, if any, over `columns`, which are this collection's under
    /// some norm. Any but the library's own is made now, and kept.
    pub(crate) fn graph_for(&self, ranker: &Ranker, columns: &[Column]) -> Option<Arc<Graph>> {
        let chosen = (ranker.method == Method::Default).then_some(&ranker.columns)?;
        let graphs = || self.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted: Vec<_> = chosen.iter().map(|&column| &columns[column]).collect();
        if let Some(graph) = graphs().iter().find(|graph| graph.fusion.is_of(&wanted)) {
            return Some(graph.clone());
        }
        let made = Arc::new(Graph::of(columns, chosen));
        let mut graphs = graphs();
        graphs.truncate(MOST_CACHED);
        graphs.push(made.clone());
        Some(made)
    }

    /// Starts from the snapshot in `folder` where that serves, and reads the rest from `records`.
    pub(crate) fn load(
        records: &Transaction,
        folder: &Path,
        stored: &[StoredColumn],
    ) -> Result<Self> {
        let descriptors: Vec<_> =
            stored.iter().map(descriptors::comparable_with).collect::<Result<_>>()?;
        let mapped = Snapshot::recorded(records)?
            .and_then(|it| Some((it.map(folder, stored)?, it.generation)));
        let since = mapped.as_ref().map(|&(_, generation)| generation);
        let mut rows = mapped.map_or_else(|| Rows::empty(stored), |(rows, _)| rows);
        let changed =
            since.map(|since| records.shapes_changed_after(since)).transpose()?.unwrap_or_default();
        for shape in &changed {
            if let Some(row) = rows.roster.row_of(shape.0 as Key) {
                rows.swap_remove(row);
            }
        }
        let first_new = rows.roster.keys.len();
        let left_out = read_vectors(records, stored, since, &mut rows)?;

        let Rows { roster, mut columns, nodes, codes } = rows;
        for (column, descriptor) in columns.iter_mut().zip(&descriptors) {
            column.calibration = descriptor.and_then(Descriptor::calibration);
        }
        let roster = Arc::new(roster);
        let (mut graphs, mut lists_read) = (Vec::new(), 0);
        let own = default_columns(&records.columns()?);
        let places: Option<Vec<usize>> =
            own.iter().map(|column| stored.iter().position(|it| it == column)).collect();
        if let Some(places) = places.filter(|places| !places.is_empty()) {
            // Until a first scan has ended there are no lists, and ranking does without them.
            let linked = stored_fusion(records, &own)?;
            let unlinked =
                || Fusion::of(&places.iter().map(|&place| &columns[place]).collect::<Vec<_>>());
            let fusion = linked.clone().unwrap_or_else(unlinked);
            let (nodes, codes) = if linked.is_some() { (nodes, codes) } else { Default::default() };
            let mut graph = Graph { fusion, roster: roster.clone(), nodes, codes };
            graph.add_rows(&columns);
            if linked.is_some() {
                records.each_neighbours(since, |shape, record| {
                    if let Some(row) = roster.row_of(shape.0 as Key) {
                        graph.nodes[row as usize] = Node::from_bytes(record);
                        lists_read += 1;
                    }
                })?;
            }
            graphs.push(Arc::new(graph));
        }
        let read =
            (changed.len().max(roster.keys.len() - first_new).saturating_sub(left_out), lists_read);
        Ok(Self {
            columns,
            descriptors,
            left_out,
            read,
            roster,
            graphs: graphs.into(),
            generation: records.generation()?,
        })
    }
}

/// Adds a row for each shape that changed after `since`, or for all, in the order of their
/// contents. Returns how many get none because they lack a vector.
fn read_vectors(
    records: &Transaction,
    stored: &[StoredColumn],
    since: Option<u64>,
    rows: &mut Rows,
) -> Result<usize> {
    let (first, shapes) = (rows.roster.keys.len(), records.shape_ids(since)?);
    shapes.iter().for_each(|shape| rows.roster.push(shape.0 as Key));
    for column in &mut rows.columns {
        column.bytes.extend_with_zeros(shapes.len() * column.space.bytes());
    }
    let mut found = vec![0; shapes.len()];
    records.each_vector(stored, since, |shape, column, vector| {
        if let Some(row) = rows.roster.row_of(shape.0 as Key).map(|row| row as usize) {
            rows.columns[column].bytes[row * vector.len()..][..vector.len()]
                .copy_from_slice(vector);
            found[row - first] += 1;
        }
    })?;
    let incomplete = (0..shapes.len()).rev().filter(|&place| found[place] < stored.len());
    Ok(incomplete.inspect(|&place| rows.swap_remove((first + place) as Row)).count())
}

/// The collections of the latest generation that was asked for.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<Arc<Collection>>>);

impl Library {
    /// The columns with these names, in this order; with no names, all columns in table order.
    pub fn collection(&self, names: &[String]) -> Result<Arc<Collection>> {
        self.store.read(|records| self.collection_in(records, names))
    }

    /// Like [`Library::collection`], as `records` sees it, so that every row has its models there.
    pub(crate) fn collection_in(
        &self,
        records: &Transaction,
        names: &[String],
    ) -> Result<Arc<Collection>> {
        let stored = choose(records.columns()?, names)?;
        let generation = records.generation()?;
        // The lock is held while loading, so that many readers share one load.
        let mut cache = self.collections.0.lock().unwrap_or_else(PoisonError::into_inner);
        cache.retain(|cached| cached.generation >= generation);
        let same_columns = |cached: &Collection| {
            cached.columns.iter().map(|column| &column.name).eq(stored.iter().map(|it| &it.name))
        };
        if let Some(cached) =
            cache.iter().find(|it| it.generation == generation && same_columns(it))
        {
            return Ok(cached.clone());
        }
        cache.truncate(MOST_CACHED - 1);
        cache
            .insert(0, Arc::new(Collection::load(records, &self.store.derived_folder(), &stored)?));
        Ok(cache[0].clone())
    }
}

fn choose(mut held: Vec<StoredColumn>, names: &[String]) -> Result<Vec<StoredColumn>> {
    if names.is_empty() {
        held.sort_by(descriptors::table_order);
        return Ok(held);
    }
    let find = |name: &String| held.iter().find(|column| column.name == *name).cloned();
    names.iter().map(|name| find(name).ok_or_else(|| Error::MissingColumn(name.clone()))).collect()
}
