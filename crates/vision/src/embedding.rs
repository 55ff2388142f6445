//! A direction in the space that pictures and words share.

/// How many numbers an embedding has.
pub const DIMENSIONS: usize = 768;

/// A unit vector. The more alike two meanings are, the larger their cosine.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding(Vec<f32>);

impl Embedding {
    /// The direction of `numbers`, or all zeros where they have none.
    pub fn new(mut numbers: Vec<f32>) -> Self {
        let length = dot(&numbers, &numbers).sqrt().max(f32::MIN_POSITIVE);
        numbers.iter_mut().for_each(|number| *number /= length);
        Self(numbers)
    }

    /// The direction of a weighted sum.
    pub fn mix<'a>(terms: impl IntoIterator<Item = (f32, &'a Self)>) -> Self {
        let mut sums = vec![0.0; DIMENSIONS];
        for (weight, term) in terms {
            sums.iter_mut().zip(&term.0).for_each(|(sum, number)| *sum += weight * number);
        }
        Self::new(sums)
    }

    /// Its [`DIMENSIONS`] numbers.
    pub fn numbers(&self) -> &[f32] {
        &self.0
    }

    /// The cosine of the angle to `other`.
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
