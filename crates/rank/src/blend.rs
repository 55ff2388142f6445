//! Queries with several examples, counter-examples, or a size to keep to.

use akin3d_vector::Row;

use crate::ranking::keep_nearest;
use crate::{Example, Hit, Query, Ranker, Ranking, similarity};

/// How many of each example's nearest rows are weighed against the other examples.
const CANDIDATES: usize = 500;
/// Rows whose size is within this factor of the wanted one get places of their own among those.
const CLOSE_IN_SIZE: f32 = 1.25;
/// How much being near a counter-example counts, beside being far from the examples.
const PUSH: f32 = 0.5;

/// What a query asks besides its first example.
#[derive(Clone, Copy, Default)]
pub struct Blend<'a> {
    /// More examples to be near.
    pub like: &'a [Example<'a>],
    /// Examples to be far from.
    pub unlike: &'a [Example<'a>],
    /// For each row, its size over the wanted size.
    pub size_ratios: Option<&'a [f32]>,
}

impl Ranker {
    /// Answers `query` with more to go by. The descriptors reported are the first example's.
    pub fn blend<'a>(&self, query: &Query<'a>, blend: &Blend<'a>) -> Ranking {
        if blend.like.is_empty() && blend.unlike.is_empty() && blend.size_ratios.is_none() {
            return self.rank(query);
        }
        let like: Vec<_> = [query.example].into_iter().chain(blend.like).collect();
        let pool = self.candidates(query, &like, blend.size_ratios);
        let rows: Vec<Row> = (0..).zip(&pool).filter(|&(_, &is)| is).map(|(row, _)| row).collect();
        let distances = |example: &'a Example<'a>| match blend.size_ratios {
            // A size is absolute, so it is set against a likeness that is absolute too.
            Some(_) => {
                rows.iter().map(|&row| 1.0 - similarity(example, row, &self.columns)).collect()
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
        let from_unlike = |place| unlike.iter().map(|to: &Vec<f32>| to[place]).reduce(f32::min);
        let farthest = (0..rows.len()).filter_map(from_unlike).fold(0.0, f32::max);
        let hit = |(place, &row): (usize, &Row)| {
            // A geometric mean rewards being near all examples, yet keeps the copies of each first.
            let near: f32 = like.iter().map(|to| to[place].powf(1.0 / like.len() as f32)).product();
            let push = from_unlike(place).map_or(0.0, |away| PUSH * (farthest - away));
            let misfit = blend.size_ratios.map_or(0.0, |ratios| misfit(ratios[row as usize]));
            Hit { row, distance: near + push + misfit }
        };
        let mut hits = rows.iter().enumerate().map(hit).collect();
        keep_nearest(&mut hits, query.wanted);
        Ranking { hits, descriptors: self.rank(&Query { wanted: 1, ..*query }).descriptors }
    }

    /// For each row, whether it is among the nearest to some example.
    fn candidates<'a>(
        &self,
        query: &Query<'a>,
        like: &[&'a Example<'a>],
        size_ratios: Option<&[f32]>,
    ) -> Vec<bool> {
        let is_close = |(row, &ratio)| query.admits(row) && misfit(ratio) <= CLOSE_IN_SIZE.ln();
        let close = size_ratios.map(|ratios| (0..).zip(ratios).map(is_close).collect::<Vec<_>>());
        let mut pool = vec![false; query.example.collection.rows()];
        for filter in [query.filter].into_iter().chain(close.as_deref().map(Some)) {
            for &example in like {
                let wanted = query.wanted.max(CANDIDATES);
                for hit in self.rank(&Query { example, filter, wanted, ..*query }).hits {
                    pool[hit.row as usize] = true;
                }
            }
        }
        pool
    }

    /// The distance to each wanted row over their mean, since each example has a scale of its own.
    fn relative_distances(&self, query: &Query) -> Vec<f32> {
        let mut hits = self.rank(query).hits;
        hits.sort_unstable_by_key(|hit| hit.row);
        let mean = hits.iter().map(|hit| hit.distance).sum::<f32>() / hits.len() as f32;
        hits.iter().map(|hit| hit.distance / mean.max(f32::MIN_POSITIVE)).collect()
    }
}

/// Twice as large is as wrong as half as large.
fn misfit(size_ratio: f32) -> f32 {
    size_ratio.clamp(f32::MIN_POSITIVE, f32::MAX).ln().abs()
}
