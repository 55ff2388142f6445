//! Clean-up in two steps: a plan that the user can edit, and then moves that can be undone.
//!
//! [`propose`] turns groups of copies into a [`Plan`], [`apply`] moves its files to quarantine, and
//! [`undo`] brings a [`Run`] back. The crate knows only files. Whatever takes an understanding of
//! models, it asks of a [`Catalogue`].

mod apply;
mod catalogue;
mod defects;
mod folders;
mod names;
mod plan;
mod propose;
mod quarantine;
mod references;

pub use apply::{Moved, Moves, apply, undo};
pub use catalogue::Catalogue;
pub use defects::count_defects;
pub use plan::{Plan, PlanGroup, is_unedited_plan};
pub use propose::{Duplicate, PlanOptions, propose};
pub use quarantine::{Run, runs};
