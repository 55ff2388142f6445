//! What shared hashes say about two meshes.

use rustc_hash::FxHashMap;

use crate::fingerprint::Fingerprint;
use crate::hinge::is_plain;

/// A hash that this many shapes have counts half.
const HALF_WEIGHT_AT: f32 = 12.0;
/// What the hash of a box's or a cylinder's hinge counts at most.
const PLAIN_WEIGHT: f32 = 0.2;
/// Keeps a few chance matches near the start of a list from looking like a large share.
const PRIOR_MISSES: f32 = 6.0;

/// A hash that this many shapes have belongs to a stock part.
const STOCK_SHAPES: usize = 16;
/// How many of the best shared hashes tell whether a stock part is all that is shared.
const TELLING_HASHES: usize = 32;

/// How much a hash counts, from 1 down, when `shapes` of a library have it. A model's own variants
/// are a handful, while a standard base, pillar or fillet is in hundreds of files.
pub fn weight(hash: u32, shapes: usize) -> f32 {
    let excess = shapes.saturating_sub(1) as f32 / (HALF_WEIGHT_AT - 1.0);
    (if is_plain(hash) { PLAIN_WEIGHT } else { 1.0 }) / (1.0 + excess * excess)
}

/// The hashes that two lists share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlap {
    /// The sum of their [`weight`].
    pub evidence: f32,
    /// About the share of one mesh's hinges that the other has, whichever way round is larger.
    pub containment: f32,
    /// The same, with each hinge weighed by its [`weight`].
    pub strength: f32,
    /// Whether they are those of a stock part that many models have, such as a standard base.
    pub is_stock: bool,
}

impl Overlap {
    /// Compares two lists of hashes, each best first. `shapes(list, place)` says how many shapes
    /// have one of the hashes.
    pub fn of(
        lists @ [first, second]: [&[u32]; 2],
        shapes: impl Fn(usize, usize) -> usize,
    ) -> Self {
        let weight_of = |side: usize, at: usize| weight(lists[side][at], shapes(side, at));
        let positions: FxHashMap<u32, usize> = second.iter().copied().zip(0..).collect();
        let shared = first.iter().enumerate();
        let shared = shared.filter_map(|(at, hash)| Some([at, *positions.get(hash)?]));
        let shared: Vec<[usize; 2]> = shared.collect();
        let counts = shared.iter().map(|&[at, _]| shapes(0, at));
        let evidence = shared.iter().map(|&[at, _]| weight_of(0, at)).sum::<f32>();

        let (mut containment, mut strength) = (0f32, 0f32);
        for side in 0..2 {
            // Past the last match, one sample has probably ended, so misses there say nothing.
            let end = shared.iter().map(|at| at[side] + 1).max().unwrap_or(0);
            let seen: f32 = (0..end).map(|at| weight_of(side, at)).sum();
            containment = containment.max(shared.len() as f32 / (end as f32 + PRIOR_MISSES));
            strength = strength.max(evidence / (seen + PRIOR_MISSES));
        }
        // A stock part's later hashes seem rare, as only the plainest models have room for them.
        let telling = shared.len().min(TELLING_HASHES);
        let common = counts.take(telling).filter(|&shapes| shapes >= STOCK_SHAPES).count();
        Self { evidence, containment, strength, is_stock: telling >= 3 && 2 * common >= telling }
    }

    /// Whether the two may well share surface, so that it is worth reading their files.
    pub fn is_promising(&self) -> bool {
        match self.is_stock {
            true => self.containment >= 0.4,
            false => self.evidence >= 1.9 && self.strength >= 0.06,
        }
    }

    /// Whether the two may share surface, if one of them has few distinct hinges to show for it.
    pub fn is_plausible(&self) -> bool {
        !self.is_stock && self.evidence >= 0.7 && self.containment * self.evidence >= 0.065
    }

    /// Whether the two surely share surface, for when their files cannot be read.
    pub fn is_convincing(&self) -> bool {
        !self.is_stock && self.evidence >= 5.0 && self.strength >= 0.15
    }

    /// What orders candidates, the highest first.
    pub fn merit(&self) -> f32 {
        self.strength * self.evidence.sqrt()
    }
}

/// Whether a stock part is all that two lists of hashes can have in common, so that sharing some
/// surface does not relate their models. `shapes` is as for [`Overlap::of`].
pub fn share_only_stock(lists: [&[u32]; 2], shapes: impl Fn(usize, usize) -> usize) -> bool {
    let overlap = Overlap::of(lists, &shapes);
    // A detailed figure's sample may have no room for its base, but a plain one's shows it.
    let shows_stock = |side: usize| {
        let stored = 0..lists[side].len().min(Fingerprint::STORED);
        let telling = stored.filter(|&at| !is_plain(lists[side][at]));
        10 * telling.clone().filter(|&at| shapes(side, at) >= 2 * STOCK_SHAPES).count()
            > telling.count()
    };
    overlap.is_stock && overlap.containment >= 0.05
        || overlap.evidence < 1.0 && (0..2).any(shows_stock)
}
