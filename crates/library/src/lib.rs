//! Index folders of 3D models and query them by shape. Every front end calls [`Library`].
//!
//! Each feature is an `impl Library` block in a file of its own. Results serialise to the JSON
//! that the commands print.

mod browse;
mod cache;
mod check;
mod cleanup;
mod collection;
mod compare;
mod copy;
mod descriptors;
mod display;
mod duplicates;
mod error;
mod forget;
mod index;
mod info;
mod library;
mod link_state;
mod linking;
mod locate;
mod nearby;
mod progress;
mod ranking;
mod read;
mod relocate;
mod reread;
mod snapshot;
mod status;
mod summary;
mod thumbnail;
mod upkeep;
mod where_used;

pub use akin3d_align::{Change, ChangeKind, CompareOptions, Comparison, Occurrence, Verdict};
pub use akin3d_describe::{Descriptor, parse_set};
pub use akin3d_store::{
    Content, Fault, IfMissing, Measures, Model, ModelId, ModelPath, ShapeId, Skipped, is_address,
};
pub use browse::{Browser, ClassFilter, Order, Page, Selection};
pub use check::CheckReport;
pub use cleanup::{CleanupRun, Moved, Moves, Plan, PlanGroup, PlanOptions};
pub use collection::Collection;
pub use compare::{Overlay, compare, compare_and_draw, compare_models, compare_scenes, overlay};
pub use descriptors::describe;
pub use display::{DisplayMesh, DisplayOverlay};
pub use duplicates::{DuplicateOptions, Duplicates, Group, Member, Variant};
pub use error::{Error, Result};
pub use forget::ForgetReport;
pub use index::{IndexOptions, IndexReport, QUARANTINE_FOLDER, STACK_BYTES};
pub use info::{Info, ModelInfo, PartInfo, info};
pub use library::Library;
pub use progress::{Observer, Progress, unobserved};
pub use ranking::*;
pub use read::{ReadError, ReadModel, read_model};
pub use relocate::RelocateReport;
pub use status::{RootStatus, Status};
pub use summary::Summary;
pub use thumbnail::thumbnail_of;
pub use where_used::{Usage, WhereUsed};
