//! Paging through the models that pass a filter.

use std::sync::{Arc, Mutex, PoisonError};

use akin3d_model::{Filter, Result, Summary, model_by_id};
use akin3d_store::{Listed, ModelId, Transaction};

use crate::library::Library;

/// How many selections stay listed. Each takes eight bytes a model.
const MAX_LISTINGS: usize = 8;

/// Which models to list, and in what order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Conditions on names, places, formats and sizes.
    pub filter: Filter,
    /// The condition on labels.
    pub class: ClassFilter,
    /// The order. Ties are in the order of their paths.
    pub order: Order,
}

/// A condition on a model's label.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ClassFilter {
    /// Every model passes.
    #[default]
    Any,
    /// Those without a label pass.
    Unlabelled,
    /// Those of this class pass.
    Named(String),
}

/// An order of models.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// By path.
    #[default]
    Path,
    /// The last to be indexed first.
    Newest,
    /// The longest side first.
    Size,
    /// The most triangles first.
    Triangles,
    /// The longest file first.
    Bytes,
}

/// Some consecutive models of a selection.
#[derive(Debug)]
pub struct Page {
    /// How many models the whole selection has.
    pub total: u64,
    /// Those that were asked for.
    pub models: Vec<Summary>,
}

/// Remembers the latest selections of one library, so that only a first page takes a pass over it.
#[derive(Default)]
pub struct Browser(Mutex<Vec<Listing>>);

struct Listing {
    selection: Selection,
    revision: u64,
    ids: Arc<[ModelId]>,
}

impl Browser {
    /// At most `limit` models of `selection`, after the first `offset`.
    pub fn page(
        &self,
        library: &Library,
        selection: &Selection,
        offset: u32,
        limit: u32,
    ) -> Result<Page> {
        library.store.read(|tx| {
            // A scan outdates listings ten times a second, and the plain order needs none.
            let (total, ids) = if *selection == Selection::default() {
                (tx.count_models()?, tx.model_ids(offset, limit)?)
            } else {
                let all = self.listed(tx, selection)?;
                let wanted = all.iter().skip(offset as usize).take(limit as usize);
                (all.len() as u64, wanted.copied().collect())
            };
            let models = ids.into_iter().map(|id| Summary::of(tx, model_by_id(tx, id)?));
            Ok(Page { total, models: models.collect::<Result<_>>()? })
        })
    }

    fn listed(&self, tx: &Transaction, selection: &Selection) -> Result<Arc<[ModelId]>> {
        let revision = tx.revision()?;
        // The lock is held while listing, so that the pages of one screen share a pass.
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        listings.retain(|listing| listing.revision >= revision);
        let is_wanted = |it: &&Listing| it.revision == revision && it.selection == *selection;
        if let Some(listing) = listings.iter().find(is_wanted) {
            return Ok(listing.ids.clone());
        }
        let ids = selection.list(tx)?;
        listings.truncate(MAX_LISTINGS - 1);
        listings.insert(0, Listing { selection: selection.clone(), revision, ids: ids.clone() });
        Ok(ids)
    }
}

impl Selection {
    fn list(&self, tx: &Transaction) -> Result<Arc<[ModelId]>> {
        let matcher = self.filter.matcher()?;
        let mut passing = Vec::new();
        tx.each_listed(|model| {
            if self.class.allows(model.class)
                && matcher.allows_size(model.measures.extents)
                && matcher.allows_name(&model.path, model.format)
            {
                passing.push((self.order.precedence(&model), model.id));
            }
        })?;
        passing.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(passing.into_iter().map(|(_, id)| id).collect())
    }
}

impl ClassFilter {
    fn allows(&self, class: Option<&str>) -> bool {
        match self {
            Self::Any => true,
            Self::Unlabelled => class.is_none(),
            Self::Named(name) => class == Some(name),
        }
    }
}

impl Order {
    fn precedence(self, model: &Listed) -> f64 {
        match self {
            Self::Path => 0.0,
            Self::Newest => model.id.0 as f64,
            Self::Size => model.measures.extents.into_iter().fold(0.0, f64::max),
            Self::Triangles => model.measures.triangles as f64,
            Self::Bytes => model.bytes as f64,
        }
    }
}
