//! The ways to rank, and their names.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use crate::{Impurity, Query, Ranking, default, paper};

/// A way to turn the distances of several descriptors into one ranking.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Fusion and diffusion. The collection needs a [`Graph`](crate::Graph) of the ranker's columns.
    #[default]
    Default,
    /// The default method's fused distance alone. It is symmetric, and uses no labels.
    Fused,
    /// Definition 2: the one descriptor of least impurity.
    Selection(Impurity),
    /// Definition 3: every descriptor, weighted by 1 / (1 + impurity).
    Combination(Impurity),
    /// Definition 3 with every weight 1.
    EqualWeights,
    /// The descriptor of this name, alone.
    Descriptor(String),
}

impl Method {
    /// Every method that is not a single descriptor.
    pub fn combining() -> impl Iterator<Item = Self> {
        let by_impurity = |impurity| [Self::Selection(impurity), Self::Combination(impurity)];
        [Self::Default, Self::Fused, Self::EqualWeights]
            .into_iter()
            .chain(Impurity::ALL.into_iter().flat_map(by_impurity))
    }

    /// Whether it rests on the fused distance, and so needs a [`Graph`](crate::Graph).
    pub fn fuses(&self) -> bool {
        matches!(self, Self::Default | Self::Fused)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Default => out.write_str("default"),
            Self::Fused => out.write_str("fused"),
            Self::Selection(impurity) => write!(out, "{}-selection", impurity.name()),
            Self::Combination(impurity) => write!(out, "{}-combination", impurity.name()),
            Self::EqualWeights => out.write_str("equal-weights"),
            Self::Descriptor(name) => out.write_str(name),
        }
    }
}

/// Any name that is not a combining method's is taken as a descriptor's.
impl FromStr for Method {
    type Err = Infallible;

    fn from_str(name: &str) -> Result<Self, Infallible> {
        let combining = Self::combining().find(|method| method.to_string() == name);
        Ok(combining.unwrap_or_else(|| Self::Descriptor(name.to_owned())))
    }
}

/// A method with its settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranker {
    /// The method.
    pub method: Method,
    /// How many of the nearest training objects an impurity is taken over.
    pub k: usize,
    /// The columns to use, at least one; for [`Method::Descriptor`], the one that it names.
    /// Selection breaks ties in favour of the earlier.
    pub columns: Vec<usize>,
}

impl Ranker {
    /// Answers `query`.
    pub fn rank(&self, query: &Query) -> Ranking {
        let descriptors = |impurity| paper::impurities(query, &self.columns, self.k, impurity);
        match self.method {
            Method::Default => default::rank(query, &self.columns, self.k),
            Method::Fused => default::rank_fused(query, &self.columns),
            Method::Selection(impurity) => paper::selection(query, descriptors(impurity)),
            Method::Combination(impurity) => paper::combination(query, descriptors(impurity)),
            Method::EqualWeights => paper::weighted_sum(query, descriptors(Impurity::Entropy)),
            Method::Descriptor(_) => paper::selection(query, descriptors(Impurity::Entropy)),
        }
    }
}
