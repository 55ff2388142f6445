//! What a long-running front end keeps of a library, so that paging and typing are quick.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use akin3d_formats::kind_of;
use akin3d_model::{Observer, Result, Summary};
use akin3d_relations::{Twins, find_twins};
use akin3d_search::Found;
use akin3d_store::{ModelId, ModelPath, Store, Transaction};

use crate::catalogue::{Catalogue, Listing, is_separator};
use crate::designs::Designs;
use crate::selection::Selection;

/// How many selections stay listed. Each takes eight bytes a model.
const MAX_LISTINGS: usize = 8;
/// A catalogue counts as recent for this many times as long as it took to load.
const LAG_FACTOR: u32 = 8;

/// How closely a listing must follow the library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    /// It has every change.
    Current,
    /// It may lack the latest, which keeps it quick while a large library changes all the time.
    Recent,
}

/// Which part of a selection is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// Only the models whose paths come after this one's.
    pub after: Option<ModelId>,
    /// How many of those to pass over.
    pub offset: u32,
    /// How many to give.
    pub limit: u32,
}

/// Some consecutive models of a selection.
#[derive(Debug)]
pub struct Page {
    /// How many the whole selection lists.
    pub total: u64,
    /// How many models those stand for, which is more where designs are folded.
    pub passing: u64,
    /// Those that were asked for, each with how many it stands for.
    pub models: Vec<(Summary, u32)>,
}

/// A folder or archive, as a tree shows it.
#[derive(Debug, Default, serde::Serialize, utoipa::ToSchema)]
pub struct Folder {
    /// Where it is.
    #[schema(value_type = String)]
    pub path: ModelPath,
    /// How many models in it pass the filters, at any depth.
    pub models: u64,
    /// Whether any of those lie in folders inside it.
    pub has_folders: bool,
}

/// Remembers one library's catalogue, its latest selections and which of its shapes are twins.
#[derive(Default)]
pub struct Browser {
    cache: Mutex<Cache>,
    twins: Mutex<Arc<Twins>>,
    /// How often the twins have changed, and the generation that they are of.
    twin_changes: AtomicU64,
    twin_generation: AtomicU64,
}

#[derive(Default)]
struct Cache {
    edition: Option<u64>,
    recent_until: Option<Instant>,
    catalogue: Arc<Catalogue>,
    listings: Vec<(Selection, Arc<Listing>)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Browser {
    /// A number that grows whenever anything that can be shown of the library changes.
    pub fn edition(&self, library: &impl AsRef<Store>) -> Result<u64> {
        library.as_ref().read(|tx| self.edition_in(tx))
    }

    fn edition_in(&self, tx: &Transaction) -> Result<u64> {
        Ok(tx.edition()? + self.twin_changes.load(Ordering::SeqCst))
    }

    /// A part of the models of `selection`.
    pub fn page(
        &self,
        library: &impl AsRef<Store>,
        selection: &Selection,
        window: Window,
        freshness: Freshness,
    ) -> Result<Page> {
        let Window { after, offset, limit } = window;
        library.as_ref().read(|tx| {
            // A scan outdates the catalogue ten times a second, and the plain order needs none.
            if *selection == Selection::default() && after.is_none() {
                let (total, ids) = (tx.count_models()?, tx.model_ids(offset, limit)?);
                let models = summaries(tx, ids.into_iter().map(|id| (id, 1)))?;
                return Ok(Page { total, passing: total, models });
            }
            let (catalogue, listing) =
                self.listed(tx, selection, freshness, |it| it == selection)?;
            let Listing { entries, by_folder } = &*listing;
            let last = after.and_then(|id| catalogue.rows.iter().position(|row| row.id == id));
            let later = entries.iter().filter(|it| last.is_none_or(|last| it.0 as usize > last));
            let wanted = later.skip(offset as usize).take(limit as usize);
            let wanted = wanted.map(|&(row, count)| (catalogue.rows[row as usize].id, count));
            let passing = by_folder.iter().copied().map(u64::from).sum();
            Ok(Page { total: entries.len() as u64, passing, models: summaries(tx, wanted)? })
        })
    }

    /// The folders and archives in `parent` that hold models of `selection`; without one, the roots that do.
    pub fn folders(
        &self,
        library: &impl AsRef<Store>,
        selection: &Selection,
        parent: Option<&ModelPath>,
        freshness: Freshness,
    ) -> Result<Vec<Folder>> {
        // Counts depend neither on the order nor on folding, so the grid's own listing serves.
        let has_same_models = |other: &Selection| {
            *other == Selection { fold: other.fold, order: other.order, ..selection.clone() }
        };
        let (catalogue, listing) =
            library.as_ref().read(|tx| self.listed(tx, selection, freshness, has_same_models))?;
        let mut children = BTreeMap::<&[u8], Folder>::new();
        for (folder, &count) in catalogue.folders.iter().zip(&listing.by_folder) {
            let folder = folder.as_bytes();
            let step = match parent {
                _ if count == 0 => None,
                Some(parent) => inside(folder, parent).and_then(|rest| {
                    let end = rest.iter().position(is_separator)?;
                    Some((&folder[..folder.len() - rest.len() + end], &rest[end + 1..]))
                }),
                None => (catalogue.roots.iter())
                    .find_map(|root| Some((root.path.as_bytes(), inside(folder, &root.path)?))),
            };
            if let Some((path, rest)) = step {
                let child = children.entry(path).or_default();
                child.models += u64::from(count);
                child.has_folders |= !rest.is_empty();
            }
        }
        Ok(children
            .into_iter()
            .map(|(path, it)| Folder { path: folder_path(path), ..it })
            .collect())
    }

    /// The best result of each design, with how many it has. Of byte copies, it has the shortest path.
    pub fn fold(
        &self,
        library: &impl AsRef<Store>,
        results: Vec<Found>,
    ) -> Result<Vec<(Found, u32)>> {
        let twins = lock(&self.twins).clone();
        let designs = library.as_ref().read(|tx| Designs::load(tx, &twins))?;
        let (mut folded, mut places) = (Vec::<(Found, u32)>::new(), HashMap::new());
        for found in results {
            let design = designs.of(found.summary.model.id, found.summary.model.shape);
            let place = *places.entry(design).or_insert(folded.len());
            let Some((best, count)) = folded.get_mut(place) else {
                folded.push((found, 1));
                continue;
            };
            *count += 1;
            let [old, new] = [&best.summary.model, &found.summary.model];
            if new.shape == old.shape && new.path.as_bytes().len() < old.path.as_bytes().len() {
                *best = found;
            }
        }
        Ok(folded)
    }

    /// The models of other contents that are known to be re-exports of this one.
    pub fn re_exports(&self, library: &impl AsRef<Store>, of: &Summary) -> Result<Vec<Summary>> {
        let (twins, own) = (lock(&self.twins).clone(), of.model.shape);
        let family =
            twins.iter().filter(|&(it, first)| twins.get(&own) == Some(first) && *it != own);
        let shapes = Vec::from_iter(family.map(|(&shape, _)| shape));
        library.as_ref().read(|tx| Summary::of_all(tx, tx.models_of(&shapes)?))
    }

    /// Finds which shapes are re-exports of each other, if the models have changed since it last did.
    pub fn find_twins(&self, library: &impl AsRef<Store>, observer: Observer) -> Result<()> {
        let generation = library.as_ref().read(|tx| tx.generation())?;
        if self.twin_generation.swap(generation, Ordering::SeqCst) == generation {
            return Ok(());
        }
        find_twins(library.as_ref(), observer, |found| {
            let mut twins = lock(&self.twins);
            if **twins != found {
                *twins = Arc::new(found);
                self.twin_changes.fetch_add(1, Ordering::SeqCst);
            }
        })
    }

    /// A listing of `selection`, or a remembered one that `serves` as well.
    fn listed(
        &self,
        tx: &Transaction,
        selection: &Selection,
        freshness: Freshness,
        serves: impl Fn(&Selection) -> bool,
    ) -> Result<(Arc<Catalogue>, Arc<Listing>)> {
        let edition = Some(self.edition_in(tx)?);
        // The lock is held while loading, so that the requests of one screen share a pass.
        let mut cache = lock(&self.cache);
        let start = Instant::now();
        let may_lag = freshness == Freshness::Recent && cache.recent_until > Some(start);
        if cache.edition != edition && !may_lag {
            *cache = Cache::default();
            let twins = lock(&self.twins).clone();
            let catalogue = Arc::new(Catalogue::load(tx, &Designs::load(tx, &twins)?)?);
            let recent_until = Some(Instant::now() + LAG_FACTOR * start.elapsed());
            *cache = Cache { edition, recent_until, catalogue, listings: Vec::new() };
        }
        let known = cache.listings.iter().position(|(listed, _)| serves(listed));
        let (listed, listing) = match known {
            Some(place) => cache.listings.remove(place),
            None => (selection.clone(), Arc::new(cache.catalogue.list(selection)?)),
        };
        cache.listings.truncate(MAX_LISTINGS - 1);
        cache.listings.insert(0, (listed, listing.clone()));
        Ok((cache.catalogue.clone(), listing))
    }
}

/// Those of the models that have not left since they were listed.
fn summaries(
    tx: &Transaction,
    entries: impl Iterator<Item = (ModelId, u32)>,
) -> Result<Vec<(Summary, u32)>> {
    let (ids, counts): (Vec<_>, Vec<_>) = entries.unzip();
    let found = Summary::of_all(tx, tx.models_with_keys(&ids)?)?;
    let mut found: HashMap<_, _> = found.into_iter().map(|it| (it.model.id, it)).collect();
    Ok(ids.iter().zip(counts).filter_map(|(id, count)| Some((found.remove(id)?, count))).collect())
}

/// What follows `parent` in `folder`, which ends in a separator. There an archive's name ends in `!`.
fn inside<'a>(folder: &'a [u8], parent: &ModelPath) -> Option<&'a [u8]> {
    match folder.strip_prefix(parent.as_bytes())? {
        rest if parent.as_bytes().last().is_some_and(is_separator) => Some(rest),
        [b'!', b'/', rest @ ..] if kind_of(parent).is_some() => Some(rest),
        [separator, rest @ ..] if is_separator(separator) => Some(rest),
        _ => None,
    }
}

/// The path by which users know a step of a model's path.
fn folder_path(step: &[u8]) -> ModelPath {
    let archive = step.strip_suffix(b"!").map(ModelPath::from_bytes);
    archive.filter(|it| kind_of(it).is_some()).unwrap_or_else(|| ModelPath::from_bytes(step))
}
