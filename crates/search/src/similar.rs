//! The retriever of similar shapes: it ranks the candidates by their vectors.

use std::sync::Arc;

use akin3d_index::Candidates;
use akin3d_model::Result;
use akin3d_rank::{
    self as rank, Blend, Example, Graph, Method, Ranker, Ranking, Similarity, Training,
};
use akin3d_store::{Scope, Store, Transaction};

use crate::hydrate::hydrate;
use crate::merit::order_by_merit;
use crate::plan::Plan;
use crate::query::Query;
use crate::results::{DescriptorUse, Hit, Score};
use crate::shared::Match;
use crate::target::Located;
use crate::verify::MAX_VERIFIED;

/// As many rows as the default ranking finds with no more effort than ten.
const SHORTLIST: usize = 500;

type Uses = Vec<(String, DescriptorUse)>;

/// A plan's ranker, ready to run on its candidates.
pub(crate) struct Similar<'a> {
    tx: &'a Transaction<'a>,
    plan: &'a Plan<'a>,
    candidates: &'a Candidates,
    graph: Option<Arc<Graph>>,
    pub ranker: Ranker,
    pub training: Arc<Training>,
}

impl<'a> Similar<'a> {
    pub fn new(
        store: &Store,
        tx: &'a Transaction,
        plan: &'a Plan,
        candidates: &'a Candidates,
    ) -> Result<Self> {
        let (Query { method, ranking, .. }, collection) = (plan.query, &candidates.collection);
        let columns = Vec::from_iter(0..plan.columns.len());
        let mut ranker = Ranker { method: method.clone(), k: ranking.k, columns };
        let graph = collection.graph_for(&ranker);
        order_by_merit(store, tx, collection, &mut ranker)?;
        let mut training = collection.training(tx)?;
        // A member whose file has changed has no row, yet its label is still its own.
        let changed = plan.examples.iter().filter(|it| it.is_mesh()).flat_map(|it| &it.member);
        let own = Vec::from_iter(changed.filter_map(|model| collection.row_of(model.shape)));
        if !own.is_empty() {
            training = training.without(&own).into_owned().into();
        }
        Ok(Self { tx, plan, candidates, graph, ranker, training })
    }

    pub fn examples(&self) -> Vec<Example<'_>> {
        let collection = &self.candidates.collection;
        let space =
            rank::Collection { columns: &collection.columns, graphs: self.graph.as_slice() };
        let example = |(located, vectors): (&Located, &Vec<Vec<u8>>)| {
            let row = located.stored_shape().and_then(|shape| collection.row_of(shape));
            row.map_or_else(|| space.example(vectors.clone()), |row| space.member(row))
        };
        self.plan.examples.iter().zip(&self.plan.vectors).map(example).collect()
    }

    /// The nearest shapes that pass the filter, and the part that each descriptor played.
    pub fn score(&self) -> Result<(Vec<Hit>, Uses)> {
        let (query, collection, examples) =
            (self.plan.query, &self.candidates.collection, self.examples());
        // Parts go by similarity, which puts the wholes in another order than their distance does.
        // Verifying may change the order too, which must not depend on how many are wanted.
        let wanted = query.count.max(if query.parts { SHORTLIST } else { MAX_VERIFIED });
        let shortlist = self.filter_shortlist(&examples, wanted)?;
        let mask = if shortlist.is_some() { None } else { self.mask()? };
        let Ranking { hits, descriptors: mut contributions } =
            shortlist.unwrap_or_else(|| self.rank(&examples, mask.as_deref(), wanted));

        contributions.sort_by_key(|contribution| contribution.column);
        let mut descriptors = Vec::new();
        for rank::Contribution { column, weight, impurity } in contributions {
            let (name, count) =
                (collection.columns[column].name.clone(), query.nearest_by_descriptor);
            let mut nearest = Vec::new();
            if count > 0 {
                let method = Method::Descriptor(name.clone());
                let alone = Ranker { method, k: self.ranker.k, columns: vec![column] };
                let rows = alone.rank(&self.request(&examples, mask.as_deref(), count)).hits;
                nearest =
                    hydrate(self.tx, self.plan, self.hits(&examples, &rows, &[column]), count)?;
            }
            descriptors.push((name, DescriptorUse { weight, impurity, nearest }));
        }
        Ok((self.hits(&examples, &hits, &self.ranker.columns), descriptors))
    }

    /// The rows as shapes, each with its similarity by `columns`.
    pub fn hits(&self, examples: &[Example], rows: &[rank::Hit], columns: &[usize]) -> Vec<Hit> {
        // A sum's last digit depends on its order, and selection's order depends on the library.
        let mut columns = columns.to_vec();
        columns.sort_unstable();
        let liked = &examples[..self.plan.query.like.len()];
        let liked = Vec::from_iter(liked.iter().map(|it| Similarity::new(it, &columns)));
        let hit = |&rank::Hit { row, distance }| {
            let similarity = liked.iter().map(|it| it.of(row)).fold(0.0, f32::max);
            (
                self.candidates.collection.shape(row),
                Score { distance, similarity, ..Score::default() },
            )
        };
        rows.iter().map(hit).collect()
    }

    /// A filter changes no distance of a plain search. So if enough of the nearest rows pass it, they
    /// are the answer, and the rest of a large library need not be tested.
    fn filter_shortlist(&self, examples: &[Example], wanted: usize) -> Result<Option<Ranking>> {
        let (Plan { query, matcher, .. }, collection) = (self.plan, &self.candidates.collection);
        let is_plain = examples.len() == 1 && !query.same_size && query.nearest_by_descriptor == 0;
        let is_open = !matcher.allows_all() && self.candidates.allowed.is_none();
        if !(is_open && is_plain && wanted < SHORTLIST && collection.rows() > 10 * SHORTLIST) {
            return Ok(None);
        }
        let mut ranking = self.rank(examples, None, SHORTLIST);
        ranking.hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut passing = Vec::<rank::Hit>::new();
        for batch in std::mem::take(&mut ranking.hits).chunks(4 * wanted.max(8)) {
            if passing.len() > wanted && passing[wanted].distance < batch[0].distance {
                break;
            }
            let shapes = Vec::from_iter(batch.iter().map(|hit| collection.shape(hit.row)));
            let allowed = matcher.shapes(self.tx, Scope::These(&shapes))?;
            passing.extend(batch.iter().filter(|hit| allowed.contains(&collection.shape(hit.row))));
            // A filter that none of the very nearest pass is likely to be narrow.
            if passing.is_empty() {
                break;
            }
        }
        // One of them may be the example itself.
        Ok((passing.len() > wanted).then_some(Ranking { hits: passing, ..ranking }))
    }

    /// For each row, whether it passes the filter; `None` if all do.
    fn mask(&self) -> Result<Option<Vec<bool>>> {
        let Candidates { collection, allowed } = self.candidates;
        Ok(match allowed {
            Some(allowed) => Some(collection.mask(allowed)),
            None if self.plan.matcher.allows_all() => None,
            None => Some(collection.mask(&self.plan.matcher.shapes(self.tx, Scope::All)?)),
        })
    }

    fn request<'q>(
        &'q self,
        examples: &'q [Example],
        mask: Option<&'q [bool]>,
        count: usize,
    ) -> rank::Query<'q> {
        // The examples' own rows may hold nothing but the examples.
        let wanted = count.saturating_add(examples.len());
        rank::Query { filter: mask, wanted, ..rank::Query::new(&examples[0], &self.training) }
    }

    fn rank(&self, examples: &[Example], mask: Option<&[bool]>, count: usize) -> Ranking {
        let size_misfits =
            self.plan.misfits.as_ref().map(|misfits| misfits.by_row(&self.candidates.collection));
        let (like, unlike) = examples.split_at(self.plan.query.like.len());
        let blend = Blend { like: &like[1..], unlike, size_misfits: size_misfits.as_deref() };
        self.ranker.blend(&self.request(examples, mask, count), &blend)
    }

    /// Puts the matches of `tiers` before the other `hits`, with their verdicts.
    pub fn put_first(&self, tiers: &[Vec<Match>], hits: &mut Vec<Hit>) {
        if tiers.is_empty() {
            return;
        }
        let (examples, collection) = (self.examples(), &self.candidates.collection);
        let own = self.plan.examples[0].stored_shape();
        let is_other =
            |hit: &&Hit| Some(hit.0) != own && tiers.iter().flatten().all(|it| it.shape != hit.0);
        let nearest_other = hits.iter().filter(is_other).map(|hit| hit.1.distance).reduce(f32::min);
        // Distances never fall down the list, so a match is no farther than what follows it.
        let mut distance = nearest_other
            .unwrap_or_else(|| hits.iter().map(|hit| hit.1.distance).fold(0.0, f32::max));
        for (tier, alike) in tiers.iter().enumerate().rev() {
            let farthest = distance;
            for &Match { shape, relation, .. } in alike {
                let ranked = hits.iter().position(|hit| hit.0 == shape).map(|at| hits.remove(at));
                let unranked = || {
                    let hit = rank::Hit { row: collection.row_of(shape)?, distance: farthest };
                    self.hits(&examples, &[hit], &self.ranker.columns).pop()
                };
                let Some((_, score)) = ranked.or_else(unranked) else { continue };
                let score =
                    Score { distance: score.distance.min(farthest), tier: Some(tier), ..score };
                distance = distance.min(score.distance);
                hits.push((shape, relation.map_or(score.clone(), |it| score.with(it))));
            }
        }
    }
}
