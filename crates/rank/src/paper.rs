//! The paper's two methods, and the equal weights that they should be compared with.
//!
//! Every answer is exact. If few rows are wanted and the columns are quantised, it is found from
//! bounds on the distances, which hold for any weights. Otherwise every distance is computed.

use akin3d_vector::{Bounds, Row};
use rayon::prelude::*;

use crate::{Class, Contribution, Hit, Impurity, Query, Ranking, refine, top_k};

/// Bounds save time only if there are at least this many rows for each wanted one.
const MIN_ROWS_PER_HIT: usize = 16;
/// Up to this many labelled rows, measuring them all is quicker than scanning the bounds.
const FEW_LABELS: usize = 64;

/// Definition 1: each descriptor's impurity among the `k` nearest training objects. Weights are 1.
pub fn impurities(query: &Query, columns: &[usize], k: usize, kind: Impurity) -> Vec<Contribution> {
    for_each_column(query, columns, |column| {
        let impurity = kind.of(nearest_classes(query, column, k));
        Contribution { column, weight: 1.0, impurity }
    })
}

/// Definition 2: ranks by the descriptor of least impurity, or the earliest of several.
pub fn selection(query: &Query, mut descriptors: Vec<Contribution>) -> Ranking {
    descriptors.iter_mut().for_each(|it| it.weight = 0.0);
    let purest = descriptors.iter_mut().min_by(|a, b| a.impurity.total_cmp(&b.impurity));
    let purest = purest.expect("a ranker has a column");
    purest.weight = 1.0;
    let term = Term { column: purest.column, weight: 1.0, dmax: 1.0 };
    Ranking { hits: nearest(query, &[term]), descriptors }
}

/// Definition 3: δ(q, o) = Σ 1 / (1 + i(f, q, k)) · d(q, o) / dmax.
pub fn combination(query: &Query, mut descriptors: Vec<Contribution>) -> Ranking {
    descriptors.iter_mut().for_each(|it| it.weight = 1.0 / (1.0 + it.impurity));
    weighted_sum(query, descriptors)
}

fn is_bounded(query: &Query, column: usize) -> bool {
    let column = &query.example.collection.columns[column];
    query.wanted.saturating_mul(MIN_ROWS_PER_HIT) <= column.len() && column.is_quantized()
}

/// Runs `work` for each column, in parallel only if there are enough rows to pay for the threads.
fn for_each_column<T: Send>(
    query: &Query,
    columns: &[usize],
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    if query.example.collection.rows() < refine::ROWS_PER_TASK {
        return columns.iter().copied().map(work).collect();
    }
    columns.par_iter().with_max_len(1).map(|&column| work(column)).collect()
}

/// The classes of the `k` training objects nearest by one descriptor. Ties go to the earlier row.
fn nearest_classes(query: &Query, column: usize, k: usize) -> Vec<Class> {
    let Query { example, training, .. } = query;
    let classes = |nearest: Vec<(Row, Class)>| nearest.into_iter().map(|it| it.1).collect();
    if !is_bounded(query, column) {
        let distances = example.distances(column);
        return classes(training.nearest(k, example.row, |row| distances[row as usize]));
    }
    let measure = example.measure(column);
    if training.objects().len() <= FEW_LABELS {
        return classes(training.nearest(k, example.row, measure));
    }
    let is_labelled = |row| query.class_of(row).is_some();
    let mut hits = refine::nearest(k, example.bounds(column), is_labelled, |row, _| measure(row));
    top_k::select(&mut hits, k);
    hits.iter().filter_map(|hit| query.class_of(hit.row)).collect()
}

/// One descriptor's part in a distance.
struct Term {
    column: usize,
    weight: f32,
    dmax: f32,
}

impl Term {
    /// Monotonic in `distance`, even after rounding, so it maps bounds to bounds.
    fn of(&self, distance: f32) -> f32 {
        self.weight * (distance / self.dmax)
    }
}

/// Ranks by Σ weight · d(q, o) / dmax.
pub fn weighted_sum(query: &Query, descriptors: Vec<Contribution>) -> Ranking {
    let columns = Vec::from_iter(descriptors.iter().map(|it| it.column));
    let dmaxes = for_each_column(query, &columns, |column| dmax(query, column));
    let term = |(&Contribution { column, weight, .. }, dmax)| Term { column, weight, dmax };
    // A descriptor whose distances are all 0 adds nothing, and would divide by 0.
    let terms = Vec::from_iter(descriptors.iter().zip(dmaxes).map(term).filter(|it| it.dmax > 0.0));
    Ranking { hits: nearest(query, &terms), descriptors }
}

/// For each row, the sum of `terms` over the values that `values` gives for each term's column.
fn sums<'a>(rows: usize, terms: &[Term], values: impl Fn(usize) -> &'a [f32]) -> Vec<f32> {
    let mut sums = vec![0.0; rows];
    for term in terms {
        sums.iter_mut().zip(values(term.column)).for_each(|(sum, &value)| *sum += term.of(value));
    }
    sums
}

/// The wanted rows by the sum of `terms`.
fn nearest(query: &Query, terms: &[Term]) -> Vec<Hit> {
    let (example, rows) = (query.example, query.example.collection.rows());
    if !terms.iter().any(|term| is_bounded(query, term.column)) {
        return query.hits(&sums(rows, terms, |column| example.distances(column)));
    }
    // Cached before the join: a thread that fills the cache could steal a task that waits for it.
    terms.iter().for_each(|term| _ = example.bounds(term.column));
    let (lower, upper) = rayon::join(
        || sums(rows, terms, |column| &example.bounds(column).lower),
        || sums(rows, terms, |column| &example.bounds(column).upper),
    );
    let measures = Vec::from_iter(terms.iter().map(|term| example.measure(term.column)));
    // Replaces lower bounds by exact distances one at a time, and stops once the sum passes `limit`.
    let measure_sum = |row: Row, limit: f32| {
        let mut sum = 0.0;
        for (done, (term, measure)) in terms.iter().zip(&measures).enumerate() {
            let lower = |term: &Term| term.of(example.bounds(term.column).lower[row as usize]);
            let at_least = terms[done..].iter().fold(sum, |sum, term| sum + lower(term));
            if at_least > limit {
                return at_least;
            }
            sum += term.of(measure(row));
        }
        sum
    };
    refine::nearest(query.wanted, &Bounds { lower, upper }, |row| query.admits(row), measure_sum)
}

/// The largest distance to a row of the database.
fn dmax(query @ Query { example, left_out, .. }: &Query, column: usize) -> f32 {
    if !is_bounded(query, column) {
        return largest(example.distances(column), *left_out);
    }
    refine::largest(example.bounds(column), |row| query.is_present(row), example.measure(column))
}

fn largest(distances: &[f32], left_out: Option<&[bool]>) -> f32 {
    // Non-negative floats sort as their bits do, and a maximum of integers vectorises.
    let bits = distances.iter().map(|distance| distance.to_bits().cast_signed());
    let max = match left_out {
        Some(marks) => bits.zip(marks).fold(0, |max, (d, &out)| max.max(if out { 0 } else { d })),
        None => bits.fold(0, i32::max),
    };
    f32::from_bits(max.cast_unsigned())
}
