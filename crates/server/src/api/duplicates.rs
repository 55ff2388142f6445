//! Copies and variants, and the pairs that the user has marked as neither.

use akin3d_library::{self as library, DuplicateOptions, Relation, Skipped, Verdict};
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::download::Download;
use super::id::Two;
use super::model::{Model, Models};
use super::parameters::{Paging, Repeated};
use super::schemas::Failures;
use crate::problem::Answer;
use crate::state::{App, Queue};

/// Copies are `identical` or the `same`; variants have any other verdict but `different`.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Copies,
    Variants,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wanted {
    /// Without it, copies.
    kind: Option<Kind>,
    /// Also list remeshed and slightly edited copies at other sizes.
    any_scale: Option<bool>,
}

/// Some consecutive groups or variants.
#[derive(Serialize, ToSchema)]
pub struct Duplicates {
    /// How many there are in all.
    total: usize,
    /// What all groups waste.
    wasted_bytes: u64,
    /// The most wasteful first.
    groups: Vec<Group>,
    /// Closest verdicts first.
    variants: Vec<Variant>,
    /// Models that could not be checked.
    skipped: Vec<Skipped>,
}

/// One shape at one size.
#[derive(Serialize, ToSchema)]
pub struct Group {
    wasted_bytes: u64,
    members: Vec<Member>,
}

/// One model of a group.
#[derive(Serialize, ToSchema)]
pub struct Member {
    model: Model,
    /// The id of the earlier member that it matches best; absent for the first.
    copy_of: Option<String>,
    verdict: Option<Verdict>,
}

/// Two groups or lone models that are related, but are not duplicates.
#[derive(Serialize, ToSchema)]
pub struct Variant {
    a: Model,
    b: Model,
    #[serde(flatten)]
    relation: Relation,
}

/// Two models that are marked as not duplicates.
#[derive(Serialize, ToSchema)]
pub struct Pair {
    a: Model,
    b: Model,
}

/// List duplicates or variants
///
/// Pairs are checked on their geometry and remembered, with the progress shown in the status.
#[utoipa::path(get, path = "/api/duplicates", params(Wanted, Paging, Download,
    ("folder" = Option<Vec<String>>, Query, description = "Look only at the models in these folders")),
    responses((status = 200, description = "A page of them",
        content((Duplicates = "application/json"), (String = "text/csv"), (String = "text/html"))), Failures))]
pub async fn duplicates(
    app: App,
    Query(Wanted { kind, any_scale }): Query<Wanted>,
    Query(paging): Query<Paging>,
    Query(repeated): Query<Repeated>,
    Query(file): Query<Download>,
) -> Answer<Response> {
    let wants_copies = !matches!(kind, Some(Kind::Variants));
    let mut verdicts = Verdict::ALL.to_vec();
    verdicts.retain(|&it| it != Verdict::Different && it.is_duplicate() == wants_copies);
    app.run_observed(Queue::Surveys, move |shared, observer| {
        let folders = &repeated.paths("folder");
        let any_scale = any_scale.unwrap_or(false);
        let options = DuplicateOptions { verdicts: &verdicts, folders, any_scale, against: None };
        let found = shared.library.duplicates(options, observer)?;
        if let Some(file) = file.of(&shared.library, "duplicates", &found) {
            return file;
        }
        let (groups, variants) = (paging.of(&found.groups)?, paging.of(&found.variants)?);
        let members = groups.iter().flat_map(|group| &group.members).map(|member| &member.path);
        let models =
            Models::at(shared, members.chain(variants.iter().flat_map(|it| [&it.a, &it.b])))?;
        Ok(Json(Duplicates {
            total: found.groups.len() + found.variants.len(),
            wasted_bytes: found.wasted_bytes,
            groups: groups.iter().map(|it| group(it, &models)).collect(),
            variants: variants.iter().filter_map(|it| variant(it, &models)).collect(),
            skipped: found.skipped,
        })
        .into_response())
    })
    .await
}

fn group(group: &library::Group, models: &Models) -> Group {
    let members = group.members.iter().filter_map(|member| {
        Some(Member {
            model: models.get(&member.path)?,
            copy_of: member.copy_of.as_ref().and_then(|path| Some(models.get(path)?.id)),
            verdict: member.verdict,
        })
    });
    Group { wasted_bytes: group.wasted_bytes, members: members.collect() }
}

fn variant(link: &library::Variant, models: &Models) -> Option<Variant> {
    Some(Variant { a: models.get(&link.a)?, b: models.get(&link.b)?, relation: link.relation })
}

/// List the pairs that are marked as not duplicates
#[utoipa::path(get, path = "/api/distinct", responses(
    (status = 200, description = "Those that are still where they were marked", body = Vec<Pair>),
    Failures))]
pub async fn distinct_pairs(app: App) -> Answer<Json<Vec<Pair>>> {
    app.run(Queue::Records, |shared| {
        let pairs = shared.library.distinct_pairs()?;
        let models = Models::at(shared, pairs.as_flattened())?;
        let shown =
            pairs.iter().filter_map(|[a, b]| Some(Pair { a: models.get(a)?, b: models.get(b)? }));
        Ok(Json(shown.collect()))
    })
    .await
}

/// Mark two models as not duplicates
#[utoipa::path(put, path = "/api/distinct/{a}/{b}", params(Two),
    responses((status = 204, description = "They share no group, link or plan"), Failures))]
pub async fn mark_distinct(app: App, Path(Two { a, b }): Path<Two>) -> Answer<StatusCode> {
    app.run(Queue::Records, move |shared| {
        shared.library.mark_distinct(&a.path(shared)?, &b.path(shared)?)?;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

/// Take back the mark that two models are not duplicates
#[utoipa::path(delete, path = "/api/distinct/{a}/{b}", params(Two),
    responses((status = 204, description = "They have no mark"), Failures))]
pub async fn unmark_distinct(app: App, Path(Two { a, b }): Path<Two>) -> Answer<StatusCode> {
    app.run(Queue::Records, move |shared| {
        shared.library.unmark_distinct(&a.path(shared)?, &b.path(shared)?)?;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}
