//! Classes by name, and the merit of each descriptor on the library's labels.

use std::collections::BTreeSet;

use akin3d_eval::{best_first, descriptor_r_precisions};
use akin3d_rank::{Class, Method, Ranker};
use akin3d_store::Transaction;

use crate::{Collection, Library, Result};

/// The names of some classes, in order; a [`Class`] is a place among them.
pub(super) struct ClassNames(pub Vec<String>);

impl ClassNames {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect())
    }

    pub fn class(&self, name: &str) -> Option<Class> {
        self.0.binary_search_by(|known| known.as_str().cmp(name)).ok().map(|place| place as Class)
    }
}

impl Library {
    /// Orders selection's columns by their R-precision on the library's labels, to break its ties.
    pub(super) fn order_by_merit(
        &self,
        records: &Transaction,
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
        let kept =
            keys.iter().map(|key| records.merit(key)).collect::<Result<Option<Vec<_>>, _>>()?;
        let merits = match kept {
            Some(merits) => merits,
            None => {
                let training = collection.training(records)?;
                if training.is_empty() {
                    return Ok(());
                }
                let all: Vec<usize> = (0..keys.len()).collect();
                let merits = descriptor_r_precisions(space, &all, &[training]).remove(0);
                let generation = records.generation()?;
                self.store.write_if_free(|records| {
                    let keep =
                        |(key, &merit): (&String, _)| records.put_merit(key, generation, merit);
                    keys.iter().zip(&merits).try_for_each(keep)
                });
                merits
            }
        };
        ranker.columns = best_first(&ranker.columns, |column| merits[column]);
        Ok(())
    }
}
