//! Giving and taking back the user's word that two models are no duplicates.

use std::path::Path;

use akin3d_model::{Error, Result, locate};
use akin3d_store::{Mark, Model, ModelPath, Transaction};

use crate::library::Library;

impl Library {
    /// Remembers that two models are no duplicates: they share no group, link or clean-up plan.
    pub fn mark_distinct(&self, a: &Path, b: &Path) -> Result<()> {
        self.store.write(|tx| {
            let (a, b) = (locate::member(tx, a)?, locate::member(tx, b)?);
            if a.id == b.id {
                return Err(Error::OneModelTwice(a.path));
            } else if marks_of(tx, &a, &b)?.is_empty() {
                tx.put_mark([&a, &b])?;
            }
            Ok(())
        })
    }

    /// Takes back [`Library::mark_distinct`], and returns whether there was anything to take back.
    pub fn unmark_distinct(&self, a: &Path, b: &Path) -> Result<bool> {
        self.store.write(|tx| {
            let marks = marks_of(tx, &locate::member(tx, a)?, &locate::member(tx, b)?)?;
            marks.iter().try_for_each(|mark| tx.remove_mark(mark.id))?;
            Ok(!marks.is_empty())
        })
    }

    /// The pairs that are marked as no duplicates, by their present paths.
    pub fn distinct_pairs(&self) -> Result<Vec<[ModelPath; 2]>> {
        let marks = self.store.read(|tx| tx.marks())?;
        Ok(marks.into_iter().map(|mark| mark.models.map(|(model, _)| model.path)).collect())
    }
}

fn marks_of(tx: &Transaction, a: &Model, b: &Model) -> Result<Vec<Mark>> {
    let mut marks = tx.marks()?;
    marks.retain(|mark| mark.models.iter().all(|(model, _)| [a.id, b.id].contains(&model.id)));
    Ok(marks)
}
