//! Searching and classifying.

use std::sync::Arc;

use akin3d_index::Collection;
use akin3d_model::vision::with_model;
use akin3d_model::{Observer, Result, columns, unobserved};
use akin3d_scan::backfill;
use akin3d_search::{Classification, Query, SearchResults, Searcher};
use akin3d_store::Sharing;

use crate::library::Library;

impl Library {
    /// The models that best answer `query`.
    ///
    /// The first search of parts describes those of every model, and later ones only what is new.
    pub fn search(&self, query: &Query, observer: Observer) -> Result<SearchResults> {
        let mut skipped = Vec::new();
        if query.parts && !query.like.is_empty() {
            let parts =
                with_model(observer, || self.with_searcher(|it| it.parts_extractor(query)))?;
            skipped = backfill(&self.store, &parts, ("Splitting into parts", observer))?;
        }
        let found = with_model(observer, || self.with_searcher(|it| it.search(query)))?;
        Ok(SearchResults { skipped, ..found })
    }

    /// Suggests a class for the query's example. A member's own label has no vote.
    pub fn classify(&self, query: &Query) -> Result<Classification> {
        self.with_searcher(|searcher| searcher.classify(query))
    }

    /// The columns with these names, in this order; with no names, all columns.
    pub fn collection(&self, names: &[String]) -> Result<Arc<Collection>> {
        self.with_searcher(|&Searcher { tx, index, .. }| {
            let stored =
                if names.is_empty() { columns::all(tx)? } else { columns::named(tx, names)? };
            index.all(tx, &stored, None)
        })
    }

    /// An index that turns out to be damaged is repaired if nobody else is at work, and asked again.
    fn with_searcher<T>(&self, ask: impl Fn(&Searcher) -> Result<T>) -> Result<T> {
        let (store, index) = (&self.store, &*self.index);
        let answer = store.read(|tx| ask(&Searcher { store, index, tx }));
        if !index.take_damage() {
            return answer;
        }
        if let Ok(Some(_lock)) = store.try_lock(Sharing::Alone)
            && let Err(cause) = index.update(store, &mut unobserved)
        {
            log::warn!("the index could not be repaired: {cause}");
        }
        store.read(|tx| ask(&Searcher { store, index, tx }))
    }
}
