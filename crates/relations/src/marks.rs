//! The user's word that two models are no duplicates.

use std::collections::HashSet;

use akin3d_model::Result;
use akin3d_store::{Content, Mark, ModelPath, Transaction};

/// The marks that are in force, each in both orders.
#[derive(Default)]
pub struct Marks {
    /// What is said of two different contents holds for their byte copies too.
    contents: HashSet<[Content; 2]>,
    /// Byte copies are told apart by their paths alone.
    copies: HashSet<[ModelPath; 2]>,
    marked: HashSet<Content>,
}

impl Marks {
    /// Those of a library.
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

    pub(crate) fn separate_contents(&self, a: Content, b: Content) -> bool {
        self.contents.contains(&[a, b])
    }

    /// Whether two models are marked as no duplicates.
    pub fn separate(&self, a: (Content, &ModelPath), b: (Content, &ModelPath)) -> bool {
        self.separate_contents(a.0, b.0) || self.copies.contains(&[a.1.clone(), b.1.clone()])
    }
}
