//! How vectors are stored and compared.

use std::fmt;
use std::str::FromStr;

use crate::{compact, cube_field, dense, embedding, view_set};

/// A distance, with the form in which its vectors are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    /// The Lₚ distance between 32-bit floats, for any p above 0, infinity included.
    Minkowski(f32),
    /// The chord distance between two vectors of 32-bit floats: √(2 − 2 cos).
    Cosine,
    /// The Euclidean distance between numbers from −1 to 1, stored in a byte each.
    Compact,
    /// The distance that [`view_set`] defines, on numbers stored in a byte each.
    ViewSet,
    /// The distance that [`cube_field`] defines, on numbers stored in a byte each.
    CubeField,
    /// The chord between directions stored in a byte a number, which may be blank: see [`embedding`].
    Embedding,
}

/// The vectors of one size under one metric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// The distance.
    pub metric: Metric,
    /// The number of dimensions; at least 1.
    pub size: usize,
}

impl Space {
    /// Vectors of `size` floats under the L₁ distance.
    pub const fn l1(size: usize) -> Self {
        Self { metric: Metric::Minkowski(1.0), size }
    }

    /// The same space under the Lₚ norm. Only a Minkowski metric changes.
    pub fn with_norm(self, p: f32) -> Self {
        match self.metric {
            Metric::Minkowski(_) => Self { metric: Metric::Minkowski(p), ..self },
            _ => self,
        }
    }

    /// Whether the metric can compare vectors of this size.
    pub fn is_possible(self) -> bool {
        match self.metric {
            Metric::Minkowski(_) | Metric::Cosine => self.size > 0,
            Metric::Embedding => {
                (1..=compact::MAX_SIZE).contains(&self.size)
                    && self.size.is_multiple_of(embedding::BLOCK)
            }
            Metric::Compact => {
                (1..=compact::MAX_SIZE).contains(&self.size)
                    && self.size.is_multiple_of(compact::BLOCK)
            }
            Metric::ViewSet => self.size == view_set::VIEWS * view_set::NUMBERS,
            Metric::CubeField => self.size == cube_field::NUMBERS,
        }
    }

    fn holds_floats(self) -> bool {
        matches!(self.metric, Metric::Minkowski(_) | Metric::Cosine)
    }

    /// The size of a stored vector in bytes.
    pub fn bytes(self) -> usize {
        if self.holds_floats() { self.size * size_of::<f32>() } else { self.size }
    }

    /// The stored form of `numbers`.
    pub fn encode(self, numbers: &[f32]) -> Vec<u8> {
        assert_eq!(numbers.len(), self.size);
        match self.metric {
            Metric::Embedding => embedding::encode(numbers),
            _ if self.holds_floats() => dense::encode(numbers),
            _ => compact::encode(numbers),
        }
    }

    /// The numbers of a stored vector.
    pub fn decode(self, vector: &[u8]) -> Vec<f32> {
        if self.holds_floats() {
            vector.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
        } else if self.metric == Metric::Embedding {
            embedding::decode(vector)
        } else {
            compact::decode(vector)
        }
    }

    /// One of the numbers of a stored vector.
    #[inline]
    pub fn number(self, vector: &[u8], index: usize) -> f32 {
        if self.holds_floats() {
            f32::from_le_bytes(vector.as_chunks().0[index])
        } else {
            compact::number(vector[index])
        }
    }

    /// Prepares `query` for measuring many distances.
    pub fn probe(self, query: &[u8]) -> Probe<'_> {
        Probe(match self.metric {
            Metric::Minkowski(p) => Prepared::Minkowski(query, p),
            Metric::Cosine => Prepared::Cosine(query),
            Metric::Compact => Prepared::Compact(query),
            Metric::Embedding => Prepared::Embedding(embedding::products(query, query)[0], query),
            Metric::ViewSet => Prepared::ViewSet(view_set::Transposed::new(query)),
            Metric::CubeField => Prepared::CubeField(cube_field::Reordered::new(query)),
        })
    }

    /// The distance between two stored vectors.
    pub fn distance(self, a: &[u8], b: &[u8]) -> f32 {
        self.probe(a).distance(b)
    }
}

/// A query vector, preprocessed for computing many distances.
pub struct Probe<'a>(Prepared<'a>);

enum Prepared<'a> {
    Minkowski(&'a [u8], f32),
    Cosine(&'a [u8]),
    Compact(&'a [u8]),
    /// With its squared length.
    Embedding(i32, &'a [u8]),
    ViewSet(Box<view_set::Transposed>),
    CubeField(Box<cube_field::Reordered>),
}

impl Probe<'_> {
    /// The distance from the query to a stored vector of the same space.
    pub fn distance(&self, vector: &[u8]) -> f32 {
        match &self.0 {
            Prepared::Minkowski(query, p) => dense::minkowski(query, vector, *p),
            Prepared::Cosine(query) => dense::chord(query, vector),
            Prepared::Compact(query) => compact::distance(query, vector),
            Prepared::Embedding(squared, query) => embedding::distance((*squared, query), vector),
            Prepared::ViewSet(query) => query.distance(vector),
            Prepared::CubeField(query) => query.distance(vector),
        }
    }
}

/// The name that [`Metric::from_str`] reads back.
impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Metric::Minkowski(p) => write!(out, "l{p}"),
            Metric::Cosine => out.write_str("cosine"),
            Metric::Compact => out.write_str("compact"),
            Metric::Embedding => out.write_str("embedding"),
            Metric::ViewSet => out.write_str("view-set"),
            Metric::CubeField => out.write_str("cube-field"),
        }
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let lower = name.to_lowercase();
        match (lower.as_str(), lower.strip_prefix('l').and_then(|p| p.parse().ok())) {
            ("cosine", _) => Ok(Metric::Cosine),
            ("compact", _) => Ok(Metric::Compact),
            ("embedding", _) => Ok(Metric::Embedding),
            ("view-set", _) => Ok(Metric::ViewSet),
            ("cube-field", _) => Ok(Metric::CubeField),
            (_, Some(p)) if p > 0.0 => Ok(Metric::Minkowski(p)),
            _ => {
                Err(format!("\"{name}\" is not a distance; use cosine, l1, l2, linf or another lP"))
            }
        }
    }
}
