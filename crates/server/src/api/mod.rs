//! The API: one file a topic. Routes and the OpenAPI document come from the same declarations.

mod browse;
mod cleanup;
mod diff;
mod download;
mod duplicates;
mod file;
mod geometry;
mod id;
mod labels;
mod model;
mod parameters;
mod relatives;
mod schemas;
mod search;
mod status;
mod up;
mod upload;
mod uses;
mod vision;

use std::sync::Arc;

use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::problem::Problem;
use crate::state::Shared;

#[derive(OpenApi)]
#[openapi(
    info(title = "akin3d", description = "Search a library of 3D models by shape."),
    components(schemas(Problem, akin3d_library::Order, duplicates::Kind, download::FileKind, geometry::Alignment)),
    security((), ("token" = []))
)]
struct Document;

pub fn router() -> Router<Arc<Shared>> {
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(status::status))
        .routes(routes!(status::skipped))
        .routes(routes!(browse::list_models))
        .routes(routes!(browse::list_folders))
        .routes(routes!(model::get_model))
        .routes(routes!(file::file))
        .routes(routes!(up::set_up, up::reset_up))
        .routes(routes!(relatives::relatives))
        .routes(routes!(vision::add_vision))
        .routes(routes!(geometry::thumbnail))
        .routes(routes!(geometry::mesh))
        .routes(routes!(geometry::compare))
        .routes(routes!(geometry::overlay))
        .routes(routes!(geometry::picture))
        .routes(routes!(diff::diff))
        .routes(routes!(upload::upload))
        .routes(routes!(search::search, search::search_by_image))
        .routes(routes!(uses::where_used))
        .routes(routes!(labels::classes))
        .routes(routes!(labels::suggestions))
        .routes(routes!(labels::set_label, labels::remove_label))
        .routes(routes!(duplicates::duplicates))
        .routes(routes!(duplicates::distinct_pairs))
        .routes(routes!(duplicates::mark_distinct, duplicates::unmark_distinct))
        .routes(routes!(cleanup::plan_cleanup))
        .routes(routes!(cleanup::cleanup_runs, cleanup::apply_cleanup))
        .routes(routes!(cleanup::undo_cleanup))
        .split_for_parts();
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", token);
    let document = Arc::new(document);
    router.route("/api/openapi.json", get(async move || Json(&*document).into_response()))
}
