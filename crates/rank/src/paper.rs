//! The paper's two methods, and the equal weights that they should be compared with.
//!
//! Every answer is exact. Where few rows are wanted and the columns have sketches, it is found from
//! bounds on the distances, which hold for any weights; otherwise every distance is measured.

use akin3d_vector::Row;

use crate::{Contribution, Hit, Impurity, Query, Ranker, Ranking, refine};

/// Bounds pay where there are this many times as many rows as are wanted.
const SPARSE: usize = 16;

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

pub fn equal_weights(ranker: &Ranker, query: &Query) -> Ranking {
    weighted_sum(query, contributions(ranker, query, Impurity::Entropy, |_| 1.0))
}

fn is_bounded(query: &Query, column: usize) -> bool {
    let column = &query.example.collection.columns[column];
    query.wanted.saturating_mul(SPARSE) <= column.len() && column.is_sketched()
}

/// Definition 1 for each descriptor, with the weight that follows from it.
fn contributions(
    ranker: &Ranker,
    query @ Query { example, training, .. }: &Query,
    impurity: Impurity,
    weight: impl Fn(f32) -> f32,
) -> Vec<Contribution> {
    let contribution = |&column| {
        let nearest = if training.is_empty() {
            Vec::new()
        } else if is_bounded(query, column) {
            let bounds = example.bounds(column);
            let others = training.objects().iter().filter(|&&(row, _)| Some(row) != example.row);
            let others = others.map(|&(row, _)| (row, bounds[row as usize][0]));
            let mut hits = refine::nearest(ranker.k, others, example.measure(column));
            hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
            hits.iter().take(ranker.k).filter_map(|hit| training.class_of(hit.row)).collect()
        } else {
            let distances = example.distances(column);
            let nearest = training.nearest(ranker.k, example.row, |row| distances[row as usize]);
            nearest.into_iter().map(|(_, class)| class).collect()
        };
        let impurity = impurity.of(nearest);
        Contribution { column, weight: weight(impurity), impurity }
    };
    ranker.columns.iter().map(contribution).collect()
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

    fn add_to(&self, sums: &mut [f32], distances: impl Iterator<Item = f32>) {
        sums.iter_mut().zip(distances).for_each(|(sum, distance)| *sum += self.of(distance));
    }
}

fn weighted_sum(query: &Query, descriptors: Vec<Contribution>) -> Ranking {
    let term =
        |&Contribution { column, weight, .. }| Term { column, weight, dmax: dmax(query, column) };
    // A descriptor that sees no difference at all adds nothing.
    let terms = Vec::from_iter(descriptors.iter().map(term).filter(|term| term.dmax > 0.0));
    Ranking { hits: nearest(query, &terms), descriptors }
}

/// The wanted rows by the sum of `terms`.
fn nearest(query: &Query, terms: &[Term]) -> Vec<Hit> {
    let example = query.example;
    let mut sums = vec![0.0; example.collection.rows()];
    for term in terms {
        if is_bounded(query, term.column) {
            term.add_to(&mut sums, example.bounds(term.column).iter().map(|&[least, _]| least));
        } else {
            term.add_to(&mut sums, example.distances(term.column).iter().copied());
        }
    }
    if !terms.iter().any(|term| is_bounded(query, term.column)) {
        return query.hits(&sums);
    }
    let measures = Vec::from_iter(terms.iter().map(|term| (term, example.measure(term.column))));
    let exact = |row| measures.iter().fold(0.0, |sum, (term, measure)| sum + term.of(measure(row)));
    let admitted = (0..).zip(sums.iter().copied()).filter(|&(row, _)| query.admits(row));
    refine::nearest(query.wanted, admitted, exact)
}

/// The largest distance to a row of the database.
fn dmax(query @ Query { example, left_out, .. }: &Query, column: usize) -> f32 {
    if !is_bounded(query, column) {
        return largest(example.distances(column).iter().copied(), *left_out);
    }
    let bounds = example.bounds(column);
    let assured = largest(bounds.iter().map(|&[least, _]| least), *left_out);
    let is_present = |row: Row| !left_out.is_some_and(|marks| marks[row as usize]);
    let rows = (0..).zip(bounds).map(|(row, &[_, most])| (row, most));
    let rows = rows.filter(|&(row, most)| most >= assured && is_present(row));
    refine::largest(rows, example.measure(column))
}

fn largest(distances: impl Iterator<Item = f32>, left_out: Option<&[bool]>) -> f32 {
    // Floats from 0 up are ordered as their bits are, and a maximum of integers vectorises.
    let bits = distances.map(|distance| distance.to_bits().cast_signed());
    let most = match left_out {
        Some(marks) => bits.zip(marks).fold(0, |most, (d, &out)| most.max(if out { 0 } else { d })),
        None => bits.fold(0, i32::max),
    };
    f32::from_bits(most.cast_unsigned())
}
