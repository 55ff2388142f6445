//! The merit of each descriptor on the library's labels.

use akin3d_eval::{best_first, descriptor_r_precisions};
use akin3d_index::Collection;
use akin3d_model::Result;
use akin3d_rank::{Method, Ranker};
use akin3d_store::{Store, Transaction};

/// Orders selection's columns by their R-precision on the library's labels, to break its ties.
pub fn order_by_merit(
    store: &Store,
    tx: &Transaction,
    collection: &Collection,
    ranker: &mut Ranker,
) -> Result<()> {
    if !matches!(ranker.method, Method::Selection(_)) {
        return Ok(());
    }
    let space = akin3d_rank::Collection::new(&collection.columns);
    let key = |column: &akin3d_vector::Column| {
        format!("{} by {}, less {}", column.name, column.space.metric, collection.left_out)
    };
    let keys: Vec<String> = space.columns.iter().map(key).collect();
    let kept = keys.iter().map(|key| tx.merit(key)).collect::<Result<Option<Vec<_>>, _>>()?;
    let merits = match kept {
        Some(merits) => merits,
        None => {
            let training = collection.training(tx)?;
            if training.is_empty() {
                return Ok(());
            }
            let all: Vec<usize> = (0..keys.len()).collect();
            let merits = descriptor_r_precisions(space, &all, &[&training]).remove(0);
            let revision = tx.revision()?;
            store.write_if_free(|tx| {
                let keep = |(key, &merit): (&String, _)| tx.put_merit(key, revision, merit);
                keys.iter().zip(&merits).try_for_each(keep)
            });
            merits
        }
    };
    ranker.columns = best_first(&ranker.columns, |column| merits[column]);
    Ok(())
}
