//! How vectors are stored and compared.

use std::fmt;
use std::str::FromStr;

use crate::dense;

/// A distance, with the form in which its vectors are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    /// The Lₚ distance between 32-bit floats, for any p above 0, infinity included.
    Minkowski(f32),
    /// The chord between the directions of two vectors of 32-bit floats: √(2 − 2 cos).
    Cosine,
}

/// The vectors of one size under one metric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// The distance.
    pub metric: Metric,
    /// How many numbers a vector has; at least 1.
    pub size: usize,
}

impl Space {
    /// Vectors of `size` floats under the L₁ distance.
    pub const fn l1(size: usize) -> Self {
        Self { metric: Metric::Minkowski(1.0), size }
    }

    /// The same space with `p` as its norm, where it has a norm to choose.
    pub fn with_norm(self, p: f32) -> Self {
        match self.metric {
            Metric::Minkowski(_) => Self { metric: Metric::Minkowski(p), ..self },
            _ => self,
        }
    }

    /// The length of a stored vector.
    pub fn bytes(self) -> usize {
        self.size * size_of::<f32>()
    }

    /// The stored form of `numbers`.
    pub fn encode(self, numbers: &[f32]) -> Vec<u8> {
        assert_eq!(numbers.len(), self.size);
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
    }

    /// The numbers of a stored vector.
    pub fn decode(self, vector: &[u8]) -> Vec<f32> {
        vector.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    /// Prepares `query` for measuring many distances.
    pub fn probe(self, query: &[u8]) -> Probe<'_> {
        Probe { metric: self.metric, query }
    }

    /// The distance between two stored vectors.
    pub fn distance(self, a: &[u8], b: &[u8]) -> f32 {
        self.probe(a).distance(b)
    }
}

/// A query in the form that measures distances fastest.
pub struct Probe<'a> {
    metric: Metric,
    query: &'a [u8],
}

impl Probe<'_> {
    /// The distance from the query to a stored vector of the same space.
    pub fn distance(&self, vector: &[u8]) -> f32 {
        match self.metric {
            Metric::Minkowski(p) => dense::minkowski(self.query, vector, p),
            Metric::Cosine => dense::chord(self.query, vector),
        }
    }
}

/// The name that [`Metric::from_str`] reads back.
impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Metric::Minkowski(p) => write!(out, "l{p}"),
            Metric::Cosine => out.write_str("cosine"),
        }
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let lower = name.to_lowercase();
        match (lower.as_str(), lower.strip_prefix('l').and_then(|p| p.parse().ok())) {
            ("cosine", _) => Ok(Metric::Cosine),
            (_, Some(p)) if p > 0.0 => Ok(Metric::Minkowski(p)),
            _ => {
                Err(format!("\"{name}\" is not a distance; use cosine, l1, l2, linf or another lP"))
            }
        }
    }
}
