//! Benchmarks small enough to score by hand.

mod measures;
mod protocols;

use akin3d_eval::{Benchmark, Contender, Item, Outcome, Protocol};
use akin3d_rank::{Collection, Ranker, Training};
use akin3d_vector::{Column, Space};

/// A descriptor that places each row on a line.
fn line(places: impl IntoIterator<Item = f32>) -> Column {
    let mut column = Column::new("line", Space::l1(1));
    places.into_iter().for_each(|place| column.push(&Space::l1(1).encode(&[place])));
    column
}

/// One item a row, with a letter for its class or a dot for none.
fn items(classes: &str) -> Vec<Item> {
    let item = |(row, class)| Item { row, class: (class != '.').then_some(class as u32) };
    (0..).zip(classes.chars()).map(item).collect()
}

fn method(name: &str, columns: &[usize]) -> Contender<'static> {
    Contender::Ranker(Ranker { method: name.parse().unwrap(), k: 1, columns: columns.to_vec() })
}

fn leave_one_out() -> Protocol {
    Protocol::LeaveOneOut(Training::default())
}

fn run(columns: &[Column], items: &[Item], protocol: &Protocol, contender: Contender) -> Outcome {
    let benchmark = Benchmark { collection: Collection::new(columns), items };
    benchmark.evaluate(protocol, &[contender], |_, _| Ok::<_, ()>(())).unwrap().unwrap().remove(0)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
