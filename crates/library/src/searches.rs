//! Searching and classifying.

use std::sync::Arc;

use akin3d_index::Collection;
use akin3d_model::vision::with_model;
use akin3d_model::{Error, ErrorKind, Observer, Result, columns, unobserved};
use akin3d_scan::backfill;
use akin3d_search::{Classification, Found, Query, SearchResults, Searcher, Target};
use akin3d_store::Sharing;

use crate::distances::{Neighbours, in_parallel};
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

    /// Answers `query` once with each of `examples`, on all threads. Also returns the place and the
    /// error of each example that cannot be searched with, which has no neighbours.
    pub fn search_many(
        &self,
        examples: Vec<Target>,
        query: &Query,
        observer: Observer,
    ) -> Result<(Neighbours, Vec<(usize, Error)>)> {
        let rows = self.store.read(|tx| self.rows(tx))?;
        let mut found = Neighbours::with_room(examples.len(), query.count)?;
        let queries = examples.into_iter().map(|it| Query { like: vec![it], ..query.clone() });
        let search = |query: &Query| {
            let found = self.search(query, &mut unobserved)?.results.into_iter();
            let row = |it: Found| Some((rows.of(it.summary.model.id)?, it.score.distance));
            Ok::<_, Error>(Vec::from_iter(found.filter_map(row)))
        };
        let mut failures = Vec::new();
        in_parallel(
            &Vec::from_iter(queries),
            ("Searching", observer),
            search,
            |place, outcome| {
                match outcome {
                    Ok(nearest) => found.push(nearest),
                    Err(cause) if is_of_the_example(&cause) => {
                        failures.push((place, cause));
                        found.push(Vec::new());
                    }
                    Err(cause) => return Err(cause),
                }
                Ok(())
            },
        )?;
        Ok((found, failures))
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

/// Whether a search failed by its example, so that others may well succeed.
fn is_of_the_example(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::BadModel | ErrorKind::NoSuchFile | ErrorKind::NotFound)
        || matches!(error, Error::BadVector { .. } | Error::NoVector { .. })
}
