//! Finding duplicates: signatures propose pairs, and each pair is checked on the geometry.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use akin3d_align::{
    CompareOptions, Effort, Question, Signature, Verdict, link, link_across, link_candidates,
};
use akin3d_index::Pairs;
use akin3d_model::{Filter, Observer, Result};

use crate::candidates::{fingerprints, likely_pairs};
use crate::entry::Entry;
use crate::finder::Finder;
use crate::found::{Duplicates, Group, Variant};
use crate::judge::Checker;
use crate::marks::Marks;
use crate::{groups, memo};

/// What to report.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Only these verdicts; with none, all of them.
    pub verdicts: &'a [Verdict],
    /// Only this library's models in these absolute folders or archives; with none, all of them.
    pub folders: &'a [PathBuf],
    /// Only what the library shares with this other one.
    pub against: Option<Finder<'a>>,
    /// If given, the other side is only what lies in this folder, and this side all the rest.
    pub border: Option<&'a Path>,
    /// Whether rescaled copies can be `near` and `remeshed` too.
    pub any_scale: bool,
}

impl Finder<'_> {
    /// Finds duplicates and variants. Verdicts are remembered, also when the call is cancelled.
    pub fn duplicates(self, options: Request, observer: Observer) -> Result<Duplicates> {
        let Some(name) = memo::name(options) else {
            return self.find_duplicates(options, observer);
        };
        self.store.memoised(&name, memo::from_bytes, || {
            let found = self.find_duplicates(options, observer)?;
            // A file that could not be read may be back the next time.
            let data = found.skipped.is_empty().then(|| memo::to_bytes(&found));
            Ok((found, data))
        })
    }

    fn find_duplicates(self, options: Request, observer: Observer) -> Result<Duplicates> {
        let border = options.border;
        let wants = |verdict| options.verdicts.is_empty() || options.verdicts.contains(&verdict);
        let loosest = options.verdicts.iter().copied().max().unwrap_or(Verdict::Revised);
        let (mut entries, mut skipped) = (Vec::new(), Vec::new());
        for (library, is_other) in
            options.against.map(|it| (it, true)).into_iter().chain([(self, false)])
        {
            let folders = if is_other { &[] } else { options.folders };
            let found =
                library.entries(is_other, folders, loosest > Verdict::Identical, observer)?;
            entries.extend(found.0);
            skipped.extend(found.1);
        }
        if let Some(border) = border {
            let inside = Filter { folders: vec![border.into()], ..Filter::default() }.matcher()?;
            entries.retain_mut(|Entry { copies, is_other, .. }| {
                copies.models.retain(|it| inside.allows_name(&it.path, &it.format) == *is_other);
                !copies.models.is_empty()
            });
        }
        // The numbers of the shapes that have signatures are then their places in both lists.
        entries.sort_by_key(|entry| entry.signature.is_none());
        let signatures: Vec<Signature> =
            entries.iter().map_while(|entry| entry.signature).collect();
        let marks = self.store.read(Marks::load)?;

        let comparing = CompareOptions { any_scale: options.any_scale, tolerance: None };
        let mut checker =
            Checker::new(self.store, &entries, &marks, (comparing, Effort::Quick), observer)?;
        let one_shape = |_| Question::OneShape;
        let mut links = match options.against {
            None => link(&signatures, loosest, &mut checker.asking(one_shape))?,
            Some(_) => {
                let boundary = entries[..signatures.len()].partition_point(|entry| entry.is_other);
                link_across(&signatures, boundary, loosest, &mut checker.asking(one_shape))?
            }
        };
        if loosest > Verdict::Same {
            let entries = &entries[..signatures.len()];
            let fingerprints = fingerprints(self, options.against, entries)?;
            let sharing = Pairs::new(&fingerprints);
            let mut likely =
                likely_pairs(self, options.against, (entries, &sharing), checker.observer)?;
            if loosest > Verdict::Near {
                let is_asked = |a: usize, b: usize| {
                    options.against.is_none() || entries[a].is_other != entries[b].is_other
                };
                likely.extend(sharing.promising(is_asked));
            }
            if options.against.is_some() {
                // One counterpart in the other library is all that a model is listed with.
                let matched = HashSet::<usize>::from_iter(links.iter().map(|link| link.later));
                likely.retain(|&(a, b)| !matched.contains(&a.max(b)));
            }
            // A stock part alone, such as a standard base, relates no two models.
            let judge = &mut checker.asking(|pair| {
                if sharing.share_only_stock(pair) { Question::Covered } else { Question::Related }
            });
            links.extend(link_candidates(entries.len(), &links, likely, loosest, judge)?);
        }
        let mut groups = groups::gather(&entries, &links, &marks, wants);
        if options.against.is_some() {
            let has_side =
                |group: &Group, side| group.members.iter().any(|it| it.other_library == side);
            groups.retain(|group| has_side(group, true) && has_side(group, false));
        }
        let variants =
            links.iter().filter(|link| !link.verdict.is_duplicate() && wants(link.verdict));
        let variants = variants.filter(|link| {
            options.against.is_none()
                || entries[link.earlier].is_other != entries[link.later].is_other
        });
        let mut variants: Vec<Variant> =
            variants.filter_map(|link| checker.variant(link)).collect();
        variants.sort_by(|x, y| {
            (x.relation.verdict, &x.a, &x.b).cmp(&(y.relation.verdict, &y.a, &y.b))
        });
        skipped.append(&mut checker.skipped);
        let checked = checker.checked.len() as u64;
        Ok(Duplicates { checked, skipped, ..Duplicates::of(groups, variants) })
    }
}
