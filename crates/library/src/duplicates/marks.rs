//! The user's word that two models are no duplicates.

use std::collections::HashSet;
use std::path::Path;

use akin3d_model::{Error, Result, locate};
use akin3d_store::{Content, Mark, Model, ModelPath, Transaction};

use crate::library::Library;

/// The marks that are in force, each in both orders.
#[derive(Default)]
pub(crate) struct Marks {
    /// What is said of two different contents holds for their byte copies too.
    contents: HashSet<[Content; 2]>,
    /// Byte copies are told apart by their paths alone.
    copies: HashSet<[ModelPath; 2]>,
    marked: HashSet<Content>,
}

impl Marks {
    pub fn load(tx: &Transaction) -> Result<Self> {
        let mut marks = Self::default();
        for Mark { models: [(a, a_content), (b, b_content)], .. } in tx.marks()? {
            marks.marked.extend([a_content, b_content]);
            if a_content == b_content {
                marks.copies.extend([[a.path.clone(), b.path.clone()], [b.path, a.path]]);
            } else {
                marks.contents.extend([[a_content, b_content], [b_content, a_content]]);
            }
        }
        Ok(marks)
    }

    /// Whether any mark is about this content.
    pub fn concern(&self, content: Content) -> bool {
        self.marked.contains(&content)
    }

    pub fn separate_contents(&self, a: Content, b: Content) -> bool {
        self.contents.contains(&[a, b])
    }

    pub fn separate(&self, a: (Content, &ModelPath), b: (Content, &ModelPath)) -> bool {
        self.separate_contents(a.0, b.0) || self.copies.contains(&[a.1.clone(), b.1.clone()])
    }
}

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
