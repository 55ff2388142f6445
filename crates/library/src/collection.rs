//! The library's shapes as rows of vector columns: what every ranking works on.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use akin3d_rank::{Fusion, Graph, Method, Node, Ranker, Training};
use akin3d_store::{Scope, StoredColumn, Transaction};
use akin3d_vector::{Column, IdMap, Key, Row};

use crate::descriptors::default_columns;
use crate::link_state::stored_fusion;
use crate::snapshot::{Rows, Snapshot};
use crate::{Descriptor, Result, ShapeId, descriptors};

/// How many graphs of other columns than the default ones are kept.
const MOST_GRAPHS: usize = 4;

/// Some columns of one generation of a library. A row is a shape, so copies are one row.
#[derive(Debug)]
pub struct Collection {
    /// The vectors.
    pub columns: Vec<Column>,
    /// For each column, the descriptor that makes a query's vector; `None` where it was imported.
    pub descriptors: Vec<Option<Descriptor>>,
    /// How many shapes have no row because they lack a vector in one of the columns.
    pub left_out: usize,
    /// How many shapes had to be read from the records, and not from a snapshot.
    pub(crate) shapes_read: usize,
    pub(crate) lists_read: usize,
    id_map: Arc<IdMap>,
    /// The library's own graph, if its columns are here, and then those made for other choices.
    graphs: Mutex<Vec<Arc<Graph>>>,
    /// Whether it holds only some of the shapes.
    is_part: bool,
    training: OnceLock<Training>,
}

impl Collection {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.id_map.keys.len()
    }

    /// The row of a shape.
    pub fn row_of(&self, shape: ShapeId) -> Option<Row> {
        self.id_map.row_of(shape.0 as Key)
    }

    /// The shape of a row.
    pub fn shape(&self, row: Row) -> ShapeId {
        ShapeId(self.id_map.keys[row as usize].into())
    }

    pub(crate) fn shapes(&self) -> Vec<ShapeId> {
        (0..self.rows() as Row).map(|row| self.shape(row)).collect()
    }

    /// For each row, whether its shape is one of `shapes`.
    pub(crate) fn marks(&self, shapes: &[ShapeId]) -> Vec<bool> {
        let mut marks = vec![false; self.rows()];
        let rows = shapes.iter().filter_map(|&shape| self.row_of(shape));
        rows.for_each(|row| marks[row as usize] = true);
        marks
    }

    /// The library's labels. `records` must be of this collection's generation.
    pub(crate) fn training(&self, records: &Transaction) -> Result<&Training> {
        if let Some(training) = self.training.get() {
            return Ok(training);
        }

        let part = self.is_part.then(|| self.shapes());
        let mut classes = Vec::new();
        records.each_class(part.as_deref().map_or(Scope::All, Scope::These), |shape, class| {
            if let Some(row) = self.row_of(shape) {
                classes.resize(self.rows(), None);
                classes[row as usize] = Some(class);
            }
        })?;
        let labels = (0..).zip(classes).filter_map(|(row, class)| Some((row, class?)));
        Ok(self.training.get_or_init(|| Training::new(labels)))
    }

    /// The graph of the default columns, which must all be here.
    pub fn own_graph(&self) -> Arc<Graph> {
        self.graphs.lock().unwrap_or_else(PoisonError::into_inner)[0].clone()
    }

    pub(crate) fn into_graph(self) -> (Vec<Column>, Graph) {
        let graph = self.own_graph();
        drop((self.graphs, self.id_map));
        (self.columns, Arc::unwrap_or_clone(graph))
    }

    /// The graph that `ranker` needs, if any. Any but the library's own is made now, and kept.
    pub(crate) fn graph_for(&self, ranker: &Ranker) -> Option<Arc<Graph>> {
        let chosen = (ranker.method == Method::Default).then_some(&ranker.columns)?;
        let columns = &self.columns;
        let graphs = || self.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted: Vec<_> = chosen.iter().map(|&column| &columns[column]).collect();
        if let Some(graph) = graphs().iter().find(|graph| graph.fusion.is_of(&wanted)) {
            return Some(graph.clone());
        }
        let made = Arc::new(Graph::of(columns, chosen));
        let mut graphs = graphs();
        graphs.truncate(MOST_GRAPHS);
        graphs.push(made.clone());
        Some(made)
    }

    /// Starts from the snapshot in `folder` where that serves, and reads the rest from `records`.
    pub(crate) fn load(
        records: &Transaction,
        folder: &Path,
        stored: &[StoredColumn],
    ) -> Result<Self> {
        let mapped = Snapshot::recorded(records)?
            .and_then(|it| Some((it.map(folder, stored)?, it.generation)));
        let Some((mut rows, since)) = mapped else {
            return Self::complete(Rows::empty(stored), records, stored, Scope::All);
        };
        let changed = records.shapes_changed_after(since)?;
        for shape in &changed {
            if let Some(row) = rows.id_map.row_of(shape.0 as Key) {
                rows.swap_remove(row);
            }
        }
        let mut loaded = Self::complete(rows, records, stored, Scope::ChangedAfter(since))?;
        loaded.shapes_read = changed.len().saturating_sub(loaded.left_out);
        Ok(loaded)
    }

    /// Some of the shapes alone.
    pub(crate) fn of_shapes(
        records: &Transaction,
        stored: &[StoredColumn],
        shapes: &[ShapeId],
    ) -> Result<Self> {
        Self::complete(Rows::empty(stored), records, stored, Scope::These(shapes))
    }

    /// A part of a library with those of `shapes` added that it lacks. Its rows keep their places.
    pub(crate) fn with_shapes(
        self,
        records: &Transaction,
        stored: &[StoredColumn],
        mut shapes: Vec<ShapeId>,
    ) -> Result<Self> {
        shapes.retain(|&shape| self.row_of(shape).is_none());
        if shapes.is_empty() {
            return Ok(self);
        }
        let (columns, Graph { id_map, nodes, codes, .. }) = self.into_graph();
        let rows = Rows { id_map: Arc::unwrap_or_clone(id_map), columns, nodes, codes };
        Self::complete(rows, records, stored, Scope::These(&shapes))
    }

    /// Adds the shapes of `scope` to `rows`, with their lists.
    fn complete(
        mut rows: Rows,
        records: &Transaction,
        stored: &[StoredColumn],
        scope: Scope,
    ) -> Result<Self> {
        let descriptors: Vec<_> =
            stored.iter().map(descriptors::comparable_with).collect::<Result<_>>()?;
        let first_new = rows.id_map.keys.len();
        let left_out = read_vectors(records, stored, scope, &mut rows)?;

        let Rows { id_map, mut columns, nodes, codes } = rows;
        for (column, descriptor) in columns.iter_mut().zip(&descriptors) {
            column.calibration = descriptor.and_then(Descriptor::calibration);
        }
        let id_map = Arc::new(id_map);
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
            let mut graph = Graph { fusion, id_map: id_map.clone(), nodes, codes };
            graph.add_rows(&columns);
            if linked.is_some() {
                records.each_neighbours(scope, |shape, record| {
                    if let Some(row) = id_map.row_of(shape.0 as Key) {
                        graph.nodes[row as usize] = Node::from_bytes(record);
                        lists_read += 1;
                    }
                })?;
            }
            graphs.push(Arc::new(graph));
        }
        Ok(Self {
            columns,
            descriptors,
            left_out,
            shapes_read: id_map.keys.len() - first_new,
            lists_read,
            id_map,
            graphs: graphs.into(),
            is_part: matches!(scope, Scope::These(_)),
            training: OnceLock::new(),
        })
    }
}

/// Adds a row for each shape of `scope`, in the order of their
/// contents. Returns how many get none because they lack a vector.
fn read_vectors(
    records: &Transaction,
    stored: &[StoredColumn],
    scope: Scope,
    rows: &mut Rows,
) -> Result<usize> {
    let (first, shapes) = (rows.id_map.keys.len(), records.shape_ids(scope)?);
    rows.id_map.extend(&Vec::from_iter(shapes.iter().map(|shape| shape.0 as Key)));
    for column in &mut rows.columns {
        column.bytes.extend_with_zeros(shapes.len() * column.space.bytes());
    }
    let mut found = vec![0; shapes.len()];
    records.each_vector(stored, scope, |shape, column, vector| {
        if let Some(row) = rows.id_map.row_of(shape.0 as Key).map(|row| row as usize) {
            rows.columns[column].bytes[row * vector.len()..][..vector.len()]
                .copy_from_slice(vector);
            found[row - first] += 1;
        }
    })?;
    let incomplete = (0..shapes.len()).rev().filter(|&place| found[place] < stored.len());
    Ok(incomplete.inspect(|&place| rows.swap_remove((first + place) as Row)).count())
}
