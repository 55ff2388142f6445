//! The distance between two fields of undirected lines in a cube, under the cube's 48 symmetries.
//!
//! A field is stored as the coefficients of [`terms`]. Swapping axes permutes those and mirroring
//! an axis negates some, so the eight reflections of one axis permutation cost one dot product.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, i32x8};
use fearless_simd_macros::simd;

use crate::compact::{self, BLOCK, ONE};

/// Terms of the same [parity](Term::parity) are stored together, in a run of this length.
const RUN: usize = 2 * BLOCK;
/// How many numbers a field has.
pub const NUMBERS: usize = 8 * RUN;
/// Frequencies along one axis are below this.
pub const FREQUENCIES: usize = 4;
const MAX_TOTAL_FREQUENCY: usize = 5;
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Which lines a term counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    /// Those along the axis.
    Along,
    /// The sum of the two diagonals across the axis.
    Across,
    /// The diagonal on which the other two coordinates rise together, less the other diagonal.
    Twist,
}

/// A cosine wave along each axis, for one kind of line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// The number of half waves along each axis.
    pub frequencies: [usize; 3],
    /// The kind of line.
    pub lines: Lines,
    /// The axis that `lines` refers to.
    pub axis: usize,
}

impl Term {
    /// A bit for each axis whose mirroring negates the term.
    pub fn parity(self) -> usize {
        let odd = |axis: usize| {
            (self.frequencies[axis] + usize::from(self.lines == Lines::Twist && axis != self.axis))
                % 2
        };
        odd(0) | odd(1) << 1 | odd(2) << 2
    }

    fn reordered(self, order: [usize; 3]) -> Self {
        let axis = (0..3).find(|&axis| order[axis] == self.axis).unwrap_or_default();
        Self { frequencies: order.map(|axis| self.frequencies[axis]), axis, ..self }
    }
}

/// The term of each coefficient of a field. `None` is padding, whose coefficient is 0.
pub fn terms() -> &'static [Option<Term>; NUMBERS] {
    static TERMS: LazyLock<[Option<Term>; NUMBERS]> = LazyLock::new(|| {
        let (mut terms, mut used) = ([None; NUMBERS], [0; 8]);
        let waves = (0..FREQUENCIES.pow(3))
            .map(|n| [n / FREQUENCIES.pow(2), n / FREQUENCIES % FREQUENCIES, n % FREQUENCIES]);
        for frequencies in waves.filter(|wave| wave.iter().sum::<usize>() <= MAX_TOTAL_FREQUENCY) {
            for lines in [Lines::Along, Lines::Across, Lines::Twist] {
                for term in (0..3).map(|axis| Term { frequencies, lines, axis }) {
                    terms[term.parity() * RUN..][..RUN][used[term.parity()]] = Some(term);
                    used[term.parity()] += 1;
                }
            }
        }
        terms
    });
    &TERMS
}

/// For each permutation of the axes, the index that each coefficient comes from.
pub fn reorderings() -> &'static [[u16; NUMBERS]; 6] {
    static SOURCES: LazyLock<[[u16; NUMBERS]; 6]> = LazyLock::new(|| {
        ORDERS.map(|order| {
            std::array::from_fn(|index| {
                let source = terms()[index].map(|term| term.reordered(order)).and_then(|term| {
                    let run = term.parity() * RUN;
                    (run..run + RUN).find(|&other| terms()[other] == Some(term))
                });
                source.unwrap_or(index) as u16
            })
        })
    });
    &SOURCES
}

/// A field under each permutation of the axes.
pub(crate) struct Reordered {
    orders: [[i16; NUMBERS]; 6],
    squared_length: i32,
}

impl Reordered {
    pub fn new(field: &[u8]) -> Box<Self> {
        let orders = reorderings().each_ref().map(|sources| {
            sources.map(|source| i16::from(field[usize::from(source)].cast_signed()))
        });
        Box::new(Self {
            orders,
            squared_length: orders[0].iter().map(|&number| i32::from(number * number)).sum(),
        })
    }

    /// The least Euclidean distance under any symmetry.
    pub fn distance(&self, other: &[u8]) -> f32 {
        let squared = dispatch!(Level::new(), simd => min_squared_distance(simd, self, other));
        (squared as f32).sqrt() / ONE
    }
}

#[simd]
fn min_squared_distance<S: Simd>(simd: S, own: &Reordered, other: &[u8]) -> i32 {
    let zero = i32x8::splat(simd, 0);
    // For each run, its dot product under each permutation of the axes, one per lane.
    let (mut dots, mut squares) = ([zero; 8], zero);
    for (run, (dots, bytes)) in dots.iter_mut().zip(other.chunks_exact(RUN)).enumerate() {
        let mut sums = [zero; 6];
        for (block, bytes) in bytes.as_chunks().0.iter().enumerate() {
            let (low, high) = compact::widen(simd, bytes);
            squares += low.pairwise_dot_product(low) + high.pairwise_dot_product(high);
            for (sum, order) in sums.iter_mut().zip(&own.orders) {
                let (own_low, own_high) =
                    order[run * RUN + block * BLOCK..][..BLOCK].split_at(BLOCK / 2);
                *sum += low.pairwise_dot_product(i16x16::from_slice(simd, own_low));
                *sum += high.pairwise_dot_product(i16x16::from_slice(simd, own_high));
            }
        }
        let last = add_pairs(sums[4], sums[5]);
        *dots = add_pairs(
            add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3])),
            add_pairs(last, last),
        );
    }
    // A Walsh–Hadamard transform gives the sums under all eight reflections.
    for bit in [1, 2, 4] {
        for even in (0..8).filter(|run| run & bit == 0) {
            (dots[even], dots[even | bit]) =
                (dots[even] + dots[even | bit], dots[even] - dots[even | bit]);
        }
    }
    let mut best = dots[0];
    for mirrored in dots {
        best = best.max(mirrored);
    }
    (own.squared_length + squares.reduce_sum() - 2 * best.reduce_max()).max(0)
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn add_pairs<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> i32x8<S> {
    let (even, odd) = a.deinterleave(b);
    even + odd
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(seed: usize) -> Vec<u8> {
        (0..NUMBERS).map(|i| terms()[i].map_or(0, |_| ((i * i * seed + i) % 251) as u8)).collect()
    }

    #[test]
    fn the_kernel_agrees_with_trying_all_48_symmetries() {
        let (a, b) = (compact::decode(&field(3)), compact::decode(&field(7)));
        let under = |order, mirrored: usize| {
            let squares = terms().iter().zip(&b).filter_map(|(term, b)| {
                let source = terms()
                    .iter()
                    .position(|other| *other == term.map(|term| term.reordered(order)))?;
                let sign = (-1f32).powi(((*term)?.parity() & mirrored).count_ones() as i32);
                Some((sign * a[source] - b).powi(2))
            });
            squares.sum::<f32>().sqrt()
        };
        let expected = (0..48).map(|n| under(ORDERS[n / 8], n % 8)).fold(f32::MAX, f32::min);
        assert!((Reordered::new(&field(3)).distance(&field(7)) / expected - 1.0).abs() < 1e-5);
    }
}
