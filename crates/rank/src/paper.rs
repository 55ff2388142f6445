//! The paper's two methods, and the equal weights that they should be compared with.

use crate::{Contribution, Impurity, Query, Ranker, Ranking};

/// Definition 2: ranks by the descriptor of least impurity, or the earliest of several.
pub fn selection(ranker: &Ranker, query: &Query, impurity: Impurity) -> Ranking {
    let mut descriptors = contributions(ranker, query, impurity, |_| 0.0);
    let purest = descriptors.iter_mut().min_by(|a, b| a.impurity.total_cmp(&b.impurity));
    let purest = purest.expect("a ranker has a column");
    purest.weight = 1.0;
    Ranking { hits: query.hits(query.example.distances(purest.column)), descriptors }
}

/// Definition 3: δ(q, o) = Σ 1 / (1 + i(f, q, k)) · d(q, o) / dmax.
pub fn combination(ranker: &Ranker, query: &Query, impurity: Impurity) -> Ranking {
    weighted_sum(query, contributions(ranker, query, impurity, |impurity| 1.0 / (1.0 + impurity)))
}

pub fn equal_weights(ranker: &Ranker, query: &Query) -> Ranking {
    weighted_sum(query, contributions(ranker, query, Impurity::Entropy, |_| 1.0))
}

/// Definition 1 for each descriptor, with the weight that follows from it.
fn contributions(
    ranker: &Ranker,
    Query { example, training, .. }: &Query,
    impurity: Impurity,
    weight: impl Fn(f32) -> f32,
) -> Vec<Contribution> {
    let contribution = |&column| {
        let distances = example.distances(column);
        let nearest = training.nearest(ranker.k, example.row, |row| distances[row as usize]);
        let impurity = impurity.of(nearest.into_iter().map(|(_, class)| class));
        Contribution { column, weight: weight(impurity), impurity }
    };
    ranker.columns.iter().map(contribution).collect()
}

fn weighted_sum(query: &Query, descriptors: Vec<Contribution>) -> Ranking {
    let mut sums = vec![0.0; query.example.collection.rows()];
    for descriptor in &descriptors {
        let distances = query.example.distances(descriptor.column);
        let dmax = largest(distances, query.left_out);
        // A descriptor that sees no difference at all adds nothing.
        if dmax > 0.0 {
            for (sum, distance) in sums.iter_mut().zip(distances) {
                *sum += descriptor.weight * (distance / dmax);
            }
        }
    }
    Ranking { hits: query.hits(&sums), descriptors }
}

/// The largest distance to a row of the database.
fn largest(distances: &[f32], left_out: Option<&[bool]>) -> f32 {
    // Floats from 0 up are ordered as their bits are, and a maximum of integers vectorises.
    let bits = distances.iter().map(|distance| distance.to_bits().cast_signed());
    let most = match left_out {
        Some(marks) => bits.zip(marks).fold(0, |most, (d, &out)| most.max(if out { 0 } else { d })),
        None => bits.fold(0, i32::max),
    };
    f32::from_bits(most.cast_unsigned())
}
