//! Finding duplicates: signatures propose pairs, and each pair is checked on the geometry.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use akin3d_align::{
    CompareOptions, Effort, Signature, VERSION, Verdict, link, link_across, link_candidates,
};
use akin3d_index::Pairs;
use akin3d_model::{Copies, Extractor, Filter, Observer, Result};
use akin3d_scan::backfill;
use akin3d_store::{ModelPath, ShapeId, Skipped, Transaction};

use crate::duplicates::candidates::{BeyondStock, fingerprints, likely_pairs};
use crate::duplicates::entry::{Entry, Signatures};
use crate::duplicates::found::{Duplicates, Group, Variant};
use crate::duplicates::groups;
use crate::duplicates::judge::Checker;
use crate::duplicates::marks::Marks;
use crate::library::Library;

/// What to report.
#[derive(Clone, Copy, Default)]
pub struct DuplicateOptions<'a> {
    /// Only these verdicts; with none, all of them.
    pub verdicts: &'a [Verdict],
    /// Only this library's models in these folders or archives; with none, all of them.
    pub folders: &'a [PathBuf],
    /// Only what the library shares with this other one.
    pub against: Option<&'a Library>,
    /// Whether rescaled copies can be `near` and `remeshed` too.
    pub any_scale: bool,
}

impl Library {
    /// Finds duplicates and variants. Verdicts are remembered, also when the call is cancelled.
    pub fn duplicates(&self, options: DuplicateOptions, observer: Observer) -> Result<Duplicates> {
        self.find_duplicates(options, None, observer)
    }

    /// With `border`, the other side is only what lies in that folder, and this side all the rest.
    pub(super) fn find_duplicates(
        &self,
        options: DuplicateOptions,
        border: Option<&Path>,
        observer: Observer,
    ) -> Result<Duplicates> {
        let wants = |verdict| options.verdicts.is_empty() || options.verdicts.contains(&verdict);
        let loosest = options.verdicts.iter().copied().max().unwrap_or(Verdict::Revised);
        let (mut entries, mut skipped) = (Vec::new(), Vec::new());
        for (library, is_other) in
            options.against.map(|it| (it, true)).into_iter().chain([(self, false)])
        {
            let folders = self.indexed_folders(if is_other { &[] } else { options.folders })?;
            let found =
                library.entries(is_other, &folders, loosest > Verdict::Identical, observer)?;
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
            Checker::new(self, &entries, &marks, (comparing, Effort::Quick), observer)?;
        let mut links = match options.against {
            None => link(&signatures, loosest, &mut checker)?,
            Some(_) => {
                let boundary = entries[..signatures.len()].partition_point(|entry| entry.is_other);
                link_across(&signatures, boundary, loosest, &mut checker)?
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
            let judge = &mut BeyondStock { checker: &mut checker, sharing: &sharing };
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
        let wasted_bytes = groups.iter().map(|group| group.wasted_bytes).sum();
        let folder = border.map(|folder| ModelPath::from(folder).to_string());
        let against = folder.or(options.against.map(Library::location));
        Ok(Duplicates {
            groups,
            variants,
            wasted_bytes,
            checked: checker.checked,
            skipped,
            against,
        })
    }

    /// The shapes that have a model in `folders`, or anywhere if there are none.
    pub(crate) fn entries(
        &self,
        is_other: bool,
        folders: &[PathBuf],
        with_signatures: bool,
        observer: Observer,
    ) -> Result<(Vec<Entry>, Vec<Skipped>)> {
        let mut signatures = HashMap::new();
        let mut all = self.store.read(|tx| {
            if with_signatures {
                read_signatures(tx, &mut signatures)?;
            }
            Copies::all(tx)
        })?;
        if !folders.is_empty() {
            let matcher = Filter { folders: folders.into(), ..Filter::default() }.matcher()?;
            all.retain_mut(|copies| {
                copies.models.retain(|it| matcher.allows_name(&it.path, &it.format));
                !copies.models.is_empty()
            });
        }
        let mut skipped = Vec::new();
        if with_signatures && all.iter().any(|copies| !signatures.contains_key(&copies.shape.id)) {
            skipped = backfill(&self.store, &Signatures, ("Measuring", observer))?;
            self.store.read(|tx| read_signatures(tx, &mut signatures))?;
        }
        let entry = |copies: Copies| Entry {
            signature: signatures.get(&copies.shape.id).copied().flatten(),
            copies,
            is_other,
        };
        Ok((all.into_iter().map(entry).collect(), skipped))
    }
}

fn read_signatures(tx: &Transaction, into: &mut HashMap<ShapeId, Option<Signature>>) -> Result<()> {
    let read = |shape, bytes: &[u8]| _ = into.insert(shape, Signature::from_bytes(bytes));
    Ok(tx.each_extract(&Signatures.name(), VERSION, read)?)
}
