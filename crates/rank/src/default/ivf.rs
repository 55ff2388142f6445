//! An inverted file (IVF) of binary codes, so that linking many rows does not compare all pairs.

use akin3d_vector::{Code, NearestCodes, Row};
use rayon::prelude::*;

/// A search scans the nearest lists until it has seen this many codes, or this many lists.
const CODES_TO_SCAN: usize = 1 << 14;
const MAX_PROBES: usize = 256;

/// Each row is in the list of its nearest centroid. The centroids are a sample of the codes.
pub struct IvfLists {
    centroids: Vec<Code>,
    lists: Vec<(Vec<Row>, Vec<Code>)>,
}

impl IvfLists {
    /// `None` where plain scans for this many `searches` would cost less than building the lists.
    pub fn worthwhile(codes: &[Code], searches: usize) -> Option<Self> {
        let count = codes.len().isqrt();
        if codes.len() < 2 * CODES_TO_SCAN || searches < 2 * count {
            return None;
        }
        let centroids: Vec<Code> = codes.iter().step_by(codes.len() / count).copied().collect();
        let assignments: Vec<Row> =
            codes.par_iter().map(|&code| nearest_centroids(&centroids, code, 1)[0]).collect();
        let mut sizes = vec![0; centroids.len()];
        assignments.iter().for_each(|&list| sizes[list as usize] += 1);
        let with_room = |size| (Vec::with_capacity(size), Vec::with_capacity(size));
        let mut lists = Vec::from_iter(sizes.into_iter().map(with_room));
        for ((row, &code), list) in (0..).zip(codes).zip(assignments) {
            lists[list as usize].extend([(row, code)]);
        }
        Some(Self { centroids, lists })
    }

    /// The admitted rows whose codes are nearest to `code`, nearest first. It may miss a few.
    pub fn nearest(&self, code: Code, wanted: usize, admits: impl Fn(Row) -> bool) -> Vec<Row> {
        let (mut nearest, mut scanned) = (NearestCodes::new(code, wanted), 0);
        for centroid in nearest_centroids(&self.centroids, code, MAX_PROBES) {
            let (rows, codes) = &self.lists[centroid as usize];
            nearest.scan(codes, |index| Some(rows[index]).filter(|&row| admits(row)));
            scanned += codes.len();
            if scanned >= CODES_TO_SCAN {
                break;
            }
        }
        nearest.rows()
    }
}

fn nearest_centroids(centroids: &[Code], code: Code, wanted: usize) -> Vec<Row> {
    let mut nearest = NearestCodes::new(code, wanted);
    nearest.scan(centroids, |index| Some(index as Row));
    nearest.rows()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ivf_lists_find_what_a_full_scan_finds_among_clustered_codes() {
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
            (0..60_000).map(|row| std::array::from_fn(|index| word(row, index as u64))).collect();
        assert!(IvfLists::worthwhile(&codes, 10).is_none());
        let lists = IvfLists::worthwhile(&codes, codes.len()).unwrap();
        for &code in codes.iter().step_by(7001) {
            let mut scanned = NearestCodes::new(code, 20);
            scanned.scan(&codes, |index| Some(index as Row));
            assert_eq!(lists.nearest(code, 20, |_| true), scanned.rows());
        }
    }
}
