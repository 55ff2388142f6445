//! The user's word that two models are no duplicates.

use std::collections::HashMap;
use std::path::Path;

use akin3d_store::Transaction;

use crate::reread::Copies;
use crate::{Content, Error, Library, Model, ModelPath, Result, locate};

/// Every distinction of a library.
#[derive(Default)]
pub(crate) struct Distinctions {
    between: HashMap<Content, Vec<Content>>,
    /// Between files of one content, which only their paths tell apart.
    within: HashMap<Content, Vec<[ModelPath; 2]>>,
}

impl Distinctions {
    pub fn load(records: &Transaction) -> Result<Self> {
        let mut all = Self::default();
        for [(a, a_path), (b, b_path)] in records.distinctions()? {
            if a == b {
                all.within.entry(a).or_default().push([a_path, b_path]);
            } else {
                all.between.entry(a).or_default().push(b);
                all.between.entry(b).or_default().push(a);
            }
        }
        Ok(all)
    }

    /// The other contents that `content` is no duplicate of.
    pub fn apart_from(&self, content: Content) -> &[Content] {
        self.between.get(&content).map_or(&[], Vec::as_slice)
    }

    /// The copies of a shape that count as duplicates, starting with its first.
    pub fn interchangeable<'a>(&self, copies: &'a Copies) -> Vec<&'a Model> {
        let Some(pairs) = self.pairs_within(copies) else { return vec![&copies.models[0]] };
        let is_set_apart = |model: &Model| pairs.iter().any(|[a, b]| *a.max(b) == model.path);
        copies.models.iter().filter(|model| !is_set_apart(model)).collect()
    }

    /// Whether the user has set these two copies of a shape apart.
    pub fn sets_apart(&self, copies: &Copies, paths: [&ModelPath; 2]) -> bool {
        self.pairs_within(copies).is_none_or(|pairs| {
            pairs.iter().any(|pair| paths.iter().all(|path| pair.contains(path)))
        })
    }

    /// `None` after a rename, when any two of the copies could be the pair that was meant.
    fn pairs_within(&self, copies: &Copies) -> Option<&[[ModelPath; 2]]> {
        let pairs = self.within.get(&copies.shape.content).map_or(&[][..], Vec::as_slice);
        let is_held = |path: &ModelPath| copies.models.iter().any(|model| model.path == *path);
        pairs.as_flattened().iter().all(is_held).then_some(pairs)
    }
}

impl Library {
    /// Remembers that two models are no duplicates: they share no group, link or clean-up plan.
    pub fn mark_distinct(&self, a: &Path, b: &Path) -> Result<()> {
        self.store.write(|records| {
            let pair = [identify(records, a)?, identify(records, b)?];
            if pair[0] == pair[1] {
                return Err(Error::OneModelTwice(pair[0].1.clone()));
            }
            Ok(records.put_distinction(&pair)?)
        })
    }

    /// Takes back [`Library::mark_distinct`], and returns whether there was anything to take back.
    pub fn unmark_distinct(&self, a: &Path, b: &Path) -> Result<bool> {
        self.store.write(|records| {
            Ok(records.remove_distinctions(identify(records, a)?.0, identify(records, b)?.0)?)
        })
    }

    /// The pairs that are marked as no duplicates, by the paths that they had then.
    pub fn distinct_pairs(&self) -> Result<Vec<[ModelPath; 2]>> {
        let pairs = self.store.read(|records| records.distinctions())?;
        Ok(pairs.into_iter().map(|pair| pair.map(|(_, path)| path)).collect())
    }
}

fn identify(records: &Transaction, typed: &Path) -> Result<(Content, ModelPath)> {
    let absent = || Error::NotIndexed(typed.into());
    let model = locate::model(records, typed)?.ok_or_else(absent)?;
    Ok((records.shape(model.shape)?.ok_or_else(absent)?.content, model.path))
}
