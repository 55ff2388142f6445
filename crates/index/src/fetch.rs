//! Fetching only the part of a PostgreSQL library that lies around some objects.

use akin3d_model::{Observer, Progress, Result, columns};
use akin3d_store::{Scope, ShapeId, StoredColumn, Transaction};

use crate::collection::Collection;
use crate::graph::Pending;
use crate::index::{Candidates, Probe};
use crate::state::indexed_generation;

/// A library of fewer shapes is fetched whole.
pub(crate) const MIN_SHAPES: i64 = 4096;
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

/// The shapes around a search's examples; `None` where the library has to be fetched whole.
pub(crate) fn near_probe(
    tx: &Transaction,
    columns: &[StoredColumn],
    probe: &Probe,
) -> Result<Option<Candidates>> {
    let unindexed = unindexed_shapes(tx, columns)?.filter(|_| probe.count <= TO_SEARCH.expanded);
    let Some(unindexed) = unindexed else { return Ok(None) };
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
    Ok(Some(Candidates { collection: part.into(), allowed }))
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
pub(crate) fn around_unindexed(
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
