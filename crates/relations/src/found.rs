//! The copies and variants that were found.

use akin3d_align::{Relation, Verdict};
use akin3d_store::{ModelPath, Skipped};
use serde::Serialize;

/// The copies and variants in a library.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Duplicates {
    /// The most wasteful first.
    pub groups: Vec<Group>,
    /// Closest verdicts first. A family of n variants has n - 1 links.
    pub variants: Vec<Variant>,
    /// What all groups waste.
    pub wasted_bytes: u64,
    /// How many pairs this call aligned; the other verdicts were remembered.
    pub checked: u64,
    /// Models that could not be checked.
    pub skipped: Vec<Skipped>,
    /// The other library or folder, if only what the two sides share is listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
}

impl Duplicates {
    pub(crate) fn of(mut groups: Vec<Group>, variants: Vec<Variant>) -> Self {
        groups.sort_by_key(|group| std::cmp::Reverse(group.wasted_bytes));
        let wasted_bytes = groups.iter().map(|group| group.wasted_bytes).sum();
        Self { groups, variants, wasted_bytes, ..Self::default() }
    }

    /// What to call one of the two sides, if there are two.
    pub fn side(&self, is_other: bool) -> Option<&'static str> {
        self.against.as_ref().map(|_| if is_other { "other" } else { "own" })
    }
}

/// One shape at one size.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// The length of all files but the first. Links to one file count once, and members of archives not at all.
    pub wasted_bytes: u64,
    /// At least two.
    pub members: Vec<Member>,
}

/// One model of a group.
#[derive(Clone, Debug, Serialize)]
pub struct Member {
    /// Where it is.
    pub path: ModelPath,
    /// The earlier member that it matches best; `None` for the first.
    pub copy_of: Option<ModelPath>,
    /// `identical` or `same`; `None` for the first.
    pub verdict: Option<Verdict>,
    /// Its length.
    pub bytes: u64,
    /// Whether it is of the other library or folder.
    pub other_library: bool,
}

/// Two groups or lone models that are related, but are no duplicates.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    /// The first; of the other library or folder, if there is one.
    pub a: ModelPath,
    /// The second.
    pub b: ModelPath,
    /// How they are related.
    #[serde(flatten)]
    pub relation: Relation,
}
