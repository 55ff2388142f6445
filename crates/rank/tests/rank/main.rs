//! Rankings of collections small enough to work by hand.

mod blend;
mod default;
mod exact;
mod impurity;
mod paper;

use akin3d_rank::Ranking;
use akin3d_vector::{Column, Row, Space};

/// A descriptor that places each row on a line.
fn line(places: &[f32]) -> Column {
    let mut column = Column::new("line", Space::l1(1));
    places.iter().for_each(|&place| column.push(&Space::l1(1).encode(&[place])));
    column
}

fn origin(columns: usize) -> Vec<Vec<u8>> {
    vec![Space::l1(1).encode(&[0.0]); columns]
}

fn sorted(ranking: &Ranking) -> (Vec<Row>, Vec<f32>) {
    let mut hits = ranking.hits.clone();
    hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
    hits.iter().map(|hit| (hit.row, hit.distance)).unzip()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
