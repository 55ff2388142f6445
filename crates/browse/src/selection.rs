//! Which models to list, and in what order.

use akin3d_model::Filter;

/// Which models to list, and in what order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Conditions on names, places, formats and sizes.
    pub filter: Filter,
    /// Words that must all be in a model's name or folders. Those in the name come first.
    pub words: String,
    /// Whether to list only one model of each design.
    pub fold: bool,
    /// The condition on labels.
    pub class: ClassFilter,
    /// The order. Ties are in the order of their paths.
    pub order: Order,
}

/// A condition on a model's label.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ClassFilter {
    /// Every model passes.
    #[default]
    Any,
    /// Those without a label pass.
    Unlabelled,
    /// Those of this class pass.
    Named(String),
}

/// An order of models.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// By path.
    #[default]
    Path,
    /// The last to be indexed first.
    Newest,
    /// The longest side first.
    Size,
    /// The most triangles first.
    Triangles,
    /// The longest file first.
    Bytes,
}
