//! The index of a library in PostgreSQL. pgvector finds the shapes whose binary codes are near a
//! query's, and only those and their neighbours are fetched. A machine with a mirror needs neither.

use std::sync::Arc;

use akin3d_model::{Error, Observer, Progress, Result, columns, write_in_batches};
use akin3d_rank::Graph;
use akin3d_store::{Scope, ShapeId, Store, StoredColumn, Transaction};
use akin3d_vector::{Column, Key};

use crate::cache::Cache;
use crate::collection::Collection;
use crate::graph::{Pending, STAGE, store_lists};
use crate::index::{Candidates, Index, Probe};
use crate::mirror::{Mirror, State};
use crate::state::{indexed_generation, record_indexed, start_journal};

/// A library of fewer shapes is fetched whole.
const MIN_SHAPES: i64 = 4096;
/// So is one in which this many have no code yet.
const MAX_UNINDEXED: u64 = 4096;
/// An update fetches everything, which also mends the lists that have lost neighbours, once one in
/// this many shapes has come or gone.
const CHANGED_SHARE: u64 = 100;
/// With this many allowed shapes near a query, the best are hardly ever elsewhere.
const CANDIDATES_PER_RESULT: usize = 50;
const MAX_HOPS: usize = 4;

/// How much to fetch around one object.
#[derive(Clone, Copy)]
struct Reach {
    /// This many shapes with the nearest codes.
    nearest: usize,
    /// And the neighbours of this many of the best, until those stay the same.
    expanded: usize,
}

const TO_SEARCH: Reach = Reach { nearest: 1024, expanded: 256 };
const TO_INSERT: Reach = Reach { nearest: 256, expanded: 6 };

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
        let ranked = || Ok::<_, Error>(columns::default_columns(&tx.columns()?));
        if lacks_mirror && norm.is_none() && ranked()?.iter().all(|it| columns.contains(it)) {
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
        let unindexed =
            unindexed_shapes(tx, columns)?.filter(|_| probe.count <= TO_SEARCH.expanded);
        let Some(unindexed) = unindexed else {
            return Ok(Candidates { collection: self.all(tx, columns, None)?, allowed: None });
        };
        let add = |part, scope: Scope| {
            let mut examples = probe.examples.iter();
            examples.try_fold(part, |part, it| add_near(tx, columns, part, it, scope, TO_SEARCH))
        };
        let seeds = [&probe.members[..], &unindexed].concat();
        let mut part = add(Collection::read(tx, columns, Scope::These(&seeds))?, Scope::All)?;
        if let Some(mut favoured) = (probe.favoured)() {
            if let Some(filter) = probe.filter {
                favoured = filter(Scope::These(&favoured))?;
            }
            part = add(part, Scope::These(&favoured))?;
        }
        let mut allowed = None;
        if let Some(filter) = probe.filter {
            let allowed = allowed.insert(filter(Scope::These(&part.shapes()))?);
            if allowed.len() < CANDIDATES_PER_RESULT * probe.count {
                *allowed = filter(Scope::All)?;
                part = add(part, Scope::These(allowed))?;
            }
        }
        log::debug!("fetched {} shapes near the query", part.rows());
        Ok(Candidates { collection: part.into(), allowed })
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

/// The shapes that changed since the last update, if the others can be found by their codes.
fn unindexed_shapes(tx: &Transaction, stored: &[StoredColumn]) -> Result<Option<Vec<ShapeId>>> {
    if tx.last_shape()?.0 < MIN_SHAPES {
        return Ok(None);
    }
    let ranked = columns::default_columns(&tx.columns()?);
    match indexed_generation(tx, &ranked)? {
        Some(since)
            if ranked.len() == stored.len()
                && ranked.iter().all(|column| stored.contains(column))
                && tx.count_changes_after(since, MAX_UNINDEXED)? < MAX_UNINDEXED =>
        {
            Ok(Some(tx.shapes_changed_after(since)?))
        }
        _ => Ok(None),
    }
}

/// The new shapes, within the part of the library that lies around them; `None` where it is better
/// fetched whole.
fn around_unindexed(
    tx: &Transaction,
    Pending { ranked, from_scratch, .. }: &Pending,
    observer: Observer,
) -> Result<Option<(Collection, Vec<ShapeId>)>> {
    let Some(new) = unindexed_shapes(tx, ranked)?.filter(|_| !from_scratch) else {
        return Ok(None);
    };
    let shapes = tx.last_shape()?.0 as u64;
    let max_changes = shapes / CHANGED_SHARE;
    if (new.len() * TO_INSERT.nearest) as u64 > shapes
        || tx.count_changes_after(0, max_changes)? >= max_changes
    {
        return Ok(None);
    }
    let (mut around, mut progress) = (Vec::new(), Progress::counting("Fetching vectors", observer));
    for (done, &shape) in new.iter().enumerate() {
        progress(done, new.len())?;
        let alone = Collection::read(tx, ranked, Scope::These(&[shape]))?;
        if alone.rows() > 0 {
            let vectors = Vec::from_iter(alone.columns.iter().map(|it| it.vector(0).into()));
            around.extend(add_near(tx, ranked, alone, &vectors, Scope::All, TO_INSERT)?.shapes());
        }
    }
    Ok(Some((Collection::read(tx, ranked, Scope::These(&around))?, new)))
}

/// `part` with the shapes of `scope` that are near an object, and those that their lists name.
fn add_near(
    tx: &Transaction,
    stored: &[StoredColumn],
    part: Collection,
    object: &[Vec<u8>],
    scope: Scope,
    reach: Reach,
) -> Result<Collection> {
    let code = part.own_graph().code_of(&part.columns, object);
    let mut part =
        part.with_shapes(tx, stored, tx.nearest_by_code(&code, reach.nearest, scope)?)?;
    let mut distances = Vec::new();
    for _ in 0..MAX_HOPS {
        let graph = part.own_graph();
        distances.extend(graph.log_distances(&part.columns, object, distances.len()));
        let mut rows = Vec::from_iter(0..distances.len());
        if let Scope::These(shapes) = scope {
            let mask = part.mask(shapes);
            rows.retain(|&row| mask[row]);
        }
        rows.sort_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        let edges = rows.iter().take(reach.expanded).flat_map(|&row| graph.nodes[row].edges());
        let neighbours = Vec::from_iter(edges.map(|(key, _)| ShapeId(key.into())));
        drop(graph);
        part = part.with_shapes(tx, stored, neighbours)?;
        if part.rows() == distances.len() {
            break;
        }
    }
    Ok(part)
}

fn store_codes(store: &Store, graph: &Graph, scope: Scope, observer: Observer) -> Result<()> {
    let lacking = store.read(|tx| tx.shapes_without_codes(scope))?;
    let coded =
        |shape: ShapeId| Some((shape, graph.codes[graph.id_map.row_of(shape.0 as Key)? as usize]));
    let codes = Vec::from_iter(lacking.into_iter().filter_map(coded));
    write_in_batches(store, &codes, ("Storing codes", observer), |tx, it| tx.put_codes(it))
}
