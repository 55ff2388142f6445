//! Clean-up in two steps: a plan that the user can edit, and then moves that can be undone.

mod apply;
mod folders;
mod plan;
mod propose;
mod quarantine;
mod references;

pub use apply::{Moved, Moves};
pub use plan::{Plan, PlanGroup};
pub use propose::PlanOptions;
pub use quarantine::CleanupRun;
