//! Suggesting a class for a model.

use akin3d_rank::{Method, Query};
use serde::Serialize;

use super::prepare::Among;
use super::{Found, RankOptions, RankingError, SearchOptions, Target};
use crate::{Library, Result};

/// The likely class of a model, by a vote of the k nearest labelled shapes.
#[derive(Debug, Serialize)]
pub struct Classification {
    /// The class with the most votes, or of several, that with the nearest voter.
    pub class: String,
    /// The entropy of the votes in bits: 0 if they agree, and log₂ k if no two do.
    pub impurity: f32,
    /// Each class that got a vote, the likeliest first.
    pub classes: Vec<Votes>,
    /// One model of each shape that voted, nearest first.
    pub neighbours: Vec<Found>,
}

/// The votes for one class.
#[derive(Debug, Serialize)]
pub struct Votes {
    /// The class.
    pub class: String,
    /// How many voted for it.
    pub votes: usize,
}

impl Library {
    /// Suggests a class for `target`. A member's own label has no vote.
    pub fn classify(
        &self,
        target: &Target,
        method: &Method,
        ranking: &RankOptions,
    ) -> Result<Classification> {
        let options = SearchOptions {
            method: method.clone(),
            ranking: ranking.clone(),
            ..Default::default()
        };
        self.prepare(
            (std::slice::from_ref(target), &[]),
            &options,
            Among::NearestLabelled,
            |search| {
                let vote =
                    search.ranker.classify(&Query::new(&search.examples[0], search.training));
                let mut classes = Vec::new();
                for &(class, votes) in &vote.classes {
                    let mut rows = vote.voters.iter().map(|voter| voter.row);
                    let voter = rows.find(|&row| search.training.class_of(row) == Some(class));
                    let name = search
                        .records
                        .label(search.collection.shape(voter.expect("it has a vote")))?;
                    classes.push(Votes { class: name.unwrap_or_default(), votes });
                }
                let mut neighbours = Vec::new();
                for voter in vote.voters {
                    neighbours.extend(search.models(vec![voter], 1, &search.ranker, true)?);
                }
                let class = classes.first().ok_or(RankingError::NoLabels)?.class.clone();
                Ok(Classification { class, impurity: vote.impurity, classes, neighbours })
            },
        )
    }
}
