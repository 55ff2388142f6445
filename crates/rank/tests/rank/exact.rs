//! The search by bounds against the plain scan, on seeded random collections.

use akin3d_rank::{Collection, Impurity, Method, Query, Ranker, Training};
use akin3d_vector::{Column, Metric, Quantized, Row, Space};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::sorted;

/// Clusters with copies, far outliers, constant numbers and numbers of very different spread.
fn random_column(random: &mut Pcg64, rows: usize) -> (Column, Vec<u8>) {
    let metric = Metric::Minkowski(if random.random_bool(0.9) { 1.0 } else { 2.0 });
    let space = Space { metric, size: random.random_range(24..150) };
    let scale = 10f32.powi(random.random_range(-12..12));
    let spreads = Vec::from_iter((0..space.size).map(|_| match random.random_range(0..8) {
        0 => 0.0,
        power => scale * 0.4f32.powi(power),
    }));
    let draw = |random: &mut Pcg64, around: &[f32], width: f32| -> Vec<f32> {
        let numbers = around.iter().zip(&spreads);
        numbers.map(|(at, spread)| at + width * spread * random.random_range(-1.0..1.0)).collect()
    };
    let centres = Vec::from_iter((0..9).map(|_| draw(random, &vec![scale; space.size], 1.0)));
    let mut vector = || {
        let width = [0.0, 0.01, 0.3, 0.3, 1.0][random.random_range(0..5)];
        let width = if random.random_bool(0.005) { 50.0 } else { width };
        let centre = &centres[random.random_range(0..centres.len())];
        space.encode(&draw(random, centre, width))
    };
    let mut column = Column::new("random", space);
    (0..rows).for_each(|_| column.push(&vector()));
    (column, vector())
}

#[test]
fn bounds_give_what_a_plain_scan_gives_to_the_last_bit() {
    let mut bounded = 0;
    for seed in 0..60 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let rows = random.random_range(350..700);
        let (mut quantized, outsider): (Vec<_>, Vec<_>) =
            (0..random.random_range(1..5)).map(|_| random_column(random, rows)).unzip();
        // As in a library, rows leave and others come after the column was quantised.
        for (column, vector) in quantized.iter_mut().zip(&outsider) {
            column.quantized = Quantized::of(column);
            column.swap_remove(7);
            column.push(vector);
            bounded += usize::from(column.is_quantized());
        }
        let plain = Vec::from_iter(
            quantized.iter().map(|it| Column { quantized: Quantized::default(), ..it.clone() }),
        );
        let mut marks = |share| Vec::from_iter((0..rows).map(|_| random.random_bool(share)));
        let (labelled, left_out, filter) =
            (marks([0.3, 0.05][seed as usize % 2]), marks(0.3), marks(0.1));
        let labels = (0..rows as Row).filter(|&row| labelled[row as usize]);
        let training = Training::new(labels.map(|row| (row, row % 4)));

        let by_impurity = [Method::Combination, Method::Selection].map(|it| it(Impurity::Entropy));
        for method in by_impurity.into_iter().chain([Method::EqualWeights]).cycle().take(12) {
            let (k, wanted) = (random.random_range(1..9), random.random_range(0..20));
            let ranker = Ranker { method, k, columns: (0..plain.len()).collect() };
            let member = random.random_bool(0.7).then(|| random.random_range(0..rows as Row));
            let left_out = random.random_bool(0.3).then_some(&left_out[..]);
            let filter = random.random_bool(0.3).then_some(&filter[..]);
            let [found, expected] = [&quantized, &plain].map(|columns| {
                let collection = Collection::new(columns);
                let example = member.map_or_else(
                    || collection.example(outsider.clone()),
                    |it| collection.member(it),
                );
                let query = Query { left_out, filter, wanted, ..Query::new(&example, &training) };
                let ranking = ranker.rank(&query);
                (sorted(&ranking), ranking.descriptors)
            });
            assert_eq!(found, expected, "seed {seed}, {ranker:?}");
        }
    }
    assert!(bounded > 100, "{bounded}");
}
