//! The result of a diff.

use akin3d_align::{Change, Relation, Verdict};
use akin3d_store::{ModelPath, Skipped};
use serde::Serialize;
use utoipa::ToSchema;

/// Every model of either side is in just one of these lists, which are in the order of their paths.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Diff {
    /// The old folder or archive.
    #[schema(value_type = String)]
    pub old: ModelPath,
    /// The new one.
    #[schema(value_type = String)]
    pub new: ModelPath,
    /// Each old model that has a successor.
    pub pairs: Vec<Succession>,
    /// The new models that succeed none.
    #[schema(value_type = Vec<String>)]
    pub added: Vec<ModelPath>,
    /// The old models that have no successor.
    #[schema(value_type = Vec<String>)]
    pub removed: Vec<ModelPath>,
    /// The files that could not be read or compared.
    pub skipped: Vec<Skipped>,
}

/// An old model and its successor.
#[derive(Debug, Serialize, ToSchema)]
pub struct Succession {
    /// The old model.
    #[schema(value_type = String)]
    pub old: ModelPath,
    /// The new model.
    #[schema(value_type = String)]
    pub new: ModelPath,
    /// What that means for someone who has made the old one.
    pub status: PairStatus,
    /// How they are related.
    #[serde(flatten)]
    pub relation: Relation,
    /// What makes the new one from the old, largest first.
    pub changes: Vec<Change>,
    /// A PNG picture of the changes, if one was asked for.
    #[serde(skip)]
    pub picture: Option<Vec<u8>>,
}

/// What became of a model that has a successor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PairStatus {
    /// It has another shape or size.
    Changed,
    /// It is of the other hand, with or without further changes.
    Mirrored,
    /// It is the same design in other bytes.
    ReExported,
    /// It has the same bytes.
    Unchanged,
}

impl PairStatus {
    /// Those that matter most first.
    pub const ALL: [Self; 4] = [Self::Changed, Self::Mirrored, Self::ReExported, Self::Unchanged];

    pub(super) fn of(relation: &Relation) -> Self {
        match relation.verdict {
            _ if relation.mirrored => Self::Mirrored,
            Verdict::Identical => Self::Unchanged,
            Verdict::Same | Verdict::Remeshed if (relation.scale - 1.0).abs() < 1e-3 => {
                Self::ReExported
            }
            _ => Self::Changed,
        }
    }

    /// The name in JSON.
    pub fn name(self) -> &'static str {
        ["changed", "mirrored", "re-exported", "unchanged"][self as usize]
    }
}

impl Diff {
    /// The pairs that have this status.
    pub fn with_status(&self, status: PairStatus) -> impl Iterator<Item = &Succession> {
        self.pairs.iter().filter(move |pair| pair.status == status)
    }

    /// `path` as seen from the side that holds it.
    pub fn relative(&self, path: &ModelPath) -> ModelPath {
        let inside = |side: &ModelPath| match path.as_bytes().strip_prefix(side.as_bytes())? {
            [b'!', b'/', rest @ ..] | [b'/' | b'\\', rest @ ..] => {
                Some(ModelPath::from_bytes(rest))
            }
            _ => None,
        };
        let nearest = [&self.old, &self.new]
            .into_iter()
            .filter_map(inside)
            .min_by_key(|it| it.as_bytes().len());
        nearest.unwrap_or_else(|| std::path::Path::new(path.file_name().unwrap_or_default()).into())
    }

    /// Both names of a pair, or one if they are equal.
    pub fn names(&self, pair: &Succession) -> String {
        let [old, new] = [&pair.old, &pair.new].map(|path| self.relative(path));
        if old == new { new.to_string() } else { format!("{old} → {new}") }
    }

    /// How many models there are of each kind.
    pub fn summary(&self) -> String {
        let pairs =
            PairStatus::ALL.map(|it| format!("{} {}", self.with_status(it).count(), it.name()));
        let (added, removed, skipped) = (self.added.len(), self.removed.len(), self.skipped.len());
        format!("{}, {added} added, {removed} removed, {skipped} skipped", pairs.join(", "))
    }
}
