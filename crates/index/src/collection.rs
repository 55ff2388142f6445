//! The library's shapes as rows of vector columns: what every ranking works on.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use akin3d_describe::Descriptor;
use akin3d_model::columns::default_columns;
use akin3d_model::{Observer, Result, columns};
use akin3d_rank::{Fusion, Graph, Node, Ranker, Training};
use akin3d_store::{Scope, ShapeId, StoredColumn, Transaction};
use akin3d_vector::embedding::is_blank;
use akin3d_vector::{Column, IdMap, Key, Metric, Row};

use crate::rows::Rows;
use crate::snapshot::Snapshot;
use crate::spill::{self, MEMORY_FOR_VECTORS};
use crate::state::stored_fusion;

/// How many graphs of other columns than the default ones are kept.
const MAX_GRAPHS: usize = 4;
/// This many labels are read from their sheet in the time that it takes to look one up.
const LABELS_PER_LOOKUP: usize = 200;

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
    pub(crate) shapes_read: usize,
    pub(crate) lists_read: usize,
    /// The snapshot that its rows are mapped from.
    pub(crate) snapshot: Option<Snapshot>,
    id_map: Arc<IdMap>,
    /// The library's own graph, if its columns are here, and then those made for other choices.
    graphs: Mutex<Vec<Arc<Graph>>>,
    /// Whether it holds only some of the shapes.
    is_part: bool,
    blanks: OnceLock<usize>,
    /// With the revision that it is of.
    training: Mutex<Option<(u64, Arc<Training>)>>,
}

impl Collection {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.id_map.keys.len()
    }

    /// How many rows wait for their embedding.
    pub fn blanks(&self) -> usize {
        let embeddings = self.columns.iter().filter(|it| it.space.metric == Metric::Embedding);
        let count = || embeddings.flat_map(Column::vectors).filter(|it| is_blank(it)).count();
        *self.blanks.get_or_init(count)
    }

    /// The row of a shape.
    pub fn row_of(&self, shape: ShapeId) -> Option<Row> {
        self.id_map.row_of(shape.0 as Key)
    }

    /// The shape of a row.
    pub fn shape(&self, row: Row) -> ShapeId {
        ShapeId(self.id_map.keys[row as usize].into())
    }

    /// Each row's shape.
    pub fn shapes(&self) -> Vec<ShapeId> {
        self.id_map.keys.iter().map(|&key| ShapeId(key.into())).collect()
    }

    /// For each row, whether its shape is one of `shapes`.
    pub fn mask(&self, shapes: &[ShapeId]) -> Vec<bool> {
        let mut mask = vec![false; self.rows()];
        let rows = shapes.iter().filter_map(|&shape| self.row_of(shape));
        rows.for_each(|row| mask[row as usize] = true);
        mask
    }

    /// The library's labels. `tx` must be of this collection's generation.
    pub fn training(&self, tx: &Transaction) -> Result<Arc<Training>> {
        let revision = tx.revision()?;
        let mut kept = self.training.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, training)) = kept.as_ref().filter(|(of, _)| *of == revision) {
            return Ok(training.clone());
        }
        let is_few = self.is_part && tx.last_shape()?.0 as usize > LABELS_PER_LOOKUP * self.rows();
        let part = is_few.then(|| self.shapes());
        let mut classes = Vec::new();
        tx.each_class(part.as_deref().map_or(Scope::All, Scope::These), |shape, class| {
            if let Some(row) = self.row_of(shape) {
                classes.resize(self.rows(), None);
                classes[row as usize] = Some(class);
            }
        })?;
        let labels = (0..).zip(classes).filter_map(|(row, class)| Some((row, class?)));
        Ok(kept.insert((revision, Training::new(labels).into())).1.clone())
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
    pub fn graph_for(&self, ranker: &Ranker) -> Option<Arc<Graph>> {
        let chosen = ranker.method.fuses().then_some(&ranker.columns)?;
        let columns = &self.columns;
        let graphs = || self.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted: Vec<_> = chosen.iter().map(|&column| &columns[column]).collect();
        if let Some(graph) = graphs().iter().find(|graph| graph.fusion.is_of(&wanted)) {
            return Some(graph.clone());
        }
        let made = Arc::new(Graph::of(columns, chosen));
        let mut graphs = graphs();
        graphs.truncate(MAX_GRAPHS);
        graphs.push(made.clone());
        Some(made)
    }

    /// Reads the shapes of `scope` from the records.
    pub(crate) fn read(tx: &Transaction, stored: &[StoredColumn], scope: Scope) -> Result<Self> {
        Self::complete(Rows::empty(stored), tx, stored, scope)
    }

    /// Reads every shape, but holds only so many vectors in memory.
    pub(crate) fn read_to_link(
        tx: &Transaction,
        stored: &[StoredColumn],
        observer: Observer,
    ) -> Result<Self> {
        let Some(folder) = tx.store().derived_folder() else {
            return Self::read(tx, stored, Scope::All);
        };
        let (rows, left_out) =
            spill::read_all(tx, stored, (MEMORY_FOR_VECTORS, &folder), observer)?;
        let shapes_read = rows.id_map.keys.len();
        Ok(Self { left_out, shapes_read, ..Self::with_lists(rows, tx, stored, Scope::All)? })
    }

    /// Maps a snapshot, and reads what has changed since. Without one that has these columns, it
    /// reads everything.
    pub(crate) fn load(
        tx: &Transaction,
        stored: &[StoredColumn],
        snapshot: Option<Snapshot>,
    ) -> Result<Self> {
        let mapped = snapshot.as_ref().and_then(|it| Some((it.map(stored)?, it.generation())));
        let Some((mut rows, since)) = mapped else {
            log::debug!("reading every vector from the database");
            return Self::read(tx, stored, Scope::All);
        };
        let changed = tx.shapes_changed_after(since)?;
        log::debug!("mapped the snapshot; {} shapes have changed since", changed.len());
        for shape in &changed {
            if let Some(row) = rows.id_map.row_of(shape.0 as Key) {
                rows.swap_remove(row);
            }
        }
        let loaded = Self::complete(rows, tx, stored, Scope::ChangedAfter(since))?;
        Ok(Self { shapes_read: changed.len().saturating_sub(loaded.left_out), snapshot, ..loaded })
    }

    /// A part of a library with those of `shapes` added that it lacks. Its rows keep their places.
    pub(crate) fn with_shapes(
        self,
        tx: &Transaction,
        stored: &[StoredColumn],
        mut shapes: Vec<ShapeId>,
    ) -> Result<Self> {
        shapes.retain(|&shape| self.row_of(shape).is_none());
        if shapes.is_empty() {
            return Ok(self);
        }
        let (columns, Graph { id_map, nodes, codes, .. }) = self.into_graph();
        let rows = Rows { id_map: Arc::unwrap_or_clone(id_map), columns, nodes, codes };
        Self::complete(rows, tx, stored, Scope::These(&shapes))
    }

    /// Adds the shapes of `scope` to `rows`, with their lists.
    fn complete(
        mut rows: Rows,
        tx: &Transaction,
        stored: &[StoredColumn],
        scope: Scope,
    ) -> Result<Self> {
        let first_new = rows.id_map.keys.len();
        let left_out = rows.read(tx, stored, scope)?;
        let shapes_read = rows.id_map.keys.len() - first_new;
        Ok(Self { left_out, shapes_read, ..Self::with_lists(rows, tx, stored, scope)? })
    }

    /// `rows`, with the lists of those in `scope` read from the records.
    fn with_lists(
        rows: Rows,
        tx: &Transaction,
        stored: &[StoredColumn],
        scope: Scope,
    ) -> Result<Self> {
        let descriptors: Vec<_> =
            stored.iter().map(columns::comparable_with).collect::<Result<_>>()?;
        let Rows { id_map, mut columns, nodes, codes } = rows;
        for (column, descriptor) in columns.iter_mut().zip(&descriptors) {
            column.calibration = descriptor.and_then(Descriptor::calibration);
        }
        let id_map = Arc::new(id_map);
        let (mut graphs, mut lists_read) = (Vec::new(), 0);
        let own = default_columns(&tx.columns()?);
        let places: Option<Vec<usize>> =
            own.iter().map(|column| stored.iter().position(|it| it == column)).collect();
        if let Some(places) = places.filter(|places| !places.is_empty()) {
            // Until a first scan has ended there are no lists, and ranking does without them.
            let linked = stored_fusion(tx, &own)?;
            let unlinked =
                || Fusion::of(&places.iter().map(|&place| &columns[place]).collect::<Vec<_>>());
            let fusion = linked.clone().unwrap_or_else(unlinked);
            let (nodes, codes) = if linked.is_some() { (nodes, codes) } else { Default::default() };
            let mut graph = Graph { fusion, id_map: id_map.clone(), nodes, codes };
            graph.add_rows(&columns);
            if linked.is_some() {
                tx.each_neighbours(scope, |shape, record| {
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
            left_out: 0,
            shapes_read: 0,
            lists_read,
            id_map,
            graphs: graphs.into(),
            is_part: matches!(scope, Scope::These(_)),
            snapshot: None,
            blanks: OnceLock::new(),
            training: Mutex::default(),
        })
    }
}
