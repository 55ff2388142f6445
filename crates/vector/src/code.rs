//! Binary codes, whose Hamming distance approximates the real distance in a scan of many rows.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::Row;

/// How many bits a code has.
pub const CODE_BITS: usize = 512;

/// A binary code. Each bit says whether one component of a vector is above a threshold.
pub type Code = [u64; CODE_BITS / 64];

#[inline(always)]
fn hamming_distance(a: &Code, b: &Code) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum()
}

/// A top-k search by Hamming distance, over one or more slices of codes.
pub struct NearestCodes {
    query: Code,
    wanted: usize,
    /// The distance in the high half and the row in the low half, so ties go to the earlier row.
    found: Vec<u64>,
    /// No code farther than this can be in the top k.
    threshold: u32,
}

impl NearestCodes {
    /// Starts a search for `wanted` rows, at least 1.
    pub fn new(query: Code, wanted: usize) -> Self {
        Self { query, wanted, found: Vec::new(), threshold: u32::MAX }
    }

    /// Scans `codes`. `row_at` maps an index in `codes` to its row, or to `None` to skip it. It is
    /// called only for codes that are near enough.
    pub fn scan(&mut self, codes: &[Code], row_at: impl Fn(usize) -> Option<Row>) {
        dispatch!(Level::new(), simd => scan(simd, self, codes, &row_at));
    }

    /// Adds the results of a search of other rows.
    pub fn merge(mut self, other: Self) -> Self {
        self.found.extend(other.found);
        self.trim();
        self
    }

    fn trim(&mut self) {
        if self.found.len() > self.wanted {
            self.threshold = (*self.found.select_nth_unstable(self.wanted - 1).1 >> 32) as u32;
            self.found.truncate(self.wanted);
        }
    }

    /// The nearest rows, nearest first.
    pub fn rows(mut self) -> Vec<Row> {
        self.trim();
        self.found.sort_unstable();
        self.found.iter().map(|&entry| entry as Row).collect()
    }
}

/// Compiled for each instruction set, since counting bits is slow on the baseline.
#[simd]
fn scan<S: Simd>(
    _: S,
    nearest: &mut NearestCodes,
    codes: &[Code],
    row_at: &dyn Fn(usize) -> Option<Row>,
) {
    let query = nearest.query;
    for (index, code) in codes.iter().enumerate() {
        let distance = hamming_distance(&query, code);
        if distance <= nearest.threshold
            && let Some(row) = row_at(index)
        {
            nearest.found.push(u64::from(distance) << 32 | u64::from(row));
            if nearest.found.len() >= nearest.wanted.saturating_mul(2) {
                nearest.trim();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_admitted_codes_are_those_that_sorting_finds() {
        let code = |row: u64| {
            std::array::from_fn(|word| {
                (row * row + word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            })
        };
        let (codes, query): (Vec<Code>, Code) = ((0..1000).map(code).collect(), code(5000));
        let mut nearest = NearestCodes::new(query, 20);
        nearest.scan(&codes, |index| (index % 3 > 0).then_some(index as Row));
        let mut sorted: Vec<Row> = (0..1000).filter(|row| row % 3 > 0).collect();
        sorted.sort_by_key(|&row| hamming_distance(&query, &codes[row as usize]));
        assert_eq!(nearest.rows(), sorted[..20]);
    }
}
