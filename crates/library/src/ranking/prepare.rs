//! From a request to all that ranking it needs, on one state of the library.

use std::sync::Arc;

use akin3d_rank::{Example, Method, Ranker, Training};
use akin3d_store::{Scope, StoredColumn, Transaction};

use super::filter::NameTest;
use super::method::Choice;
use super::target::Located;
use super::{Filter, RankingError, SearchOptions, Target};
use crate::nearby::{self, Fetcher, Reach};
use crate::{Collection, Library, Result, ShapeId, cache};

/// Which shapes an answer may be about, and so which of a remote library's are fetched.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    /// The nearest that pass the filter.
    Nearest,
    /// The nearest that have a label.
    NearestLabelled,
    /// Any.
    All,
}

/// A request that is ready to be ranked.
pub(super) struct Prepared<'a> {
    pub records: &'a Transaction<'a>,
    pub collection: &'a Collection,
    pub ranker: Ranker,
    pub training: &'a Training,
    pub targets: &'a [Located<'a>],
    /// One for each target.
    pub examples: &'a [Example<'a>],
    /// How many of the examples, from the first, the results should be like.
    pub liked: usize,
    pub filter: &'a Filter,
    pub names: NameTest,
    /// The shapes that pass the filter, where they had to be found already.
    pub passing: Option<Vec<ShapeId>>,
}

impl Library {
    pub(super) fn prepare<T>(
        &self,
        (like, unlike): (&[Target], &[Target]),
        options: &SearchOptions,
        among: Among,
        answer: impl FnOnce(&Prepared) -> Result<T>,
    ) -> Result<T> {
        if like.is_empty() {
            return Err(RankingError::BadOption("give a model to search with".into()).into());
        }
        let SearchOptions { method, filter, ranking, .. } = options;
        let names = filter.name_test()?;
        self.store.read(|records| {
            let targets = like.iter().chain(unlike).map(|target| target.locate(records));
            let targets = targets.collect::<Result<Vec<_>>>()?;
            let used = columns_for(records, options, &targets)?;
            let stored = cache::choose(records, &used)?;
            let vectors_in = |collection: &Collection| -> Result<Vec<_>> {
                targets.iter().map(|target| target.vectors(records, collection)).collect()
            };
            let (collection, vectors, passing);
            if let Some(seeds) = seeds(records, &stored, options, among, &targets)? {
                let wanted_in = |scope: Scope| match among {
                    Among::NearestLabelled => labelled(records, scope).map(Some),
                    _ => filter.passing_shapes(&names, records, scope),
                };
                let part = Collection::of_shapes(records, &stored, &seeds)?;
                vectors = vectors_in(&part)?;
                let fetcher = Fetcher { records, stored: &stored, reach: Reach::TO_SEARCH };
                let (part, wanted) =
                    fetcher.add_for_search(part, &vectors, options.count, wanted_in)?;
                (collection, passing) = (Arc::new(part), wanted);
            } else {
                (collection, passing) = (self.collection_of(records, stored, ranking.norm)?, None);
                vectors = vectors_in(&collection)?;
            }

            let collection = &*collection;
            let mut ranker = ranking.ranker(method, &used, &collection.columns);
            let graph = collection.graph_for(&ranker);
            let space =
                akin3d_rank::Collection { columns: &collection.columns, graphs: graph.as_slice() };
            self.order_by_merit(records, collection, &mut ranker)?;
            let example = |(target, vectors): (&Located, _)| {
                let row = target.stored_shape().and_then(|shape| collection.row_of(shape));
                row.map_or_else(|| space.example(vectors), |row| space.member(row))
            };
            // A member whose file has changed has no row, yet its label is still its own.
            let changed = targets.iter().filter(|target| target.is_mesh());
            let own = changed.filter_map(|it| collection.row_of(it.member.as_ref()?.shape));
            answer(&Prepared {
                records,
                collection,
                ranker,
                training: &collection.training(records)?.without(&Vec::from_iter(own)),
                targets: &targets,
                examples: &Vec::from_iter(targets.iter().zip(vectors).map(example)),
                liked: like.len(),
                filter,
                names,
                passing,
            })
        })
    }
}

/// The names of the columns to rank by.
fn columns_for(
    records: &Transaction,
    options: &SearchOptions,
    targets: &[Located],
) -> Result<Vec<String>> {
    let mut ranking = options.ranking.clone();
    ranking.descriptors = ranking.descriptors.or_else(|| targets[0].vector_names());
    let mut choice = Choice::new(records, &ranking)?;
    if targets.iter().any(Located::is_mesh) {
        choice.prefer_computed(&options.method);
    }
    choice.columns_for(&options.method)
}

/// The shapes that no code would find, if the request can be answered from part of the library.
fn seeds(
    records: &Transaction,
    stored: &[StoredColumn],
    options: &SearchOptions,
    among: Among,
    targets: &[Located],
) -> Result<Option<Vec<ShapeId>>> {
    let SearchOptions { method, ranking, count, same_size, .. } = options;
    let is_local = *method == Method::Default && ranking.norm.is_none() && !same_size;
    if !is_local || among == Among::All || *count > Reach::TO_SEARCH.followed {
        return Ok(None);
    }
    let own = targets.iter().filter_map(Located::stored_shape);
    Ok(nearby::unlinked_shapes(records, stored)?.map(|shapes| own.chain(shapes).collect()))
}

fn labelled(records: &Transaction, scope: Scope) -> Result<Vec<ShapeId>> {
    let mut shapes = Vec::new();
    records.each_class(scope, |shape, _| shapes.push(shape))?;
    Ok(shapes)
}
