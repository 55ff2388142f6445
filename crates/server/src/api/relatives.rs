//! The models that share surface with one.

use std::collections::HashSet;

use akin3d_library::{Found, Query, Score, Verdict};
use axum::Json;
use axum::extract::Path;
use serde::Serialize;
use utoipa::ToSchema;

use super::id::{Id, One};
use super::model::DatedModel;
use super::schemas::Failures;
use crate::problem::Answer;
use crate::state::{App, Queue};

const MAX_RELATIVES: usize = 1000;

/// A model that is related to another.
#[derive(Serialize, ToSchema)]
pub struct Relative {
    model: DatedModel,
    /// The other's verdict against this one.
    verdict: Verdict,
    /// Whether it is of the other hand.
    mirrored: bool,
    /// The share of the other's area that lies on this one, and then the reverse.
    shared: [f64; 2],
}

/// List a model's copies, revisions, mirror images, and the models that hold it or are cut from it
#[utoipa::path(get, path = "/api/models/{id}/relatives", params(One), responses(
    (status = 200, description = "The closest first, and at most 1,000", body = Vec<Relative>),
    Failures))]
pub async fn relatives(app: App, Path(One { id }): Path<One>) -> Answer<Json<Vec<Relative>>> {
    app.ask_for_twins();
    app.run_observed(Queue::Meshes, move |shared, observer| {
        let query = Query { count: MAX_RELATIVES, ..Query::like(id.target(shared)?) };
        let mut found = shared.library.search(&query, observer)?.results;
        id.recognise_copies(shared, &mut found);
        let (mut related, mut listed) = (Vec::new(), HashSet::new());
        for Found { summary, score: Score { verdict, mirrored, shared, .. } } in found {
            if let Some((verdict, shared)) =
                verdict.zip(shared).filter(|it| it.0 != Verdict::Different)
            {
                listed.insert(summary.model.id);
                related.push(Relative { model: summary.into(), verdict, mirrored, shared });
            }
        }
        // A search checks only its closest results, and a tile may stand for more.
        if let Id::Member(id) = id {
            let twins = shared.browser.re_exports(&shared.library, &shared.library.summary(id)?)?;
            for twin in twins.into_iter().filter(|twin| !listed.contains(&twin.model.id)) {
                let (model, verdict) = (twin.into(), Verdict::Remeshed);
                related.push(Relative { model, verdict, mirrored: false, shared: [1.0; 2] });
            }
        }
        related.truncate(MAX_RELATIVES);
        Ok(Json(related))
    })
    .await
}
