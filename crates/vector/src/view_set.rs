//! The chamfer distance between two sets of square views, each free to rotate or flip.
//!
//! A view is stored in a basis in which the eight symmetries of the square only change signs and
//! swap two runs of numbers. All eight dot products then cost one and a half times as much as one.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x8, i32x16};
use fearless_simd_macros::simd;

use crate::compact::{self, BLOCK, ONE};

/// How many views a set has.
pub const VIEWS: usize = 26;
/// The runs of numbers that a symmetry can only negate. A quarter turn and a left-right flip
/// multiply them by (1, 1), (1, −1), (−1, 1) and (−1, −1) respectively.
pub const SIGNED: [Range<usize>; 4] = [0..22, 22..28, 28..44, 44..52];
/// The two runs that rotate and flip as the x and y components of 2D vectors do.
pub const ARROWS: [Range<usize>; 2] = [52..74, 74..96];
/// How many numbers a view has.
pub const NUMBERS: usize = ARROWS[1].end;

/// As many as the widest registers hold. Narrower ones take a group in several steps.
const LANES: usize = 16;
const GROUPS: usize = VIEWS.div_ceil(LANES);

/// A set with a view in each lane. Spare lanes repeat the last view.
#[repr(align(64))]
pub(crate) struct Transposed {
    /// Two neighbouring numbers of each view, in groups of `LANES` views.
    pairs: [[[i16; 2 * LANES]; GROUPS]; NUMBERS / 2],
    squared_lengths: [[i32; LANES]; GROUPS],
}

impl Transposed {
    pub fn new(set: &[u8]) -> Box<Self> {
        let mut lanes = Box::new(Self {
            pairs: [[[0; 2 * LANES]; GROUPS]; NUMBERS / 2],
            squared_lengths: [[0; LANES]; GROUPS],
        });
        for place in 0..GROUPS * LANES {
            let (group, lane) = (place / LANES, place % LANES);
            for (index, byte) in set[place.min(VIEWS - 1) * NUMBERS..][..NUMBERS].iter().enumerate()
            {
                let number = i16::from(byte.cast_signed());
                lanes.pairs[index / 2][group][2 * lane + index % 2] = number;
                lanes.squared_lengths[group][lane] += i32::from(number * number);
            }
        }
        lanes
    }

    /// The mean distance from a view to the other set's nearest view, taken both ways.
    pub fn distance(&self, other: &[u8]) -> f32 {
        dispatch!(Level::new(), simd => distance(simd, self, other))
    }
}

/// The dot products of one run of each own view with some runs of another view. Each load serves
/// several products, since loads and not products limit the speed.
#[inline(always)]
fn dots<S: Simd, const RUNS: usize>(
    simd: S,
    own: &Transposed,
    run: &Range<usize>,
    pairs: &[i32; NUMBERS / 2],
    others: [&Range<usize>; RUNS],
) -> [[i32x16<S>; GROUPS]; RUNS] {
    let mut sums = [[i32x16::splat(simd, 0); GROUPS]; RUNS];
    for (step, groups) in own.pairs[run.start / 2..run.end / 2].iter().enumerate() {
        for (sums, other) in sums.iter_mut().zip(others) {
            let pair = i32x16::splat(simd, pairs[other.start / 2 + step]).bitcast::<i16x32<S>>();
            for (sum, lanes) in sums.iter_mut().zip(groups) {
                *sum += i16x32::load_array_ref(simd, lanes).pairwise_dot_product(pair);
            }
        }
    }
    sums
}

#[simd]
fn distance<S: Simd>(simd: S, own: &Transposed, other: &[u8]) -> f32 {
    // All views are widened first, since a load straight after its store would stall.
    let mut views = [[0; NUMBERS / 2]; VIEWS];
    let mut squared_lengths = [0; VIEWS];
    for ((pairs, squared), bytes) in
        views.iter_mut().zip(&mut squared_lengths).zip(other.chunks_exact(NUMBERS))
    {
        let mut squares = i32x8::splat(simd, 0);
        for (pairs, block) in pairs.chunks_exact_mut(BLOCK / 2).zip(bytes.as_chunks().0) {
            let (low, high) = compact::widen(simd, block);
            low.combine(high).bitcast::<i32x16<S>>().store_slice(pairs);
            squares += low.pairwise_dot_product(low) + high.pairwise_dot_product(high);
        }
        *squared = squares.reduce_sum();
    }

    let far = i32x16::splat(simd, i32::MAX);
    let (mut from_own, mut from_other) = ([far; GROUPS], [far; GROUPS]);
    for (view, (pairs, squared)) in views.iter().zip(squared_lengths).enumerate() {
        let mut nearest = far;
        let ([a, b, c, d], [x, y]) = (&SIGNED, &ARROWS);
        let ([a], [b]) = (dots(simd, own, a, pairs, [a]), dots(simd, own, b, pairs, [b]));
        let ([c], [d]) = (dots(simd, own, c, pairs, [c]), dots(simd, own, d, pairs, [d]));
        let [xx, xy] = dots(simd, own, x, pairs, [x, y]);
        let [yx, yy] = dots(simd, own, y, pairs, [x, y]);
        for (group, own_nearest) in from_own.iter_mut().enumerate() {
            let (a, b, c, d) = (a[group], b[group], c[group], d[group]);
            let (xx, xy, yx, yy) = (xx[group], xy[group], yx[group], yy[group]);
            let own_squared = own.squared_lengths[group];
            // A half turn negates only `ARROWS`, so each `abs` covers two symmetries.
            let turned = (a + b + c + d + (xx + yy).abs()).max(a + b - c - d + (xy - yx).abs());
            let flipped = (a - b + c - d + (xx - yy).abs()).max(a - b - c + d + (xy + yx).abs());
            let best = turned.max(flipped);
            let squared_distance = i32x16::simd_from(simd, own_squared) + squared - best - best;
            *own_nearest = (*own_nearest).min(squared_distance);
            nearest = nearest.min(squared_distance);
        }
        from_other[view / LANES][view % LANES] = nearest.reduce_min();
    }

    let mut sum = 0.0;
    for (group, (own, other)) in from_own.iter().zip(from_other).enumerate() {
        let both = own.to_float::<f32x16<S>>().sqrt() + other.to_float::<f32x16<S>>().sqrt();
        sum += both.as_slice().iter().take(VIEWS - group * LANES).sum::<f32>();
    }
    sum / (2.0 * VIEWS as f32 * ONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(seed: usize) -> Vec<u8> {
        (0..VIEWS * NUMBERS).map(|i| ((i * i * seed + i) % 251) as u8).collect()
    }

    fn symmetries(view: &[f32]) -> Vec<Vec<f32>> {
        let apply = |view: &[f32], signs: [f32; 4], arrow: fn(f32, f32) -> (f32, f32)| {
            let mut moved = view.to_vec();
            for (run, sign) in SIGNED.into_iter().zip(signs) {
                moved[run].iter_mut().for_each(|number| *number *= sign);
            }
            for (x, y) in ARROWS[0].clone().zip(ARROWS[1].clone()) {
                (moved[x], moved[y]) = arrow(view[x], view[y]);
            }
            moved
        };
        let mut all = vec![view.to_vec(), apply(view, [1.0, -1.0, 1.0, -1.0], |x, y| (-x, y))];
        for earlier in 0..6 {
            all.push(apply(&all[earlier], [1.0, 1.0, -1.0, -1.0], |x, y| (-y, x)));
        }
        all
    }

    fn one_way(from: &[u8], to: &[u8]) -> f32 {
        let targets: Vec<_> = compact::decode(to).chunks(NUMBERS).flat_map(symmetries).collect();
        let between = |a: &[f32], b: &[f32]| {
            a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
        };
        let nearest =
            |view| targets.iter().map(|target| between(view, target)).fold(f32::MAX, f32::min);
        compact::decode(from).chunks(NUMBERS).map(nearest).sum::<f32>() / VIEWS as f32
    }

    #[test]
    fn the_kernel_agrees_with_trying_every_view_under_every_symmetry() {
        let (a, b) = (set(3), set(7));
        let expected = (one_way(&a, &b) + one_way(&b, &a)) / 2.0;
        assert!((Transposed::new(&a).distance(&b) / expected - 1.0).abs() < 1e-5);
        assert_eq!(Transposed::new(&a).distance(&a), 0.0);
    }
}
