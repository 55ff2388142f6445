//! Queries with several examples, counter-examples, or a target size.

use akin3d_vector::Row;
use rayon::prelude::*;

use crate::{Contribution, Example, Hit, Query, Ranker, Ranking, Similarity, top_k};

/// How many of each example's nearest rows are weighed against the other examples.
const CANDIDATES: usize = 500;
/// Rows whose size is within this factor of the wanted one get a candidate list of their own.
const CLOSE_IN_SIZE: f32 = 1.25;
/// The weight of the penalty for being near a counter-example.
const UNLIKE_WEIGHT: f32 = 0.5;

/// What a query asks besides its first example.
#[derive(Clone, Copy, Default)]
pub struct Blend<'a> {
    /// More examples to be near.
    pub like: &'a [Example<'a>],
    /// Examples to be far from.
    pub unlike: &'a [Example<'a>],
    /// For each row, the absolute logarithm of its size over the wanted size.
    pub size_misfits: Option<&'a [f32]>,
}

impl Blend<'_> {
    /// Whether a row with this misfit is a candidate for its size as well as for its shape.
    pub fn is_close_in_size(misfit: f32) -> bool {
        misfit <= CLOSE_IN_SIZE.ln()
    }
}

impl Ranker {
    /// Answers `query` together with `blend`. The descriptors reported are the first example's.
    pub fn blend<'a>(&self, query: &Query<'a>, blend: &Blend<'a>) -> Ranking {
        if blend.like.is_empty() && blend.unlike.is_empty() && blend.size_misfits.is_none() {
            return self.rank(query);
        }
        let like: Vec<_> = [query.example].into_iter().chain(blend.like).collect();
        let (pool, descriptors) = self.candidates(query, &like, blend.size_misfits);
        let rows: Vec<Row> = (0..).zip(&pool).filter(|&(_, &is)| is).map(|(row, _)| row).collect();
        let distances = |example: &'a Example<'a>| match blend.size_misfits {
            // The size penalty has a fixed scale, so it is added to a distance that has one too.
            Some(_) => {
                let similarity = Similarity::new(example, &self.columns);
                rows.par_iter().with_min_len(64).map(|&row| 1.0 - similarity.of(row)).collect()
            }
            None => self.relative_distances(&Query {
                example,
                filter: Some(&pool),
                wanted: rows.len(),
                ..*query
            }),
        };
        let like: Vec<Vec<f32>> = like.into_iter().map(distances).collect();
        let unlike: Vec<Vec<f32>> = blend.unlike.iter().map(distances).collect();
        let from_unlike = |index| unlike.iter().map(|to: &Vec<f32>| to[index]).reduce(f32::min);
        let farthest = (0..rows.len()).filter_map(from_unlike).fold(0.0, f32::max);
        let hit = |(index, &row): (usize, &Row)| {
            // A geometric mean rewards being near all examples, yet keeps the copies of each first.
            let near: f32 = like.iter().map(|to| to[index].powf(1.0 / like.len() as f32)).product();
            let unlike_penalty =
                from_unlike(index).map_or(0.0, |away| UNLIKE_WEIGHT * (farthest - away));
            let size_penalty = blend.size_misfits.map_or(0.0, |misfits| misfits[row as usize]);
            Hit { row, distance: near + unlike_penalty + size_penalty }
        };
        let mut hits = rows.iter().enumerate().map(hit).collect();
        top_k::select_with_ties(&mut hits, query.wanted);
        Ranking { hits, descriptors }
    }

    /// For each row, whether it is among the nearest to some example; and the first one's descriptors.
    fn candidates<'a>(
        &self,
        query: &Query<'a>,
        like: &[&'a Example<'a>],
        size_misfits: Option<&[f32]>,
    ) -> (Vec<bool>, Vec<Contribution>) {
        let is_close = |(row, &misfit)| Blend::is_close_in_size(misfit) && query.admits(row);
        let close =
            size_misfits.map(|misfits| (0..).zip(misfits).map(is_close).collect::<Vec<_>>());
        let (mut pool, mut first) = (vec![false; query.example.collection.rows()], None);
        for filter in [query.filter].into_iter().chain(close.as_deref().map(Some)) {
            for &example in like {
                let wanted = query.wanted.max(CANDIDATES);
                let ranking = self.rank(&Query { example, filter, wanted, ..*query });
                ranking.hits.iter().for_each(|hit| pool[hit.row as usize] = true);
                first.get_or_insert(ranking.descriptors);
            }
        }
        (pool, first.unwrap_or_default())
    }

    /// The distances in row order, divided by their mean, since each example has its own scale.
    fn relative_distances(&self, query: &Query) -> Vec<f32> {
        let mut hits = self.rank(query).hits;
        hits.sort_unstable_by_key(|hit| hit.row);
        let mean = hits.iter().map(|hit| hit.distance).sum::<f32>() / hits.len() as f32;
        hits.iter().map(|hit| hit.distance / mean.max(f32::MIN_POSITIVE)).collect()
    }
}
