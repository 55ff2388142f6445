//! The most similar pairs of a library, straight from its neighbour lists.

use akin3d_model::{Result, columns};
use akin3d_rank::Node;
use akin3d_store::{Scope, ShapeId, Transaction};

use crate::state::stored_fusion;

/// Visits each shape with up to `count` of its nearest, and their similarity. It reads no vectors.
pub fn each_similar_pair(
    tx: &Transaction,
    count: usize,
    mut visit: impl FnMut([ShapeId; 2], f32),
) -> Result<()> {
    let Some(fusion) = stored_fusion(tx, &columns::default_columns(&tx.columns()?))? else {
        return Ok(());
    };
    Ok(tx.each_neighbours(Scope::All, |shape, record| {
        for (key, log_distance) in Node::from_bytes(record).edges().take(count) {
            visit([shape, ShapeId(key.into())], fusion.similarity(log_distance));
        }
    })?)
}
