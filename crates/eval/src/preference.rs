//! The precomputed ranking of descriptors that breaks selection's ties.

use akin3d_rank::{Collection, Training};
use akin3d_vector::Row;
use rayon::prelude::*;

use crate::measures::Ranks;

/// Past this many pairs of labelled rows, an even sample of the rows serves as the queries.
const MAX_PAIRS: usize = 4_000_000;
const MIN_QUERIES: usize = 100;

/// For each training set, the mean R-precision of each of `columns` among that set's own objects.
pub fn descriptor_r_precisions(
    collection: Collection,
    columns: &[usize],
    trainings: &[&Training],
) -> Vec<Vec<f64>> {
    let mut rows: Vec<Row> = Vec::new();
    let mut seen = vec![false; collection.rows()];
    for &(row, _) in trainings.iter().flat_map(|training| training.objects()) {
        if !std::mem::replace(&mut seen[row as usize], true) {
            rows.push(row);
        }
    }
    let queries = (MAX_PAIRS / rows.len().max(1)).max(MIN_QUERIES);
    let step = rows.len().div_ceil(queries).max(1);
    let score = |&query: &Row| {
        let distances_by = |&index: &usize| {
            let column = &collection.columns[index];
            let probe = column.space.probe(column.vector(query));
            let mut distances = vec![0.0; column.len()];
            for &row in &rows {
                distances[row as usize] = probe.distance(column.vector(row));
            }
            distances
        };
        let distances: Vec<_> = columns.iter().map(distances_by).collect();
        trainings.iter().map(|training| r_precisions(query, training, &distances)).collect()
    };
    let scores: Vec<Vec<_>> = rows.par_iter().step_by(step).map(score).collect();
    let means = |set: usize| {
        let asked: Vec<&Vec<f64>> = scores.iter().filter_map(|query| query[set].as_ref()).collect();
        let sum = |column: usize| asked.iter().map(|query| query[column]).sum::<f64>();
        (0..columns.len()).map(|column| sum(column) / asked.len().max(1) as f64).collect()
    };
    (0..trainings.len()).map(means).collect()
}

/// Nothing if `query` is not in the training set, or is alone in its class.
fn r_precisions(query: Row, training: &Training, distances: &[Vec<f32>]) -> Option<Vec<f64>> {
    let objects = training.objects();
    let class = training.class_of(query)?;
    let others: Vec<u32> =
        (0..objects.len() as u32).filter(|&other| objects[other as usize].0 != query).collect();
    let relevant: Vec<u32> =
        others.iter().copied().filter(|&other| objects[other as usize].1 == class).collect();
    let score = |distances: &Vec<f32>| {
        let distance = |other: u32| distances[objects[other as usize].0 as usize];
        Ranks::find(&others, &relevant, distance).r_precision()
    };
    (!relevant.is_empty()).then(|| distances.iter().map(score).collect())
}

/// `columns` by falling score; those of equal score keep their order.
pub fn best_first(columns: &[usize], score: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut columns = columns.to_vec();
    columns.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    columns
}
