//! Marks: the user's word that two models are no duplicates.
//!
//! Each end of a mark names a path and a content, and follows its file when either changes. A mark is
//! in force while both files are in the library. Otherwise it waits for them to return.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::value::{Fields, key, values};
use crate::{Content, Fault, Model, ModelPath, Result, Transaction};

key! {
    /// A mark.
    MarkId
}

/// A mark that is in force.
#[derive(Clone, Debug)]
pub struct Mark {
    /// Its key.
    pub id: MarkId,
    /// The two models as they are now, each with its content.
    pub models: [(Model, Content); 2],
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct End {
    path: ModelPath,
    content: Content,
    /// Only a model that arrived after this generation can be the same file under another name.
    since: i64,
}

type Stored = Vec<(MarkId, [End; 2])>;
/// Where each end's model is now. Ends that differ only in `since` are one file.
type Whereabouts = BTreeMap<(ModelPath, Content), (Model, Content)>;

fn end(row: &mut Fields) -> Result<End, Fault> {
    Ok(End { path: row.next()?, content: row.next()?, since: row.next()? })
}

impl End {
    fn key(&self) -> (ModelPath, Content) {
        (self.path.clone(), self.content)
    }
}

impl Transaction<'_> {
    /// The marks that are in force, in the order of their paths.
    pub fn marks(&self) -> Result<Vec<Mark>> {
        let (stored, found) = self.follow_marks()?;
        let in_force = stored.into_iter().filter_map(|(id, [a, b])| {
            let models = [found.get(&a.key())?.clone(), found.get(&b.key())?.clone()];
            (models[0].0.id != models[1].0.id).then_some(Mark { id, models })
        });
        let mut marks = Vec::from_iter(in_force);
        marks.sort_by_cached_key(|mark| mark.models.each_ref().map(|(it, _)| it.path.clone()));
        Ok(marks)
    }

    /// Marks two models as no duplicates.
    pub fn put_mark(&self, [a, b]: [&Model; 2]) -> Result<()> {
        self.edit(
            "INSERT INTO marks (a_path, a_content, a_since, b_path, b_content, b_since)
             SELECT $1, a.content, generation, $3, b.content, generation
             FROM library CROSS JOIN shapes AS a CROSS JOIN shapes AS b WHERE a.id = $2 AND b.id = $4",
            values![a.path, a.shape, b.path, b.shape],
        )
        .map(drop)
    }

    /// Takes a mark back.
    pub fn remove_mark(&self, id: MarkId) -> Result<()> {
        self.edit("DELETE FROM marks WHERE id = $1", values![id]).map(drop)
    }

    /// Gives each end, waiting or not, the path that `rename` returns.
    pub fn rename_marks(&self, rename: impl Fn(&ModelPath) -> ModelPath) -> Result<()> {
        self.rewrite_marks(self.stored_marks()?, |end| End { path: rename(&end.path), ..*end })
    }

    /// Stores where each end is now.
    pub(crate) fn settle_marks(&self) -> Result<()> {
        let ((stored, found), generation) = (self.follow_marks()?, self.generation()? as i64);
        self.rewrite_marks(stored, |end| match found.get(&end.key()) {
            Some((model, content)) if (&model.path, *content) != (&end.path, end.content) => {
                End { path: model.path.clone(), content: *content, since: generation }
            }
            _ => end.clone(),
        })
    }

    fn stored_marks(&self) -> Result<Stored> {
        let sql = "SELECT id, a_path, a_content, a_since, b_path, b_content, b_since FROM marks";
        self.all(sql, &[], |mut row| Ok((row.next()?, [end(&mut row)?, end(&mut row)?])))
    }

    fn rewrite_marks(&self, stored: Stored, change: impl Fn(&End) -> End) -> Result<()> {
        for (id, ends) in stored {
            let changed = ends.each_ref().map(&change);
            if changed != ends {
                let [a, b] = changed;
                self.execute(
                    "UPDATE marks SET a_path = $2, a_content = $3, a_since = $4,
                     b_path = $5, b_content = $6, b_since = $7 WHERE id = $1",
                    values![id, a.path, a.content, a.since, b.path, b.content, b.since],
                )?;
            }
        }
        Ok(())
    }

    /// Finds each end's model by the rule that labels follow: a file that was edited stays itself,
    /// and one whose content has arrived elsewhere was moved.
    fn follow_marks(&self) -> Result<(Stored, Whereabouts)> {
        let stored = self.stored_marks()?;
        let settled: i64 = self.value("SELECT settled FROM library", &[])?;
        let (mut found, mut taken, mut moves) = (Whereabouts::new(), HashSet::new(), Vec::new());
        for end in BTreeSet::from_iter(stored.iter().flat_map(|(_, ends)| ends)) {
            let mut after = end.since;
            if let Some(model) = self.model_at(&end.path)? {
                let sql = "SELECT content, since FROM shapes WHERE id = $1";
                let shape: Option<(Content, i64)> =
                    self.optional(sql, values![model.shape], |mut row| {
                        Ok((row.next()?, row.next()?))
                    })?;
                let Some((content, since)) = shape else { continue };
                let id = model.id;
                found.insert(end.key(), (model, content));
                if content == end.content || since > settled {
                    taken.insert(id);
                    continue;
                }
                after = after.max(settled);
            }
            let arrivals = self.models_arrived(end.content, after)?;
            moves.extend(arrivals.into_iter().map(|it| (likeness(&end.path, &it.path), end, it)));
        }
        // Where byte copies moved together, each is taken for the one whose path was most alike.
        moves.sort_by_key(|(likeness, ..)| Reverse(*likeness));
        let mut moved = HashSet::new();
        for (_, end, model) in moves {
            if !moved.contains(&end.key()) && taken.insert(model.id) {
                moved.insert(end.key());
                found.insert(end.key(), (model, end.content));
            }
        }
        Ok((stored, found))
    }
}

/// How many bytes two paths share at their ends, which a move keeps, and at their starts.
pub(crate) fn likeness(a: &ModelPath, b: &ModelPath) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let shared = |&(a, b): &(&u8, &u8)| a == b;
    let end = a.iter().rev().zip(b.iter().rev()).take_while(shared).count();
    2 * end + a.iter().zip(b).take_while(shared).count()
}
