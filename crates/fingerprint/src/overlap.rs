//! What shared hashes say about two meshes.

use rustc_hash::FxHashMap;

/// A hash that this many shapes have counts half.
const HALF_WEIGHT_AT: f32 = 12.0;
/// Keeps a few chance matches near the start of a list from looking like a large share.
const PRIOR_MISSES: f32 = 6.0;

/// How much a hash counts, from 1 down, when `shapes` of a library have it. A model's own variants
/// are a handful, while a standard base, pillar or fillet is in hundreds of files.
pub fn rarity(shapes: usize) -> f32 {
    let excess = shapes.saturating_sub(1) as f32 / (HALF_WEIGHT_AT - 1.0);
    1.0 / (1.0 + excess * excess)
}

/// The hashes that two lists share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlap {
    /// How many there are.
    pub count: usize,
    /// The sum of their [`rarity`].
    pub evidence: f32,
    /// Estimates of the share of each mesh's distinctive hinges that the other has.
    pub containment: [f32; 2],
}

impl Overlap {
    /// Compares two lists of hashes, each best first. `weight` gives a hash's [`rarity`].
    pub fn of(first: &[u32], second: &[u32], weight: impl Fn(u32) -> f32) -> Self {
        let positions: FxHashMap<u32, usize> = second.iter().copied().zip(0..).collect();
        let shared = first.iter().enumerate();
        let shared = shared.filter_map(|(at, hash)| Some([at, *positions.get(hash)?]));
        let shared: Vec<[usize; 2]> = shared.collect();
        let evidence = shared.iter().map(|&[at, _]| weight(first[at])).sum::<f32>();
        // Past the last match, one sample has probably ended, so misses there say nothing.
        let containment = [(0, first), (1, second)].map(|(side, hashes)| {
            let end = shared.iter().map(|at| at[side] + 1).max().unwrap_or(0);
            evidence / (hashes[..end].iter().map(|&hash| weight(hash)).sum::<f32>() + PRIOR_MISSES)
        });
        Self { count: shared.len(), evidence, containment }
    }

    /// The larger containment: how nearly one of the two is a piece of the other.
    pub fn strength(&self) -> f32 {
        self.containment[0].max(self.containment[1])
    }
}
