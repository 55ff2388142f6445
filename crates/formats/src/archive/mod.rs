//! Archives, read in place. A member's path is `outer.zip!/folder/inner.stl`.

mod expansion;
mod extract;
mod members;
mod seven_zip;
mod siblings;
mod source;
mod tar;
mod visit;
mod zip;

pub(crate) use self::expansion::{ExpansionBudget, check_member};
pub use self::visit::{Entry, split_archive_path, visit_archive};
pub(crate) use self::visit::{load_member, load_only_member};
pub(crate) use self::zip::Zip;
