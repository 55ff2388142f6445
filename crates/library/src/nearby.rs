//! The part of a remote library that lies near some objects, which is all that a default search or
//! the linking of a few shapes has to fetch. It is a collection like any other, and ranks alike.

use std::collections::BTreeSet;

use akin3d_rank::Node;
use akin3d_store::{Scope, StoredColumn, Transaction};
use akin3d_vector::Code;

use crate::descriptors::default_columns;
use crate::link_state::linked_generation;
use crate::{Collection, Result, ShapeId};

/// A library of fewer shapes is fetched whole.
const FEW_SHAPES: i64 = 4096;
/// So is one in which more than this many wait to be linked, since they have no codes yet.
const MOST_UNLINKED: u64 = 4096;

/// How much to fetch around one object.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// This many shapes with the nearest codes.
    pub nearest: usize,
    /// And the neighbours of this many of them.
    pub followed: usize,
}

impl Reach {
    pub const TO_SEARCH: Self = Self { nearest: 2048, followed: 512 };
    pub const TO_LINK: Self = Self { nearest: 256, followed: 16 };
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

/// The shapes of `scope` that are near `code`, and those that their lists name.
pub(crate) fn shapes_near(
    records: &Transaction,
    code: &Code,
    reach: Reach,
    scope: Scope,
) -> Result<BTreeSet<ShapeId>> {
    let nearest = records.nearest_by_code(code, reach.nearest, scope)?;
    let followed = &nearest[..reach.followed.min(nearest.len())];
    let mut shapes = BTreeSet::from_iter(nearest.iter().copied());
    records.each_neighbours(Scope::These(followed), |_, record| {
        shapes.extend(Node::from_bytes(record).links().map(|(key, _)| ShapeId(key.into())));
    })?;
    Ok(shapes)
}

impl Collection {
    /// The code of an object, which has one vector for each of this collection's columns.
    pub(crate) fn code_of(&self, vectors: &[Vec<u8>]) -> Code {
        let graph = self.own_graph();
        let places = graph.fusion.places_in(&self.columns);
        graph.fusion.code_of(&graph.own_columns(&self.columns), |term| &vectors[places[term]])
    }
}
