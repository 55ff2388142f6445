//! The part of a remote library that lies near some objects, which is all that a default search or
//! the linking of a few shapes has to fetch. It is a collection like any other, and ranks alike.

use akin3d_store::{Scope, StoredColumn, Transaction};

use crate::descriptors::default_columns;
use crate::link_state::linked_generation;
use crate::{Collection, Result, ShapeId};

/// A library of fewer shapes is fetched whole.
const FEW_SHAPES: i64 = 4096;
/// So is one in which more than this many wait to be linked, since they have no codes yet.
const MOST_UNLINKED: u64 = 4096;

/// With this many wanted shapes near a query, the best are hardly ever elsewhere.
const CANDIDATES_A_RESULT: usize = 50;
/// The lists are followed at most this many times over.
const ROUNDS: usize = 4;

/// How much to fetch around one object.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// This many shapes with the nearest codes.
    pub nearest: usize,
    /// And the neighbours of this many of the best, until those stay the same.
    pub followed: usize,
}

impl Reach {
    pub const TO_SEARCH: Self = Self { nearest: 1024, followed: 256 };
    pub const TO_LINK: Self = Self { nearest: 256, followed: 6 };
}

/// The shapes that changed since the last linking, if part of `stored` can be fetched by its codes.
pub(crate) fn unlinked_shapes(
    records: &Transaction,
    stored: &[StoredColumn],
) -> Result<Option<Vec<ShapeId>>> {
    if !records.is_remote() || records.last_shape()?.0 < FEW_SHAPES {
        return Ok(None);
    }
    let own = default_columns(&records.columns()?);
    match linked_generation(records, &own)? {
        Some(since)
            if own.len() == stored.len()
                && own.iter().all(|column| stored.contains(column))
                && records.count_changes_after(since, MOST_UNLINKED)? < MOST_UNLINKED =>
        {
            Ok(Some(records.shapes_changed_after(since)?))
        }
        _ => Ok(None),
    }
}

/// Fetches parts of one state of a library.
pub(crate) struct Fetcher<'a> {
    pub records: &'a Transaction<'a>,
    pub stored: &'a [StoredColumn],
    pub reach: Reach,
}

impl Fetcher<'_> {
    /// `part` with the shapes of `scope` that are near an object, and those that their lists name.
    pub fn add_near(
        &self,
        part: Collection,
        object: &[Vec<u8>],
        scope: Scope,
    ) -> Result<Collection> {
        let Self { records, stored, reach } = *self;
        let code = part.own_graph().code_of(&part.columns, object);
        let nearest = records.nearest_by_code(&code, reach.nearest, scope)?;
        let mut part = part.with_shapes(records, stored, nearest)?;
        let mut levels = Vec::new();
        for _ in 0..ROUNDS {
            let graph = part.own_graph();
            levels.extend(graph.log_distances(&part.columns, object, levels.len()));
            let mut rows = Vec::from_iter(0..levels.len());
            if let Scope::These(shapes) = scope {
                let marks = part.marks(shapes);
                rows.retain(|&row| marks[row]);
            }
            rows.sort_by(|&a, &b| levels[a].total_cmp(&levels[b]));
            let links = rows.iter().take(reach.followed).flat_map(|&row| graph.nodes[row].edges());
            let named = Vec::from_iter(links.map(|(key, _)| ShapeId(key.into())));
            drop(graph);
            part = part.with_shapes(records, stored, named)?;
            if part.rows() == levels.len() {
                break;
            }
        }
        Ok(part)
    }

    /// `part` with what a search for `count` results needs, and which of its shapes are wanted, if
    /// not all are. Where too few are, the nearest of all that are wanted are added.
    pub fn add_for_search(
        &self,
        part: Collection,
        examples: &[Vec<Vec<u8>>],
        count: usize,
        wanted_in: impl Fn(Scope) -> Result<Option<Vec<ShapeId>>>,
    ) -> Result<(Collection, Option<Vec<ShapeId>>)> {
        let add = |part, scope: Scope| {
            examples.iter().try_fold(part, |part, example| self.add_near(part, example, scope))
        };
        let part = add(part, Scope::All)?;
        match wanted_in(Scope::These(&part.shapes()))? {
            Some(few) if few.len() < CANDIDATES_A_RESULT * count => {
                let wanted = wanted_in(Scope::All)?.unwrap_or_default();
                Ok((add(part, Scope::These(&wanted))?, Some(wanted)))
            }
            wanted => Ok((part, wanted)),
        }
    }
}
