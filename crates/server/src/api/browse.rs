//! Paging through the library.

use akin3d_library::{ClassFilter, Folder, ModelPath, Order, Page, Selection, Window};
use axum::Json;
use axum::extract::Query;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::id::Id;
use super::model::Model;
use super::parameters::{Conditions, Paging};
use super::schemas::Failures;
use crate::problem::{Answer, Problem};
use crate::state::{App, Queue};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Arrangement {
    /// Words that must all be in a model's name or folders, in any order and case, whatever the
    /// separators and accents. Models that have them all in their name come first.
    #[param(max_length = 255)]
    words: Option<String>,
    /// Only models of this class.
    class: Option<String>,
    /// Only models without a label.
    unlabelled: Option<bool>,
    /// List only one model of each design, with the number of its copies and re-exports.
    fold: Option<bool>,
    order: Option<Order>,
}

impl Arrangement {
    fn into_selection(self, conditions: Conditions) -> Answer<Selection> {
        let class = match (self.class, self.unlabelled.unwrap_or(false)) {
            (Some(_), true) => return Err(Problem::bad_request("choose a class or unlabelled")),
            (Some(name), false) => ClassFilter::Named(name),
            (None, true) => ClassFilter::Unlabelled,
            (None, false) => ClassFilter::Any,
        };
        Ok(Selection {
            filter: conditions.into_filter()?,
            words: self.words.unwrap_or_default(),
            fold: self.fold.unwrap_or(false),
            class,
            order: self.order.unwrap_or_default(),
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Start {
    /// Only the models whose paths come after that of the model with this id.
    #[param(value_type = Option<String>, pattern = "^[0-9]+$")]
    after: Option<Id>,
}

/// Some consecutive models.
#[derive(Serialize, ToSchema)]
pub struct ModelPage {
    /// How long the whole list is.
    total: u64,
    /// How many models pass the filters, which is more than a folded list has.
    passing: u64,
    models: Vec<Model>,
}

/// List models
#[utoipa::path(get, path = "/api/models", params(Conditions, Arrangement, Start, Paging),
    responses((status = 200, description = "A page of models", body = ModelPage), Failures))]
pub async fn list_models(
    app: App,
    Query(conditions): Query<Conditions>,
    Query(arrangement): Query<Arrangement>,
    Query(Start { after }): Query<Start>,
    Query(paging): Query<Paging>,
) -> Answer<Json<ModelPage>> {
    let (selection, (offset, limit)) = (arrangement.into_selection(conditions)?, paging.bounds()?);
    if selection.fold {
        app.ask_for_twins();
    }
    let window = Window { after: after.map(|id| id.member()).transpose()?, offset, limit };
    app.run(Queue::Records, move |shared| {
        let Page { total, passing, models } =
            shared.browser.page(&shared.library, &selection, window, shared.freshness())?;
        let models = models.into_iter().map(|(it, copies)| Model::from(it).standing_for(copies));
        Ok(Json(ModelPage { total, passing, models: models.collect() }))
    })
    .await
}

/// List the folders and archives in `folder` that hold models which pass the filters
///
/// Without `folder`, it lists the roots.
#[utoipa::path(get, path = "/api/folders", params(Conditions, Arrangement),
    responses((status = 200, description = "By path", body = Vec<Folder>), Failures))]
pub async fn list_folders(
    app: App,
    Query(mut conditions): Query<Conditions>,
    Query(arrangement): Query<Arrangement>,
) -> Answer<Json<Vec<Folder>>> {
    // Every level of a tree then shares one listing.
    let parent = conditions.folder.take().map(|folder| ModelPath::from_shown(&folder));
    let selection = arrangement.into_selection(conditions)?;
    app.run(Queue::Records, move |shared| {
        Ok(Json(shared.browser.folders(
            &shared.library,
            &selection,
            parent.as_ref(),
            shared.freshness(),
        )?))
    })
    .await
}
