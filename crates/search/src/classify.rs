//! Suggesting a class for a model.

use akin3d_model::{Error, Result};
use akin3d_store::Scope;
use serde::Serialize;

use crate::hydrate::hydrate;
use crate::plan::Plan;
use crate::query::Query;
use crate::results::Found;
use crate::searcher::Searcher;
use crate::similar::Similar;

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
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Votes {
    /// The class.
    pub class: String,
    /// How many voted for it.
    pub votes: usize,
}

impl Searcher<'_> {
    /// Suggests a class for the query's first example. A member's own label has no vote.
    pub fn classify(&self, query: &Query) -> Result<Classification> {
        let plan = Plan::new(self.tx, query)?;
        let labelled = |scope: Scope| {
            let mut shapes = Vec::new();
            self.tx.each_class(scope, |shape, _| shapes.push(shape))?;
            Ok(shapes)
        };
        let candidates = self.retrieve(&plan, Some(&labelled))?;
        let similar = Similar::new(self.store, self.tx, &plan, &candidates)?;
        let (examples, training) = (similar.examples(), &similar.training);
        let vote = similar.ranker.classify(&akin3d_rank::Query::new(&examples[0], training));

        let mut classes = Vec::new();
        for &(class, votes) in &vote.classes {
            let voter =
                vote.voters.iter().find(|voter| training.class_of(voter.row) == Some(class));
            let name =
                self.tx.label(candidates.collection.shape(voter.expect("it has a vote").row))?;
            classes.push(Votes { class: name.unwrap_or_default(), votes });
        }
        let mut neighbours = Vec::new();
        for voter in similar.hits(&examples, &vote.voters, &similar.ranker.columns) {
            neighbours.extend(hydrate(self.tx, &plan, vec![voter], 1)?);
        }
        let class = classes.first().ok_or(Error::NoLabels)?.class.clone();
        Ok(Classification { class, impurity: vote.impurity, classes, neighbours })
    }
}
