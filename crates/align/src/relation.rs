//! The part of a comparison that is stored and listed.

use serde::Serialize;

use crate::comparison::Comparison;
use crate::verdict::Verdict;

/// How model B is related to model A.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Relation {
    /// The first verdict that holds.
    pub verdict: Verdict,
    /// Whether B is of the other hand.
    pub mirrored: bool,
    /// The share of A's area that lies on B, and then of B's on A.
    pub shared: [f64; 2],
    /// B's size over A's.
    pub scale: f64,
    /// The Hausdorff distance between the aligned surfaces, as a share of B's diameter.
    pub deviation: f64,
}

impl Relation {
    /// Of two files with the same bytes.
    pub const IDENTICAL: Self = Self {
        verdict: Verdict::Identical,
        mirrored: false,
        shared: [1.0; 2],
        scale: 1.0,
        deviation: 0.0,
    };
    /// Of a pair that was found to be unrelated, and was not measured.
    pub const DIFFERENT: Self =
        Self { verdict: Verdict::Different, shared: [0.0; 2], ..Self::IDENTICAL };

    /// A model of which this share lies on another is all there.
    pub const WHOLLY: f64 = 0.99;

    /// Whether the two are related by a part of each, which might be no more than what they stand on.
    pub fn is_partial(&self) -> bool {
        (Verdict::Within..=Verdict::Revised).contains(&self.verdict)
            && self.shared.iter().all(|&share| share < Self::WHOLLY)
    }

    /// The stored form.
    pub fn to_bytes(self) -> Vec<u8> {
        let numbers = [self.shared[0], self.shared[1], self.scale, self.deviation];
        [&[self.verdict as u8, self.mirrored.into()], numbers.map(f64::to_le_bytes).as_flattened()]
            .concat()
    }

    /// Reads the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[verdict, mirrored], numbers) = bytes.split_first_chunk()?;
        let numbers: [[u8; 8]; 4] = numbers.as_chunks().0.try_into().ok()?;
        let [a, b, scale, deviation] = numbers.map(f64::from_le_bytes);
        let verdict = *Verdict::ALL.get(usize::from(verdict))?;
        Some(Self { verdict, mirrored: mirrored != 0, shared: [a, b], scale, deviation })
    }
}

impl From<Option<&Comparison>> for Relation {
    fn from(found: Option<&Comparison>) -> Self {
        found.map_or(Self::DIFFERENT, Self::from)
    }
}

impl From<&Comparison> for Relation {
    fn from(&Comparison { verdict, mirrored, shared, scale, deviation, .. }: &Comparison) -> Self {
        Self { verdict, mirrored, shared, scale, deviation }
    }
}
