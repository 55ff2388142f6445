//! The clean-up plan, and the runs that apply and undo it.

use akin3d_library::{self as library, CleanupRun, Error, ModelPath, PlanOptions, Skipped};
use axum::Json;
use axum::extract::{Path, Query};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::id::Id;
use super::model::{Model, Models, unix_time};
use super::parameters::{Paging, Repeated};
use super::schemas::Failures;
use crate::problem::Answer;
use crate::state::{App, Queue, Shared};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Widening {
    /// Also identical files of other names in one folder, and any folder that is duplicated whole.
    any_name: Option<bool>,
    /// Also files of the same geometry, whose colours, textures or print settings may differ.
    allow_same: Option<bool>,
    /// Also copies in folders that otherwise differ, though a kit may then lose a part.
    across_folders: Option<bool>,
    /// Plan for links in the moved files' places, so that files which others need can go too.
    link: Option<bool>,
}

/// Some consecutive groups of a proposed clean-up.
#[derive(Serialize, ToSchema)]
pub struct Proposal {
    /// How many groups there are in all.
    total: usize,
    groups: Vec<ProposedGroup>,
    /// The duplicates that are left alone, and why.
    spared: Vec<Skipped>,
}

/// Copies of one model.
#[derive(Serialize, ToSchema)]
pub struct ProposedGroup {
    keep: Vec<Model>,
    #[serde(rename = "move")]
    moves: Vec<Model>,
}

/// Which files to keep and which to move to quarantine.
#[derive(Deserialize, ToSchema)]
pub struct Plan {
    /// Whether the same geometry is enough; otherwise files must be identical.
    allow_same: bool,
    /// Leave a reflink, or else a hard link, in each moved file's place.
    link: Option<bool>,
    groups: Vec<PlanGroup>,
}

/// The ids of copies of one model.
#[derive(Deserialize, ToSchema)]
pub struct PlanGroup {
    #[schema(value_type = Vec<String>)]
    keep: Vec<Id>,
    #[serde(rename = "move")]
    #[schema(value_type = Vec<String>)]
    moves: Vec<Id>,
}

/// The files that one applied plan holds in quarantine.
#[derive(Serialize, ToSchema)]
pub struct Run {
    name: String,
    files: u64,
    bytes: u64,
    /// When it was applied, in seconds since 1970.
    time: Option<u64>,
    /// Where its first 500 files came from.
    paths: Vec<String>,
}

impl From<CleanupRun> for Run {
    fn from(CleanupRun { name, files, bytes, time, places }: CleanupRun) -> Self {
        let paths = places.into_iter().take(500).map(|(_, it)| ModelPath::from(it).to_string());
        Self { name, files, bytes, time: time.map(unix_time), paths: paths.collect() }
    }
}

/// What applying or undoing a plan did.
#[derive(Serialize, ToSchema)]
pub struct Moves {
    /// The run's name, by which it can be undone.
    run: String,
    /// How many files moved.
    files: usize,
    bytes: u64,
    /// The files that stay where they were, and why.
    skipped: Vec<Skipped>,
}

impl From<library::Moves> for Moves {
    fn from(library::Moves { run, moved, bytes, skipped }: library::Moves) -> Self {
        Self { run, files: moved.len(), bytes, skipped }
    }
}

/// Propose which duplicates to move to quarantine
#[utoipa::path(get, path = "/api/cleanup/plan", params(Widening, Paging,
    ("folder" = Option<Vec<String>>, Query, description = "Look only at the models in these folders"),
    ("protect" = Option<Vec<String>>, Query, description = "Move nothing out of these folders"),
    ("prefer" = Option<Vec<String>>, Query, description = "Keep the copy in the first of these folders")),
    responses((status = 200, description = "No file has changed", body = Proposal), Failures))]
pub async fn plan_cleanup(
    app: App,
    Query(widening): Query<Widening>,
    Query(paging): Query<Paging>,
    Query(repeated): Query<Repeated>,
) -> Answer<Json<Proposal>> {
    let options = PlanOptions {
        allow_same: widening.allow_same.unwrap_or(false),
        across_folders: widening.across_folders.unwrap_or(false),
        any_name: widening.any_name.unwrap_or(false),
        link: widening.link.unwrap_or(false),
        folders: repeated.paths("folder"),
        protect: repeated.paths("protect"),
        prefer: repeated.paths("prefer"),
    };
    app.run_observed(Queue::Surveys, move |shared, observer| {
        let mut plan = shared.library.plan_cleanup(options, observer)?;
        // Plans name models by their ids here, and the other files of a copied folder have none.
        let kept = Models::at(shared, plan.groups.iter().flat_map(|it| &it.keep))?;
        plan.groups.retain(|group| kept.get(&group.keep[0]).is_some());
        let page = paging.of(&plan.groups)?;
        let models =
            Models::at(shared, page.iter().flat_map(|it| it.keep.iter().chain(&it.moves)))?;
        let shown =
            |paths: &[ModelPath]| paths.iter().filter_map(|path| models.get(path)).collect();
        let groups =
            page.iter().map(|it| ProposedGroup { keep: shown(&it.keep), moves: shown(&it.moves) });
        let (total, spared) = (plan.groups.len(), plan.spared);
        Ok(Json(Proposal { total, groups: groups.collect(), spared }))
    })
    .await
}

/// List the applied plans that can be undone
#[utoipa::path(get, path = "/api/cleanup/runs",
    responses((status = 200, description = "The oldest first", body = Vec<Run>), Failures))]
pub async fn cleanup_runs(app: App) -> Answer<Json<Vec<Run>>> {
    app.run(Queue::Surveys, |shared| {
        Ok(Json(shared.library.cleanup_runs()?.into_iter().map(Run::from).collect()))
    })
    .await
}

/// Apply a plan
///
/// Each file is checked again against one that is kept, and then moved. None is ever deleted.
/// A model that has left the library meanwhile is skipped.
#[utoipa::path(post, path = "/api/cleanup/runs", request_body = Plan,
    responses((status = 200, description = "What moved", body = Moves), Failures))]
pub async fn apply_cleanup(app: App, Json(plan): Json<Plan>) -> Answer<Json<Moves>> {
    app.run_observed(Queue::Moves, move |shared, observer| {
        let (mut groups, mut skipped) = (Vec::new(), Vec::new());
        for PlanGroup { keep, moves } in &plan.groups {
            let group = library::PlanGroup {
                keep: paths(shared, keep, &mut Vec::new())?,
                moves: paths(shared, moves, &mut skipped)?,
            };
            if group.keep.is_empty() && !keep.is_empty() {
                skipped.extend(
                    group.moves.iter().map(|it| Skipped::new(it, "the file to keep has gone")),
                );
            } else {
                groups.push(group);
            }
        }
        let (allow_same, link) = (plan.allow_same, plan.link.unwrap_or(false));
        let plan = library::Plan { allow_same, link, groups, ..Default::default() };
        let mut moves = shared.library.apply_cleanup(plan, observer)?;
        moves.skipped.append(&mut skipped);
        Ok(Json(moves.into()))
    })
    .await
}

/// Where these models are now. Those that have left the library are added to `gone`.
fn paths(shared: &Shared, ids: &[Id], gone: &mut Vec<Skipped>) -> Answer<Vec<ModelPath>> {
    let mut paths = Vec::new();
    for id in ids {
        match shared.library.summary(id.member()?) {
            Err(Error::Departed(path)) => gone.push(Skipped::new(&path, "it has gone already")),
            found => paths.push(found?.model.path),
        }
    }
    Ok(paths)
}

/// Put back the files of an applied plan
#[utoipa::path(post, path = "/api/cleanup/runs/{name}/undo",
    params(("name" = String, Path, description = "The run's name")),
    responses((status = 200, description = "What moved", body = Moves), Failures))]
pub async fn undo_cleanup(app: App, Path(name): Path<String>) -> Answer<Json<Moves>> {
    app.run_observed(Queue::Moves, move |shared, observer| {
        Ok(Json(shared.library.undo_cleanup(Some(&name), observer)?.into()))
    })
    .await
}
