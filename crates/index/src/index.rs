//! What searches and scans ask of an index.

use std::sync::Arc;

use akin3d_model::{Observer, Result};
use akin3d_store::{Scope, ShapeId, Store, StoredColumn, Transaction};

use crate::collection::Collection;

/// Picks the allowed shapes out of a scope.
pub type ShapeFilter<'a> = &'a dyn Fn(Scope) -> Result<Vec<ShapeId>>;

/// What a search by the default method is looking for.
pub struct Probe<'a> {
    /// For each example, its vector in each column.
    pub examples: Vec<&'a [Vec<u8>]>,
    /// Shapes that must have rows, such as the examples, if they are in the library.
    pub members: Vec<ShapeId>,
    /// How many results are wanted.
    pub count: usize,
    /// Which shapes may be results, if not all may.
    pub filter: Option<ShapeFilter<'a>>,
    /// Gives the shapes whose nearest are wanted besides the nearest of all, if there are such.
    pub favoured: &'a dyn Fn() -> Option<Vec<ShapeId>>,
}

/// Rows among which the best results lie.
pub struct Candidates {
    /// The rows, with their neighbour lists. They may be the whole library.
    pub collection: Arc<Collection>,
    /// The shapes that pass the filter, if the index had to find them.
    pub allowed: Option<Vec<ShapeId>>,
}

/// Serves rows of vectors, as the transaction that is given sees them.
pub trait Index: Send + Sync {
    /// Every shape that has all of `columns`. Those with a norm to choose get `norm`.
    fn all(
        &self,
        tx: &Transaction,
        columns: &[StoredColumn],
        norm: Option<f32>,
    ) -> Result<Arc<Collection>>;

    /// At least the rows that are nearest to the probe.
    fn candidates(
        &self,
        tx: &Transaction,
        columns: &[StoredColumn],
        _: &Probe,
    ) -> Result<Candidates> {
        Ok(Candidates { collection: self.all(tx, columns, None)?, allowed: None })
    }

    /// Applies the changes to the records. The caller holds the upkeep lock alone.
    fn update(&self, store: &Store, observer: Observer) -> Result<()>;

    /// Whether damage has come to light since the last call. [`Index::update`] repairs it.
    fn take_damage(&self) -> bool;
}
