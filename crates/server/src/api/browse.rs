//! Paging through the library.

use akin3d_library::{ClassFilter, Filter, ModelPath, Order, Selection};
use axum::Json;
use axum::extract::Query;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::model::Model;
use super::schemas::Failures;
use crate::problem::{Answer, Problem};
use crate::state::{App, Queue};

const MAX_AT_ONCE: u32 = 1000;
/// A pattern is compiled, which takes memory out of proportion to its length.
const MAX_NAME_LENGTH: usize = 255;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many to pass over.
    offset: Option<u32>,
    /// How many to give.
    #[param(default = 100, maximum = 1000)]
    limit: Option<u32>,
}

impl Paging {
    /// The offset and the limit.
    pub fn bounds(&self) -> Answer<(u32, u32)> {
        Ok((self.offset.unwrap_or(0), at_most("limit", self.limit.unwrap_or(100), MAX_AT_ONCE)?))
    }

    pub fn of<'a, T>(&self, all: &'a [T]) -> Answer<&'a [T]> {
        let (offset, limit) = self.bounds()?;
        let rest = all.get(offset as usize..).unwrap_or_default();
        Ok(&rest[..rest.len().min(limit as usize)])
    }
}

pub fn at_most(name: &str, value: u32, most: u32) -> Answer<u32> {
    let refusal = || Problem::bad_request(format!("{name} can be {most} at most"));
    (value <= most).then_some(value).ok_or_else(refusal)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Conditions {
    /// Text that the file's name contains, or a glob that it matches, in any case.
    #[param(max_length = 255)]
    name: Option<String>,
    /// An extension of the format, such as `stl`.
    format: Option<String>,
    /// A folder or archive that the model is in.
    folder: Option<String>,
    /// The least length of the longest side, in millimetres.
    #[param(minimum = 0)]
    min_size: Option<f64>,
    /// The greatest length of the longest side, in millimetres.
    #[param(minimum = 0)]
    max_size: Option<f64>,
}

impl Conditions {
    pub fn into_filter(self) -> Answer<Filter> {
        let Self { name, format, folder, min_size, max_size } = self;
        if name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_LENGTH) {
            return Err(Problem::bad_request(format!(
                "a name has {MAX_NAME_LENGTH} letters at most"
            )));
        }
        let folder = folder.map(|folder| ModelPath::from_shown(&folder).to_path_buf());
        Ok(Filter {
            min_size,
            max_size,
            folders: Vec::from_iter(folder),
            formats: Vec::from_iter(format),
            names: Vec::from_iter(name),
            ..Filter::default()
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Arrangement {
    /// Only models of this class.
    class: Option<String>,
    /// Only models without a label.
    unlabelled: Option<bool>,
    order: Option<Order>,
}

/// Some consecutive models.
#[derive(Serialize, ToSchema)]
pub struct ModelPage {
    /// How many models pass the filters.
    total: u64,
    models: Vec<Model>,
}

/// List models
#[utoipa::path(get, path = "/api/models", params(Conditions, Arrangement, Paging),
    responses((status = 200, description = "A page of models", body = ModelPage), Failures))]
pub async fn list_models(
    app: App,
    Query(conditions): Query<Conditions>,
    Query(Arrangement { class, unlabelled, order }): Query<Arrangement>,
    Query(paging): Query<Paging>,
) -> Answer<Json<ModelPage>> {
    let class = match (class, unlabelled.unwrap_or(false)) {
        (Some(_), true) => return Err(Problem::bad_request("choose a class or unlabelled")),
        (Some(name), false) => ClassFilter::Named(name),
        (None, true) => ClassFilter::Unlabelled,
        (None, false) => ClassFilter::Any,
    };
    let order = order.unwrap_or_default();
    let selection = Selection { filter: conditions.into_filter()?, class, order };
    let (offset, limit) = paging.bounds()?;
    app.run(Queue::Records, move |shared| {
        let page = shared.browser.page(&shared.library, &selection, offset, limit)?;
        let models = page.models.into_iter().map(Model::from).collect();
        Ok(Json(ModelPage { total: page.total, models }))
    })
    .await
}
