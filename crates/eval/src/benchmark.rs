//! Evaluates ranking methods over every query of a protocol.

use std::cell::OnceCell;

use akin3d_rank::{Class, Collection, Example, Method, Query, Ranker};
use rayon::prelude::*;

use crate::measures::Ranks;
use crate::outcome::{Score, Tally};
use crate::protocol::Split;
use crate::{Item, Outcome, Protocol, best_first, descriptor_r_precisions};

/// Queries are scored in batches and summed in order, so results do not depend on the thread count.
const BATCH: usize = 64;

/// A collection with true classes.
#[derive(Clone, Copy)]
pub struct Benchmark<'a> {
    /// The vectors.
    pub collection: Collection<'a>,
    /// The objects. Of two at one distance from a query, the earlier is ranked first.
    pub items: &'a [Item],
}

/// A source of rankings.
#[derive(Clone, Debug, PartialEq)]
pub enum Contender<'a> {
    /// A method. Selection's ties are broken by R-precision on the training set.
    Ranker(Ranker),
    /// For each query, whichever of these columns has the best R-precision: the upper bound of
    /// selection.
    Oracle(Vec<usize>),
    /// Given distances, with the one from item i to item j at i × items + j.
    Matrix(&'a [f32]),
}

/// A split, with the state that all its queries share.
pub(crate) struct Round<'a> {
    pub split: &'a Split,
    pub database: Vec<u32>,
    pub contenders: Vec<Contender<'a>>,
}

impl Benchmark<'_> {
    /// Each contender's outcome, or nothing if no query has another member of its class to find.
    ///
    /// A query's distances are reused by every split and contender, and no full matrix is held.
    /// `progress` receives the number of queries done and the total, and may stop the work.
    pub fn evaluate<E>(
        &self,
        protocol: &Protocol,
        contenders: &[Contender],
        mut progress: impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<Option<Vec<Outcome>>, E> {
        let splits = protocol.splits(self.items, self.collection.rows());
        let rounds = self.rounds(&splits, contenders);
        let queries: Vec<(u32, Class)> =
            (0..).zip(self.items).filter_map(|(index, item)| Some((index, item.class?))).collect();
        let mut tallies = vec![Tally::default(); contenders.len()];
        for (batch, done) in queries.chunks(BATCH).zip((0..).step_by(BATCH)) {
            progress(done, queries.len())?;
            let ask = |&(query, _): &(u32, Class)| {
                let example = self.collection.member(self.items[query as usize].row);
                rounds.iter().map(|round| self.scores(query, &example, round)).collect()
            };
            let answers: Vec<Vec<Vec<Score>>> = batch.par_iter().map(ask).collect();
            for (&query, answer) in batch.iter().zip(answers) {
                for (split, scores) in answer.iter().enumerate() {
                    for (tally, score) in tallies.iter_mut().zip(scores) {
                        tally.add(split, query, score);
                    }
                }
            }
        }
        Ok(tallies.into_iter().map(Tally::outcome).collect())
    }

    pub(crate) fn rounds<'a>(
        &self,
        splits: &'a [Split],
        contenders: &[Contender<'a>],
    ) -> Vec<Round<'a>> {
        let selects = |ranker: &Ranker| matches!(ranker.method, Method::Selection(_));
        let selectable = |column: &usize| {
            contenders.iter().any(|contender| match contender {
                Contender::Ranker(ranker) => selects(ranker) && ranker.columns.contains(column),
                _ => false,
            })
        };
        let columns: Vec<usize> = (0..self.collection.columns.len()).filter(selectable).collect();
        let trainings: Vec<_> = splits.iter().map(|split| &split.training).collect();
        let r_precisions = descriptor_r_precisions(self.collection, &columns, &trainings);
        let round = |(split, r_precisions): (&'a Split, Vec<f64>)| {
            let mut contenders = contenders.to_vec();
            for contender in &mut contenders {
                if let Contender::Ranker(ranker) = contender
                    && selects(ranker)
                {
                    let score = |column| r_precisions[columns.partition_point(|&c| c < column)];
                    ranker.columns = best_first(&ranker.columns, score);
                }
            }
            let present = |&item: &u32| !split.left_out[self.items[item as usize].row as usize];
            let database = (0..self.items.len() as u32).filter(present).collect();
            Round { split, database, contenders }
        };
        splits.iter().zip(r_precisions).map(round).collect()
    }

    /// One score for each contender, or none if `query` is not a query in this round.
    fn scores(&self, query: u32, example: &Example, round: &Round) -> Vec<Score> {
        let Ok(own_place) = round.database.binary_search(&query) else { return Vec::new() };
        let mut database = round.database.clone();
        database.remove(own_place);
        let item = |index: u32| self.items[index as usize];
        let relevant: Vec<u32> =
            database.iter().copied().filter(|&i| item(i).class == item(query).class).collect();
        if relevant.is_empty() {
            return Vec::new();
        }
        let score = |places: Ranks| Score {
            measures: places.measures(),
            precision_by_recall: places.precision_by_recall(),
        };
        let by_row = |distances: &[f32]| {
            score(Ranks::find(&database, &relevant, |i| distances[item(i).row as usize]))
        };
        let singles = vec![OnceCell::new(); self.collection.columns.len()];
        let single =
            |&column: &usize| *singles[column].get_or_init(|| by_row(example.distances(column)));
        let Split { training, left_out } = round.split;
        let request = Query { left_out: Some(left_out), ..Query::new(example, training) };
        let run = |contender: &Contender| match contender {
            Contender::Ranker(ranker) => by_row(&distances_by_row(ranker, &request)),
            Contender::Oracle(columns) => {
                let merit = |score: &Score| (score.measures.r_precision, score.measures.map);
                let better = |a: Score, b: Score| if merit(&b) > merit(&a) { b } else { a };
                columns.iter().map(single).reduce(better).expect("the oracle has a column")
            }
            Contender::Matrix(matrix) => {
                let distances = &matrix[query as usize * self.items.len()..];
                score(Ranks::find(&database, &relevant, |i| distances[i as usize]))
            }
        };
        round.contenders.iter().map(run).collect()
    }
}

/// The ranker's distance to each row; infinite for rows that it did not return.
pub fn distances_by_row(ranker: &Ranker, query: &Query) -> Vec<f32> {
    let mut distances = vec![f32::INFINITY; query.example.collection.rows()];
    for hit in ranker.rank(query).hits {
        distances[hit.row as usize] = hit.distance;
    }
    distances
}
