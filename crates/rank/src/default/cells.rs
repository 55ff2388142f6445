//! Codes sorted into cells around pivots, so that linking many rows does not scan all pairs.

use akin3d_vector::{Code, NearestCodes, Row};
use rayon::prelude::*;

/// A search scans the nearest cells until it has seen this many codes.
const SCANNED: usize = 1 << 14;

pub struct Cells {
    pivots: Vec<Code>,
    cells: Vec<(Vec<Row>, Vec<Code>)>,
}

impl Cells {
    /// `None` where plain scans for this many `searches` would cost less than sorting the codes.
    pub fn worthwhile(codes: &[Code], searches: usize) -> Option<Self> {
        let count = codes.len().isqrt();
        if codes.len() < 2 * SCANNED || searches < 2 * count {
            return None;
        }
        let pivots: Vec<Code> = codes.iter().step_by(codes.len() / count).copied().collect();
        let homes: Vec<Row> =
            codes.par_iter().map(|&code| nearest_pivots(&pivots, code, 1)[0]).collect();
        let mut cells = vec![(Vec::new(), Vec::new()); pivots.len()];
        for ((row, &code), home) in (0..).zip(codes).zip(homes) {
            cells[home as usize].extend([(row, code)]);
        }
        Some(Self { pivots, cells })
    }

    /// Most of the admitted rows whose codes are nearest to `code`, nearest first.
    pub fn nearest(&self, code: Code, wanted: usize, admits: impl Fn(Row) -> bool) -> Vec<Row> {
        let (mut nearest, mut scanned) = (NearestCodes::new(code, wanted), 0);
        for pivot in nearest_pivots(&self.pivots, code, 256) {
            let (rows, codes) = &self.cells[pivot as usize];
            nearest.scan(codes, |place| Some(rows[place]).filter(|&row| admits(row)));
            scanned += codes.len();
            if scanned >= SCANNED {
                break;
            }
        }
        nearest.rows()
    }
}

fn nearest_pivots(pivots: &[Code], code: Code, wanted: usize) -> Vec<Row> {
    let mut nearest = NearestCodes::new(code, wanted);
    nearest.scan(pivots, |place| Some(place as Row));
    nearest.rows()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_find_what_a_full_scan_finds_among_clustered_codes() {
        let noise = |seed: u64| {
            let mixed = (seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9).rotate_left(31)
        };
        let word = |row: u64, word: u64| {
            let flips =
                (0..3).fold(u64::MAX, |all, draw| all & noise((row * 8 + word) * 3 + draw + 9999));
            noise(row % 101 * 8 + word) ^ flips
        };
        let codes: Vec<Code> =
            (0..60_000).map(|row| std::array::from_fn(|place| word(row, place as u64))).collect();
        assert!(Cells::worthwhile(&codes, 10).is_none());
        let cells = Cells::worthwhile(&codes, codes.len()).unwrap();
        for &code in codes.iter().step_by(7001) {
            let mut scanned = NearestCodes::new(code, 20);
            scanned.scan(&codes, |place| Some(place as Row));
            assert_eq!(cells.nearest(code, 20, |_| true), scanned.rows());
        }
    }
}
