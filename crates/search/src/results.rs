//! What a search answers.

use std::cmp::Ordering;

use akin3d_align::{Relation, Verdict};
use akin3d_model::Summary;
use akin3d_store::{ShapeId, Skipped};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a search found, and why.
#[derive(Debug, Default, Serialize)]
pub struct SearchResults {
    /// Those that share surface with the example, and then the nearest; those at one distance in the order of their paths.
    pub results: Vec<Found>,
    /// The part that each descriptor played, for the first example.
    #[serde(serialize_with = "akin3d_eval::as_map")]
    pub descriptors: Vec<(String, DescriptorUse)>,
    /// How many shapes could not be found because they lack one of those descriptors.
    pub left_out: usize,
    /// Why no model can share surface with the example, where that is so.
    pub note: Option<&'static str>,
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
    #[schema(value_type = Option<f32>, required)]
    pub distance: f32,
    /// From 0 to 1, by this model and the example alone; the best of several examples.
    #[schema(value_type = Option<f32>, required)]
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
    /// Models that share surface come first, in the order of their tiers.
    #[serde(skip)]
    pub(crate) tier: Option<usize>,
}

impl Score {
    /// How the model is related to the query, in a few words; nothing if it is only similar.
    pub fn remark(&self) -> Option<String> {
        let (verdict, [own, other]) = (self.verdict?, self.shared?.map(|share| 100.0 * share));
        let hand = if self.mirrored { ", mirror image" } else { "" };
        Some(match verdict {
            Verdict::Mirrored => "mirror image".into(),
            Verdict::Different => format!("shares {own:.0}% and {other:.0}%{hand}"),
            Verdict::Within | Verdict::Contains => {
                format!("{verdict}, {own:.0}% and {other:.0}%{hand}")
            }
            verdict => format!("{verdict}{hand}"),
        })
    }

    pub(crate) fn with(self, Relation { verdict, shared, mirrored, .. }: Relation) -> Self {
        Self { verdict: Some(verdict), shared: Some(shared), mirrored, ..self }
    }

    /// The order of results.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let tier = |it: &Self| it.tier.unwrap_or(usize::MAX);
        tier(self).cmp(&tier(other)).then(self.distance.total_cmp(&other.distance))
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
