//! One number for each family of copies and variants, for splits that do not leak.

use std::collections::HashMap;

use akin3d_align::Verdict;
use akin3d_model::{Observer, Result};
use akin3d_store::{ModelPath, Skipped};
use petgraph::unionfind::UnionFind;

use crate::duplicates::find::DuplicateOptions;
use crate::library::Library;

impl Library {
    /// Each row's family, numbered from 0 in the order of the rows, and the models that could not be
    /// checked. A family is what duplicates and `verdicts` join, directly or through others.
    pub fn families(
        &self,
        verdicts: &[Verdict],
        any_scale: bool,
        observer: Observer,
    ) -> Result<(Vec<i64>, Vec<Skipped>)> {
        // A variant's link names only one of its copies.
        let same = verdicts.iter().any(|it| !it.is_duplicate()).then_some(Verdict::Same);
        let both_ways = verdicts.iter().flat_map(|it| [*it, it.reversed()]);
        let verdicts = &Vec::from_iter(both_ways.chain(same).chain([Verdict::Identical]));
        let options = DuplicateOptions { verdicts, any_scale, ..DuplicateOptions::default() };
        let (found, paths) = (self.duplicates(options, observer)?, self.paths()?);

        let rows: HashMap<&ModelPath, usize> = paths.iter().zip(0..).collect();
        let members = found.groups.iter().flat_map(|group| &group.members);
        let copies = members.filter_map(|it| Some((&it.path, it.copy_of.as_ref()?)));
        let mut sets = UnionFind::new(paths.len());
        for (a, b) in copies.chain(found.variants.iter().map(|it| (&it.a, &it.b))) {
            if let Some((&a, &b)) = rows.get(a).zip(rows.get(b)) {
                sets.union(a, b);
            }
        }
        let mut numbers = HashMap::new();
        let number = |set: usize| {
            let next = numbers.len() as i64;
            *numbers.entry(set).or_insert(next)
        };
        Ok((sets.into_labeling().into_iter().map(number).collect(), found.skipped))
    }
}
