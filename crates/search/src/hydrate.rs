//! The last stage: from scored shapes to the models that have them.

use akin3d_model::{Result, Summary};
use akin3d_store::{Model, Transaction};

use crate::plan::Plan;
use crate::results::{Found, Hit, Score};

/// The first `count` allowed models of these shapes, nearest first and then by path.
pub(crate) fn hydrate(
    tx: &Transaction,
    plan: &Plan,
    mut hits: Vec<Hit>,
    count: usize,
) -> Result<Vec<Found>> {
    hits.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
    let mut models = Vec::new();
    for tied in hits.chunk_by(|(_, a), (_, b)| a.distance == b.distance) {
        let before = models.len();
        if before >= count {
            break;
        }
        for (shape, score) in tied {
            let allowed = tx.models_of_shape(*shape)?.into_iter().filter(|it| plan.allows(it));
            models.extend(allowed.map(|model| (model, score)));
        }
        models[before..].sort_by(|(a, _), (b, _)| a.path.cmp(&b.path));
    }
    let found = |(model, score): (Model, &Score)| {
        Ok(Found { summary: Summary::of(tx, model)?, score: score.clone() })
    };
    models.into_iter().take(count).map(found).collect()
}
