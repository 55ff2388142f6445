//! The measures of one ranking, as the Princeton Shape Benchmark defines them.

use serde::Serialize;

/// Precision is given at a recall of 0, 0.1, and so on to 1.
pub const RECALL_LEVELS: usize = 11;

const E_MEASURE_DEPTH: usize = 32;

/// How good a ranking is, for a query with C other members in its class. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Measures {
    /// Whether the first result is in the class.
    pub nearest_neighbour: f64,
    /// The share of the C that are among the first C results; also called first tier.
    pub r_precision: f64,
    /// The share of the C that are among the first 2C results.
    pub second_tier: f64,
    /// The harmonic mean of precision and recall over the first 32 results.
    pub e_measure: f64,
    /// Discounted cumulative gain, over the best possible.
    pub dcg: f64,
    /// Average precision, whose mean over queries is known as mAP.
    pub map: f64,
}

impl Measures {
    /// The headings of [`Self::values`].
    pub const NAMES: [&str; 6] =
        ["nearest neighbour", "R-precision", "second tier", "E-measure", "DCG", "mAP"];

    /// The measures in the order of their fields.
    pub fn values(self) -> [f64; 6] {
        let Self { nearest_neighbour, r_precision, second_tier, e_measure, dcg, map } = self;
        [nearest_neighbour, r_precision, second_tier, e_measure, dcg, map]
    }

    pub(crate) fn from_values(values: [f64; 6]) -> Self {
        let [nearest_neighbour, r_precision, second_tier, e_measure, dcg, map] = values;
        Self { nearest_neighbour, r_precision, second_tier, e_measure, dcg, map }
    }
}

/// The ranks of the relevant items in one ranking.
#[derive(Clone)]
pub(crate) struct Ranks {
    /// From 1, ascending; never empty.
    ranks: Vec<usize>,
    results: usize,
}

impl Ranks {
    /// Ranks the `database` by `distance` and then by position. `relevant` is a part of it.
    pub fn find(database: &[u32], relevant: &[u32], distance: impl Fn(u32) -> f32) -> Self {
        let key = |&item: &u32| u64::from(ordered_bits(distance(item))) << 32 | u64::from(item);
        let mut keys: Vec<u64> = relevant.iter().map(key).collect();
        keys.sort_unstable();
        // Counting the items between relevant ones is several times quicker than sorting them all.
        let mut ranks = vec![0; keys.len() + 1];
        for key in database.iter().map(key) {
            ranks[keys.partition_point(|&relevant| relevant < key)] += 1;
        }
        ranks.pop();
        for place in 1..ranks.len() {
            ranks[place] += ranks[place - 1];
        }
        Self { ranks, results: database.len() }
    }

    fn found_within(&self, depth: usize) -> f64 {
        self.ranks.partition_point(|&rank| rank <= depth) as f64
    }

    /// The precision at each relevant item.
    fn precisions(&self) -> impl Iterator<Item = f64> {
        (1..).zip(&self.ranks).map(|(found, &rank)| f64::from(found) / rank as f64)
    }

    pub fn r_precision(&self) -> f64 {
        self.found_within(self.ranks.len()) / self.ranks.len() as f64
    }

    pub fn measures(&self) -> Measures {
        let relevant = self.ranks.len();
        let depth = E_MEASURE_DEPTH.min(self.results);
        let gain = |rank: usize| (rank.max(2) as f64).log2().recip();
        Measures {
            nearest_neighbour: self.found_within(1),
            r_precision: self.r_precision(),
            second_tier: self.found_within(2 * relevant) / relevant as f64,
            e_measure: 2.0 * self.found_within(depth) / (depth + relevant) as f64,
            dcg: self.ranks.iter().copied().map(gain).sum::<f64>()
                / (1..=relevant).map(gain).sum::<f64>(),
            map: self.precisions().sum::<f64>() / relevant as f64,
        }
    }

    /// Interpolated precision: at each level, the best precision at that recall or more.
    pub fn precision_by_recall(&self) -> [f64; RECALL_LEVELS] {
        let mut curve = [0.0_f64; RECALL_LEVELS];
        for (found, precision) in (1..).zip(self.precisions()) {
            let reached = found * (RECALL_LEVELS - 1) / self.ranks.len();
            curve[..=reached].iter_mut().for_each(|best| *best = best.max(precision));
        }
        curve
    }
}

/// Bits that are ordered as the numbers are. Another tool's matrix may hold negative distances.
fn ordered_bits(number: f32) -> u32 {
    // Adding zero turns −0 into 0.
    let bits = (number + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}
