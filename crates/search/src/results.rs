//! What a search answers.

use akin3d_align::Verdict;
use akin3d_model::Summary;
use akin3d_store::{ShapeId, Skipped};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a search found, and why.
#[derive(Debug, Default, Serialize)]
pub struct SearchResults {
    /// Nearest first; those at one distance in the order of their paths.
    pub results: Vec<Found>,
    /// The part that each descriptor played, for the first example.
    #[serde(serialize_with = "akin3d_eval::as_map")]
    pub descriptors: Vec<(String, DescriptorUse)>,
    /// How many shapes could not be found because they lack one of those descriptors.
    pub left_out: usize,
    /// Whether words were given that fit none of the results, which are only the least bad.
    pub nothing_fits: bool,
    /// In a search by words or an image, how many shapes are judged by their neighbours so far.
    pub unembedded: usize,
    /// The models whose files were needed, and could not be read.
    #[serde(skip)]
    pub skipped: Vec<Skipped>,
}

/// A model that was found.
#[derive(Clone, Debug, Serialize)]
pub struct Found {
    /// Which model.
    #[serde(flatten)]
    pub summary: Summary,
    /// Why it is a result.
    #[serde(flatten)]
    pub score: Score,
}

/// How well a shape answers a query. Without an example, its two numbers are NaN, or null in JSON.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Score {
    /// What the method ranks by.
    pub distance: f32,
    /// From 0 to 1, by this model and the example alone; the best of several examples.
    pub similarity: f32,
    /// The query's verdict against this model, if the two were aligned.
    pub verdict: Option<Verdict>,
    /// If they were, the share of the query's area that lies on this model, and then the reverse.
    pub shared: Option<[f64; 2]>,
    /// Whether this model was found to be of the other hand.
    pub mirrored: bool,
    /// In a search of parts, the one that ranked better than the whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<FoundPart>,
}

impl Score {
    /// How the model is related to the query, in a word or two; nothing if it is only similar.
    pub fn remark(&self) -> Option<String> {
        Some(match self.verdict.filter(|&verdict| verdict != Verdict::Different)? {
            Verdict::Mirrored => "mirror image".into(),
            verdict if self.mirrored => format!("{verdict}, mirror image"),
            verdict => verdict.to_string(),
        })
    }
}

/// What each retriever gives: a shape and its score.
pub(crate) type Hit = (ShapeId, Score);

/// The part of a model that a search found.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct FoundPart {
    /// Its name in the file; empty where it has none.
    pub name: String,
    /// How many like it the model holds.
    pub count: usize,
    /// The sides of its box in millimetres.
    pub extents: [f64; 3],
}

/// The part that one descriptor played in a search.
#[derive(Debug, Serialize)]
pub struct DescriptorUse {
    /// What its distances were multiplied by; 0 where selection chose another.
    pub weight: f32,
    /// How mixed the classes of the nearest labelled models are by this descriptor.
    pub impurity: f32,
    /// The nearest models by this descriptor alone, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<Found>,
}
