//! The paper's two methods, and the equal weights that they should be compared with.
//!
//! Every answer is exact. Where few rows are wanted and the columns have sketches, it is found from
//! bounds on the distances, which hold for any weights; otherwise every distance is measured.

use akin3d_vector::{Bounds, Row};

use rayon::prelude::*;

use crate::{Contribution, Hit, Impurity, Query, Ranker, Ranking, refine};

/// Bounds pay where there are this many times as many rows as are wanted.
const SPARSE: usize = 16;
/// This many labelled rows are measured sooner than they are found among all bounds.
const FEW_LABELS: usize = 64;

/// Definition 2: ranks by the descriptor of least impurity, or the earliest of several.
pub fn selection(ranker: &Ranker, query: &Query, impurity: Impurity) -> Ranking {
    let mut descriptors = contributions(ranker, query, impurity, |_| 0.0);
    let purest = descriptors.iter_mut().min_by(|a, b| a.impurity.total_cmp(&b.impurity));
    let purest = purest.expect("a ranker has a column");
    purest.weight = 1.0;
    let term = Term { column: purest.column, weight: 1.0, dmax: 1.0 };
    Ranking { hits: nearest(query, &[term]), descriptors }
}

/// Definition 3: δ(q, o) = Σ 1 / (1 + i(f, q, k)) · d(q, o) / dmax.
pub fn combination(ranker: &Ranker, query: &Query, impurity: Impurity) -> Ranking {
    weighted_sum(query, contributions(ranker, query, impurity, |impurity| 1.0 / (1.0 + impurity)))
}

/// Definition 3 with every weight 1.
pub fn equal_weights(ranker: &Ranker, query: &Query) -> Ranking {
    weighted_sum(query, contributions(ranker, query, Impurity::Entropy, |_| 1.0))
}

fn is_bounded(query: &Query, column: usize) -> bool {
    let column = &query.example.collection.columns[column];
    query.wanted.saturating_mul(SPARSE) <= column.len() && column.is_sketched()
}

/// Shares the columns among threads where there are rows enough to pay for that.
fn for_each_column<T: Send>(
    query: &Query,
    columns: &[usize],
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let at_once =
        if query.example.collection.rows() < refine::ROWS_A_TASK { usize::MAX } else { 1 };
    columns
        .par_iter()
        .with_min_len(at_once)
        .with_max_len(at_once)
        .map(|&column| work(column))
        .collect()
}

/// Definition 1 for each descriptor, with the weight that follows from it.
fn contributions(
    ranker: &Ranker,
    query: &Query,
    impurity: Impurity,
    weight: impl Fn(f32) -> f32 + Sync,
) -> Vec<Contribution> {
    for_each_column(query, &ranker.columns, |column| {
        let nearest = nearest_labelled(query, column, ranker.k);
        let impurity =
            impurity.of(nearest.into_iter().filter_map(|row| query.training.class_of(row)));
        Contribution { column, weight: weight(impurity), impurity }
    })
}

/// The `k` training objects that one descriptor finds nearest, and of equals the earlier.
fn nearest_labelled(
    query @ Query { example, training, .. }: &Query,
    column: usize,
    k: usize,
) -> Vec<Row> {
    let rows = |nearest: Vec<(Row, _)>| nearest.into_iter().map(|(row, _)| row).collect();
    if !is_bounded(query, column) {
        let distances = example.distances(column);
        return rows(training.nearest(k, example.row, |row| distances[row as usize]));
    }
    let measure = example.measure(column);
    if training.objects().len() <= FEW_LABELS {
        return rows(training.nearest(k, example.row, measure));
    }
    let teaches = |row| Some(row) != example.row && training.class_of(row).is_some();
    let mut hits = refine::nearest(k, example.bounds(column), teaches, |row, _| measure(row));
    hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
    hits.iter().take(k).map(|hit| hit.row).collect()
}

/// One descriptor's part in a distance.
struct Term {
    column: usize,
    weight: f32,
    dmax: f32,
}

impl Term {
    /// It never falls as `distance` grows, even in floats, so it turns bounds into bounds.
    fn of(&self, distance: f32) -> f32 {
        self.weight * (distance / self.dmax)
    }

    fn add_to(&self, sums: &mut [f32], distances: &[f32]) {
        sums.iter_mut().zip(distances).for_each(|(sum, &distance)| *sum += self.of(distance));
    }
}

fn weighted_sum(query: &Query, descriptors: Vec<Contribution>) -> Ranking {
    let columns = Vec::from_iter(descriptors.iter().map(|it| it.column));
    let dmaxes = for_each_column(query, &columns, |column| dmax(query, column));
    let term = |(&Contribution { column, weight, .. }, dmax)| Term { column, weight, dmax };
    // A descriptor that sees no difference at all adds nothing.
    let terms = Vec::from_iter(descriptors.iter().zip(dmaxes).map(term).filter(|it| it.dmax > 0.0));
    Ranking { hits: nearest(query, &terms), descriptors }
}

/// The wanted rows by the sum of `terms`.
fn nearest(query: &Query, terms: &[Term]) -> Vec<Hit> {
    let (example, rows) = (query.example, query.example.collection.rows());
    if !terms.iter().any(|term| is_bounded(query, term.column)) {
        let mut sums = vec![0.0; rows];
        terms.iter().for_each(|term| term.add_to(&mut sums, example.distances(term.column)));
        return query.hits(&sums);
    }
    let sum = |side: fn(&Bounds) -> &[f32]| {
        let mut sums = vec![0.0; rows];
        terms.iter().for_each(|term| term.add_to(&mut sums, side(example.bounds(term.column))));
        sums
    };
    // These are made first, since a thread that waits for them must not take up this work meanwhile.
    terms.iter().for_each(|term| _ = example.bounds(term.column));
    let (least, most) = rayon::join(|| sum(|it| &it.least), || sum(|it| &it.most));
    let measures = Vec::from_iter(terms.iter().map(|term| example.measure(term.column)));
    refine::nearest(
        query.wanted,
        &Bounds { least, most },
        |row| query.admits(row),
        |row, reach| {
            // Each descriptor that is measured raises the sum's lower bound, until it is the sum.
            let mut sum = 0.0;
            for (done, (term, measure)) in terms.iter().zip(&measures).enumerate() {
                let least = |term: &Term| term.of(example.bounds(term.column).least[row as usize]);
                let at_least = terms[done..].iter().fold(sum, |sum, term| sum + least(term));
                if at_least > reach {
                    return at_least;
                }
                sum += term.of(measure(row));
            }
            sum
        },
    )
}

/// The largest distance to a row of the database.
fn dmax(query @ Query { example, left_out, .. }: &Query, column: usize) -> f32 {
    if !is_bounded(query, column) {
        return largest(example.distances(column), *left_out);
    }
    let is_present = |row: Row| !left_out.is_some_and(|marks| marks[row as usize]);
    refine::largest(example.bounds(column), is_present, example.measure(column))
}

fn largest(distances: &[f32], left_out: Option<&[bool]>) -> f32 {
    // Floats from 0 up are ordered as their bits are, and a maximum of integers vectorises.
    let bits = distances.iter().map(|distance| distance.to_bits().cast_signed());
    let most = match left_out {
        Some(marks) => bits.zip(marks).fold(0, |most, (d, &out)| most.max(if out { 0 } else { d })),
        None => bits.fold(0, i32::max),
    };
    f32::from_bits(most.cast_unsigned())
}
