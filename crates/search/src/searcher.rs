//! The stages of a search, in order.

use akin3d_index::{Candidates, Index, Probe, ShapeFilter};
use akin3d_model::{Filter, Result, Summary};
use akin3d_store::{Scope, ShapeId, Store, Transaction};

use crate::hydrate::hydrate;
use crate::parts::Parts;
use crate::plan::Plan;
use crate::query::Query;
use crate::results::{Found, Score, SearchResults};
use crate::shared::Shared;
use crate::similar::Similar;
use crate::sizes::Misfits;
use crate::target::Located;
use crate::{meaning, parts, verify};

/// Answers queries on the one state of a library that `tx` sees.
pub struct Searcher<'a> {
    /// The library's records. A search only writes what saves time later.
    pub store: &'a Store,
    /// Its index.
    pub index: &'a dyn Index,
    /// A transaction on `store`.
    pub tx: &'a Transaction<'a>,
}

impl Searcher<'_> {
    /// The models that best answer `query`.
    pub fn search(&self, query: &Query) -> Result<SearchResults> {
        if meaning::is_asked(self.tx, query)? {
            return meaning::search(self.tx, self.index, query);
        }
        if query.like.is_empty() && query.unlike.is_empty() && query.filter != Filter::default() {
            return self.list(query);
        }
        let plan = Plan::new(self.tx, query)?;
        let filter = |scope: Scope| plan.matcher.shapes(self.tx, scope);
        let filter = (!plan.matcher.allows_all()).then_some(&filter as ShapeFilter);

        let mut shared = Shared::find(self, &plan)?;
        let candidates = self.retrieve(&plan, filter, &shared.shapes())?;
        let similar = Similar::new(self.store, self.tx, &plan, &candidates)?;
        let (mut hits, descriptors) = similar.score()?;
        if query.parts {
            hits = parts::merge(self.tx, &plan, hits)?;
        }
        if plan.is_plain() {
            verify::verify(self.store, self.tx, &plan, &mut shared, &mut hits)?;
        }
        similar.put_first(&shared.in_tiers(), &mut hits);
        log::debug!("scored {} of {} rows", hits.len(), candidates.collection.rows());

        let results = hydrate(self.tx, &plan, hits, query.count)?;
        let left_out = candidates.collection.left_out;
        Ok(SearchResults {
            results,
            descriptors,
            left_out,
            note: shared.note,
            ..SearchResults::default()
        })
    }

    /// The models that pass the filter, in the order of their paths.
    fn list(&self, query: &Query) -> Result<SearchResults> {
        let matcher = query.filter.matcher()?;
        let mut models = self.tx.models_of(&matcher.shapes(self.tx, Scope::All)?)?;
        models.retain(|model| matcher.allows_name(&model.path, &model.format));
        models.truncate(query.count);
        let score = Score { distance: f32::NAN, similarity: f32::NAN, ..Score::default() };
        let found = |summary| Found { summary, score: score.clone() };
        let results = Summary::of_all(self.tx, models)?.into_iter().map(found).collect();
        Ok(SearchResults { results, ..SearchResults::default() })
    }

    /// The extractor whose data a search of parts needs.
    pub fn parts_extractor(&self, query: &Query) -> Result<Parts> {
        if meaning::is_asked(self.tx, query)? {
            meaning::check(query)?;
        }
        Parts::of(&Plan::new(self.tx, query)?.columns)
    }

    /// The default method needs only the rows near its examples, and `also` some others. Any other looks at all.
    pub(crate) fn retrieve(
        &self,
        plan: &Plan,
        filter: Option<ShapeFilter>,
        also: &[ShapeId],
    ) -> Result<Candidates> {
        let Query { method, ranking, count, .. } = plan.query;
        if !method.fuses() || ranking.norm.is_some() {
            let collection = self.index.all(self.tx, &plan.columns, ranking.norm)?;
            return Ok(Candidates { collection, allowed: None });
        }
        let favoured = || plan.misfits.as_ref().map(Misfits::close_shapes);
        let probe = Probe {
            examples: plan.vectors.iter().map(Vec::as_slice).collect(),
            members: plan
                .examples
                .iter()
                .filter_map(Located::stored_shape)
                .chain(also.iter().copied())
                .collect(),
            count: *count,
            filter,
            favoured: &favoured,
        };
        self.index.candidates(self.tx, &plan.columns, &probe)
    }
}
