//! One distance from several: the weighted mean of their logarithms, the *fused log-distance*.
//!
//! A logarithm lets one descriptor that finds two objects unusually close outvote those that see
//! nothing special, as a bending-invariant one should on two poses of one figure. It also needs no
//! statistics of the collection beyond a typical distance, so stored kNN edges stay valid as it grows.

use akin3d_vector::embedding::BLANK_DISTANCE;
use akin3d_vector::{CODE_BITS, Calibration, Code, Column, Metric, Probe, Row};
use serde::{Deserialize, Serialize};

/// The noise floor of a column that has no calibration.
const DEFAULT_NOISE: f32 = 0.01;
const SAMPLED_PAIRS: usize = 256;
const PREFETCHED_ROWS: usize = 32;
/// The kNN graph is rebuilt once a typical distance has changed by more than this factor.
const MAX_DRIFT: f32 = 2.0;
/// Objects whose fused distance is below these multiples of the noise floor are (near) copies.
const COPY: f32 = 4.0;
const NEAR_COPY: f32 = 9.0;

/// How the distances of some columns become one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fusion {
    terms: Vec<Term>,
    /// For each bit of a binary code: a term, a dimension of its vector, and a threshold to exceed.
    cuts: Vec<(usize, usize, f32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Term {
    name: String,
    metric: String,
    /// The weights add up to 1.
    weight: f32,
    typical: f32,
    noise: f32,
    /// For an embedding beside geometric terms: their log-distance at the limit of near copies.
    #[serde(default)]
    near_copy: Option<f32>,
}

impl Term {
    fn log_distance(&self, distance: f32) -> f32 {
        if self.near_copy.is_some() && distance >= BLANK_DISTANCE {
            return 0.0;
        }
        self.weight * (distance / self.typical + self.noise).ln()
    }
}

impl Fusion {
    /// The fusion of `columns`. Those without a calibration get weight 1 and a sampled scale.
    pub fn of(columns: &[&Column]) -> Self {
        Self { cuts: cuts(columns), ..Self::without_codes(columns) }
    }

    pub(crate) fn without_codes(columns: &[&Column]) -> Self {
        let term = |column: &&Column| {
            let measured = || Calibration {
                weight: 1.0,
                typical: typical_distance(column),
                noise: DEFAULT_NOISE,
            };
            let Calibration { weight, typical, noise } =
                column.calibration.unwrap_or_else(measured);
            Term {
                name: column.name.clone(),
                metric: column.space.metric.to_string(),
                weight,
                typical,
                noise,
                near_copy: None,
            }
        };
        Self { terms: columns.iter().map(term).collect(), cuts: Vec::new() }
            .weighted(columns.iter().map(|_| 1.0))
    }

    /// Whether it fuses just these columns, under their present metrics.
    pub fn is_of(&self, columns: &[&Column]) -> bool {
        let has = |column: &&Column| {
            self.terms.iter().any(|term| {
                term.name == column.name && term.metric == column.space.metric.to_string()
            })
        };
        self.terms.len() == columns.len() && columns.iter().all(has)
    }

    /// Whether `other` is so close to this fusion that a kNN graph built with either serves both.
    pub fn resembles(&self, other: &Self) -> bool {
        let alike = |(a, b): (&Term, &Term)| {
            let drift = (a.typical / b.typical).max(b.typical / a.typical);
            drift <= MAX_DRIFT && Term { typical: b.typical, ..a.clone() } == *b
        };
        self.terms.len() == other.terms.len() && self.terms.iter().zip(&other.terms).all(alike)
    }

    /// Where each of its columns is among `columns`, which must have them all.
    pub fn places_in(&self, columns: &[Column]) -> Vec<usize> {
        let index = |term: &Term| columns.iter().position(|column| column.name == term.name);
        self.terms.iter().map(|it| index(it).expect("a fusion's columns are present")).collect()
    }

    /// The same terms, with each weight multiplied by a factor. It makes no codes.
    pub(crate) fn weighted(&self, factors: impl Iterator<Item = f32>) -> Self {
        let mut terms = self.terms.clone();
        terms.iter_mut().zip(factors).for_each(|(term, factor)| term.weight *= factor);
        let total: f32 = terms.iter().map(|term| term.weight).sum();
        terms.iter_mut().for_each(|term| term.weight /= total);
        let embedding = Metric::Embedding.to_string();
        let place = terms.iter().position(|term| term.metric == embedding);
        if let Some(place) = place.filter(|_| terms.len() > 1) {
            let others = terms.iter().enumerate().filter(|&(other, _)| other != place);
            let equal: f32 = others.map(|(_, term)| term.log_distance(0.0)).sum();
            terms[place].near_copy = Some(equal / (1.0 - terms[place].weight) + NEAR_COPY.ln());
        }
        Self { terms, cuts: Vec::new() }
    }

    pub(crate) fn weights(&self) -> impl Iterator<Item = f32> {
        self.terms.iter().map(|term| term.weight)
    }

    /// The fused log-distance: about 0 for two random objects, and negative for nearer ones.
    pub(crate) fn log_distance(&self, distances: impl Iterator<Item = f32>) -> f32 {
        let (mut sum, mut embedding) = (0.0, None);
        for (term, distance) in self.terms.iter().zip(distances) {
            match term.near_copy {
                Some(near_copy) => embedding = Some((term, distance, near_copy)),
                None => sum += term.log_distance(distance),
            }
        }
        let Some((term, distance, near_copy)) = embedding else { return sum };
        // Pictures change with the pose and miss what is inside, so geometry alone says what is a
        // near copy. It also stands in for an embedding that is still blank.
        let geometric = sum / (1.0 - term.weight);
        let reach = if distance < BLANK_DISTANCE { (geometric - near_copy).max(0.0) } else { 0.0 };
        (sum + term.log_distance(distance)).max(geometric - reach).min(geometric + reach)
    }

    /// The log-distance of two equal objects.
    pub(crate) fn min_log_distance(&self) -> f32 {
        self.log_distance(std::iter::repeat(0.0))
    }

    /// From a log-distance to the fused distance: 0 for equal objects, and about 1 for random ones.
    pub(crate) fn distance(&self) -> impl Fn(f32) -> f32 + use<> {
        let least = self.min_log_distance().exp();
        move |log_distance| (log_distance.exp() - least).max(0.0)
    }

    /// Objects nearer than this are copies.
    pub(crate) fn copy_threshold(&self) -> f32 {
        self.min_log_distance() + COPY.ln()
    }

    pub(crate) fn near_copy_threshold(&self) -> f32 {
        self.min_log_distance() + NEAR_COPY.ln()
    }

    pub(crate) fn code_of<'v>(
        &self,
        columns: &[&Column],
        vector: impl Fn(usize) -> &'v [u8],
    ) -> Code {
        let mut code = Code::default();
        let vectors =
            Vec::from_iter((0..columns.len()).map(|term| (columns[term].space, vector(term))));
        for (word, cuts) in code.iter_mut().zip(self.cuts.chunks(64)) {
            for (bit, &(term, dimension, threshold)) in cuts.iter().enumerate() {
                let (space, vector) = vectors[term];
                *word |= u64::from(space.number(vector, dimension) > threshold) << bit;
            }
        }
        code
    }
}

/// A pseudo-random row of a non-empty column, the same for the same `draw`.
fn sampled_row(column: &Column, draw: usize) -> Row {
    let share = (draw as u64 + 1).pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    ((share * column.len() as u64) >> 32) as Row
}

/// The median of the distances between sampled rows that differ; 1 if none do.
fn typical_distance(column: &Column) -> f32 {
    let vector = |draw| column.load(sampled_row(column, draw));
    let pairs = if column.is_empty() { 0 } else { SAMPLED_PAIRS };
    let distances =
        (0..pairs).map(|pair| column.space.distance(&vector(2 * pair), &vector(2 * pair + 1)));
    let mut distances: Vec<f32> = distances.filter(|distance| distance.is_normal()).collect();
    distances.sort_unstable_by(f32::total_cmp);
    distances.get(distances.len() / 2).copied().unwrap_or(1.0)
}

/// Chooses the bits of the binary code. A long compact vector is whitened, so its signs are used.
/// Otherwise dimensions of all columns are cut at sampled values, which makes the Hamming distance
/// roughly proportional to the L₁ distance.
fn cuts(columns: &[&Column]) -> Vec<(usize, usize, f32)> {
    let is_whitened =
        |column: &&Column| column.space.metric == Metric::Compact && column.space.size >= CODE_BITS;
    if let Some(term) = columns.iter().position(is_whitened) {
        return (0..CODE_BITS).map(|dimension| (term, dimension, 0.0)).collect();
    }
    let cut = |bit: usize| {
        let term = bit % columns.len();
        let column = columns[term];
        let dimension = bit * column.space.size / CODE_BITS;
        let threshold = (!column.is_empty())
            .then(|| column.space.number(&column.load(sampled_row(column, bit)), dimension));
        (term, dimension, threshold.unwrap_or(0.0))
    };
    (0..CODE_BITS).map(cut).collect()
}

/// Computes distances from one object to rows.
pub(crate) struct Scorer<'a> {
    pub fusion: &'a Fusion,
    pub code: Code,
    probes: Vec<(&'a Column, Probe<'a>)>,
}

impl<'a> Scorer<'a> {
    /// `columns` are in the fusion's order, and `vector` gives the object's vector in each.
    pub fn new(
        fusion: &'a Fusion,
        columns: &[&'a Column],
        vector: impl Fn(usize) -> &'a [u8],
    ) -> Self {
        let probe = |term: usize| (columns[term], columns[term].space.probe(vector(term)));
        let probes = (0..columns.len()).map(probe);
        Self { fusion, probes: probes.collect(), code: fusion.code_of(columns, vector) }
    }

    pub fn distances(&self, row: Row) -> impl Iterator<Item = f32> {
        self.probes.iter().map(move |(column, probe)| probe.distance(&column.load(row)))
    }

    /// Each row's fused log-distance without the view sets, which are slow to compare.
    pub fn coarse_log_distances(&self, rows: &[Row]) -> Vec<f32> {
        let mut sums = vec![0.0; rows.len()];
        let terms = self.probes.iter().zip(&self.fusion.terms);
        for ((column, probe), term) in terms.filter(|(it, _)| it.0.space.metric != Metric::ViewSet)
        {
            for (sums, rows) in sums.chunks_mut(PREFETCHED_ROWS).zip(rows.chunks(PREFETCHED_ROWS)) {
                column.prefetch(rows);
                for (sum, &row) in sums.iter_mut().zip(rows) {
                    *sum += term.log_distance(probe.distance(&column.load(row)));
                }
            }
        }
        sums
    }
}
