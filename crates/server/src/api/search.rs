//! Searching by shape, by words and by an image.

use std::time::Instant;

use akin3d_library::{self as library, Observer, RankOptions, Score, SearchResults, Target};
use axum::Json;
use axum::extract::Query;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::download::Download;
use super::id::Id;
use super::model::Model;
use super::parameters::{Conditions, at_most};
use super::schemas::{Binary, Failures};
use super::upload::receive;
use crate::problem::{Answer, Problem};
use crate::state::{App, Queue, Shared};

const MAX_EXAMPLES: u32 = 16;
/// The most models that a search looks through to fill a folded list.
const MAX_UNFOLDED: usize = 20_000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Request {
    /// The ids of up to 16 models that results should be like, separated by commas.
    #[param(pattern = "^([0-9]+|upload-[0-9a-f]+)(,([0-9]+|upload-[0-9a-f]+))*$", example = "1")]
    like: Option<String>,
    /// Words for what to find, in English. They need the descriptor `vision`.
    text: Option<String>,
    /// The ids of up to 16 models that results should be unlike.
    #[param(pattern = "^([0-9]+|upload-[0-9a-f]+)(,([0-9]+|upload-[0-9a-f]+))*$")]
    unlike: Option<String>,
    /// How many results to give.
    #[param(default = 10, maximum = 1000)]
    count: Option<u32>,
    /// One of the status's methods or descriptors.
    #[param(default = "default")]
    method: Option<String>,
    /// How many of the nearest labelled models an impurity is taken over.
    #[param(default = 3, minimum = 1, maximum = 1000)]
    k: Option<u32>,
    /// Rank by size as well as by shape.
    same_size: Option<bool>,
    /// Give only the best model of each design, with the number of its copies and re-exports.
    fold: Option<bool>,
    /// How many of the nearest models by each descriptor alone to give too.
    #[param(default = 0, maximum = 50)]
    explain: Option<u32>,
}

/// What a search found, and why.
#[derive(Serialize, ToSchema)]
pub struct Findings {
    /// Nearest first. No example is a result, though its copies are.
    results: Vec<Found>,
    /// The part that each descriptor played, for the first example.
    descriptors: Vec<DescriptorUse>,
    /// How many shapes could not be found because they still lack a descriptor.
    left_out: usize,
    /// Why no model can share surface with the example, where that is so.
    note: Option<&'static str>,
    /// Whether words were given that fit none of the results, which are only the least bad.
    nothing_fits: bool,
    /// In a search by words or an image, how many shapes are judged by their neighbours so far.
    unembedded: usize,
}

/// A model that was found.
#[derive(Serialize, ToSchema)]
pub struct Found {
    model: Model,
    #[serde(flatten)]
    score: Score,
}

/// The part that one descriptor played in a search.
#[derive(Serialize, ToSchema)]
pub struct DescriptorUse {
    name: String,
    /// What its distances were multiplied by; 0 where selection chose another.
    weight: f32,
    /// How mixed the classes of the nearest labelled models are by this descriptor.
    impurity: f32,
    /// The nearest models by this descriptor alone.
    nearest: Vec<Found>,
}

fn ids(list: &str) -> Answer<Vec<Id>> {
    let ids = list.split_terminator(',').map(|id| Id::try_from(id.to_owned()));
    let ids: Vec<Id> = ids.collect::<Result<_, _>>().map_err(Problem::bad_request)?;
    at_most("the number of examples", ids.len() as u32, MAX_EXAMPLES)?;
    Ok(ids)
}

/// Find the models most like some examples or words
#[utoipa::path(get, path = "/api/search", params(Request, Conditions, Download), responses(
    (status = 200, description = "The ranking",
        content((Findings = "application/json"), (String = "text/csv"), (String = "text/html")),
        headers(("Server-Timing" = String, description = "How long the search itself took"))),
    Failures))]
pub async fn search(
    app: App,
    Query(request): Query<Request>,
    Query(conditions): Query<Conditions>,
    Query(file): Query<Download>,
) -> Answer<impl IntoResponse> {
    answer(app, request, conditions, file, None).await
}

/// Find the models most like a photo or drawing
///
/// The body is a JPEG, PNG or WebP file. The library needs the descriptor `vision`.
#[utoipa::path(post, path = "/api/search", params(Request, Conditions, Download),
    request_body(content = Binary, content_type = "application/octet-stream"),
    responses((status = 200, description = "The ranking",
        content((Findings = "application/json"), (String = "text/csv"), (String = "text/html"))),
    Failures))]
pub async fn search_by_image(
    app: App,
    Query(request): Query<Request>,
    Query(conditions): Query<Conditions>,
    Query(file): Query<Download>,
    body: axum::extract::Request,
) -> Answer<impl IntoResponse> {
    let _permit = app.uploads.admit()?;
    answer(app, request, conditions, file, Some(Target::Image(receive(body).await?))).await
}

async fn answer(
    app: App,
    request: Request,
    conditions: Conditions,
    file: Download,
    image: Option<Target>,
) -> Answer<impl IntoResponse> {
    let (like, unlike) =
        (ids(&request.like.unwrap_or_default())?, ids(&request.unlike.unwrap_or_default())?);
    let Ok(method) = request.method.as_deref().unwrap_or("default").parse();
    let query = library::Query {
        count: at_most("count", request.count.unwrap_or(10), 1000)? as usize,
        text: request.text,
        method,
        ranking: RankOptions {
            k: at_most("k", request.k.unwrap_or(3), 1000)? as usize,
            ..RankOptions::default()
        },
        filter: conditions.into_filter()?,
        same_size: request.same_size.unwrap_or(false),
        nearest_by_descriptor: at_most("explain", request.explain.unwrap_or(0), 50)? as usize,
        ..library::Query::default()
    };
    let queue = if file.download.is_some() || image.is_some() {
        Queue::Meshes
    } else {
        Id::queue(like.iter().chain(&unlike))
    };
    let fold = request.fold.unwrap_or(false) && file.download.is_none();
    app.run_observed(queue, move |shared, observer| {
        let targets =
            |ids: &[Id]| ids.iter().map(|id| id.target(shared)).collect::<Answer<Vec<_>>>();
        let examples = image.into_iter().chain(targets(&like)?).collect();
        let query = library::Query { like: examples, unlike: targets(&unlike)?, ..query };
        let start = Instant::now();
        let search = |query: &library::Query, observer: Observer| {
            let mut found = shared.library.search(query, observer)?;
            if let [only] = &like[..] {
                only.recognise_copies(shared, &mut found.results);
            }
            Ok(found)
        };
        let (found, copies) = match fold {
            true => folded(shared, query, |query| search(query, observer))?,
            false => (search(&query, observer)?, Vec::new()),
        };
        let timing = format!("search;dur={:.3}", start.elapsed().as_secs_f64() * 1e3);
        let body = file.of(&shared.library, "search", &found);
        let body = body.unwrap_or_else(|| Ok(Json(findings(found, copies)).into_response()));
        Ok(([("server-timing", timing)], body?))
    })
    .await
}

/// As many designs as `query` asks for, and how many models each stands for.
fn folded(
    shared: &Shared,
    mut query: library::Query,
    mut search: impl FnMut(&library::Query) -> Answer<SearchResults>,
) -> Answer<(SearchResults, Vec<u32>)> {
    shared.ask_for_twins();
    let wanted = query.count;
    query.count *= 3;
    loop {
        let found = search(&query)?;
        let is_all = found.results.len() < query.count || query.count >= MAX_UNFOLDED;
        let designs = shared.browser.fold(&shared.library, found.results)?;
        if is_all || designs.len() >= wanted {
            let (results, copies) = designs.into_iter().take(wanted).unzip();
            return Ok((SearchResults { results, ..found }, copies));
        }
        query.count = (8 * query.count).min(MAX_UNFOLDED);
    }
}

fn findings(found: SearchResults, copies: Vec<u32>) -> Findings {
    let SearchResults { results, descriptors, left_out, note, nothing_fits, unembedded, .. } =
        found;
    let shown = |list: Vec<library::Found>, copies: Vec<u32>| {
        let counted = list.into_iter().zip(copies.into_iter().chain(std::iter::repeat(1)));
        let found = |(it, copies): (library::Found, u32)| Found {
            model: Model::from(it.summary).standing_for(copies),
            score: it.score,
        };
        counted.map(found).collect()
    };
    let descriptors = descriptors.into_iter().map(|(name, used)| DescriptorUse {
        name,
        weight: used.weight,
        impurity: used.impurity,
        nearest: shown(used.nearest, Vec::new()),
    });
    Findings {
        results: shown(results, copies),
        descriptors: descriptors.collect(),
        left_out,
        note,
        nothing_fits,
        unembedded,
    }
}
