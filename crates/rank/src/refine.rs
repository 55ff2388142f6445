//! Exact answers from bounds: only the rows that could matter have their distance measured.

use std::collections::BinaryHeap;

use akin3d_vector::Row;

use crate::Hit;
use crate::ranking::keep_nearest;

/// The `wanted` rows of least `exact` distance, and those that tie with the last. `rows` gives each
/// with the least that its distance can be.
pub(crate) fn nearest(
    wanted: usize,
    rows: impl Iterator<Item = (Row, f32)> + Clone,
    exact: impl Fn(Row) -> f32,
) -> Vec<Hit> {
    // The likeliest rows are measured first, so that the reach is short before the rest are seen.
    let mut likeliest = Least::new(wanted.saturating_mul(2));
    rows.clone().for_each(|(row, least)| likeliest.offer(least, row));
    let mut measured = Least::new(wanted);
    likeliest.rows().for_each(|row| measured.offer(exact(row), row));

    let mut open = Vec::from_iter(rows.filter(|&(_, least)| least <= measured.reach));
    open.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    let (mut best, mut hits) = (Least::new(wanted), Vec::new());
    for (row, least) in open {
        if least > best.reach {
            break;
        }
        let distance = exact(row);
        best.offer(distance, row);
        hits.push(Hit { row, distance });
    }
    keep_nearest(&mut hits, wanted);
    hits
}

/// The greatest `exact` distance of `rows`, each given with the most that it can be; 0 for none.
pub(crate) fn largest(rows: impl Iterator<Item = (Row, f32)>, exact: impl Fn(Row) -> f32) -> f32 {
    rows.fold(
        0.0,
        |largest, (row, most)| if most > largest { exact(row).max(largest) } else { largest },
    )
}

/// The few least of the distances that it is offered.
struct Least {
    room: usize,
    /// Floats from 0 up are ordered as their bits are.
    kept: BinaryHeap<(u32, Row)>,
    /// No distance above this can be among them.
    reach: f32,
}

impl Least {
    fn new(room: usize) -> Self {
        Self { room, kept: BinaryHeap::new(), reach: f32::INFINITY }
    }

    #[inline]
    fn offer(&mut self, distance: f32, row: Row) {
        if distance < self.reach {
            self.kept.push((distance.to_bits(), row));
            if self.kept.len() > self.room {
                self.kept.pop();
            }
            if self.kept.len() == self.room {
                self.reach = self.kept.peek().map_or(0.0, |&(bits, _)| f32::from_bits(bits));
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        self.kept.iter().map(|&(_, row)| row)
    }
}
