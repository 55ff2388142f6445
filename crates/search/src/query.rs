//! What a search is asked.

use akin3d_model::{Filter, Result};
use akin3d_rank::Method;
use serde::{Deserialize, Deserializer};

use crate::choice::RankOptions;
use crate::target::Target;

/// One search. No example is a result itself, though its copies are.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Query {
    /// What the results should be like. With no example, the models that pass the filter are listed.
    #[serde(skip)]
    pub like: Vec<Target>,
    /// What they should not be like.
    #[serde(skip)]
    pub unlike: Vec<Target>,
    /// Words for what they should be. Like an image among the examples, it needs `vision`.
    pub text: Option<String>,
    /// How many models are wanted.
    pub count: usize,
    /// How to rank them.
    #[serde(deserialize_with = "method_by_name")]
    pub method: Method,
    /// The method's settings.
    pub ranking: RankOptions,
    /// Which models may be results.
    pub filter: Filter,
    /// Ranks by size as well as by shape.
    pub same_size: bool,
    /// Ranks each model by its most similar part too. Distances are then 1 less the similarity.
    pub parts: bool,
    /// Whether the default method checks its closest hits on their geometry, and looks for shared
    /// surface. Without that it ranks by the descriptors alone.
    pub verify: bool,
    /// How many of the nearest models by each descriptor alone are wanted too.
    pub nearest_by_descriptor: usize,
}

impl Query {
    /// Asks for the ten models most like `example`.
    pub fn like(example: Target) -> Self {
        Self { like: vec![example], ..Self::default() }
    }
}

impl Default for Query {
    fn default() -> Self {
        Self {
            like: Vec::new(),
            unlike: Vec::new(),
            text: None,
            count: 10,
            method: Method::Default,
            ranking: RankOptions::default(),
            filter: Filter::default(),
            same_size: false,
            parts: false,
            verify: true,
            nearest_by_descriptor: 0,
        }
    }
}

fn method_by_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Method, D::Error> {
    let Ok(method) = String::deserialize(deserializer)?.parse();
    Ok(method)
}
