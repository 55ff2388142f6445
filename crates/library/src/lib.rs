//! Index folders of 3D models and query them by shape. Every front end calls [`Library`].
//!
//! This crate is a facade over `scan`, `index`, `search`, `relations` and `store`. Each feature is an
//! `impl Library` block in a file of its own. Results serialise to the JSON that the commands print.
//!
//! ```
//! use akin3d_library::{IfMissing, IndexOptions, Library, Query, Target, unobserved};
//!
//! let folder = tempfile::tempdir()?;
//! for (name, height) in [("low.off", 1), ("high.off", 9)] {
//!     let off = format!("OFF\n4 2 0\n0 0 0\n1 0 0\n0 2 0\n0 0 {height}\n3 0 1 2\n3 0 1 3\n");
//!     std::fs::write(folder.path().join(name), off)?;
//! }
//! let library = Library::open(&folder.path().join("library.db"), IfMissing::Create)?;
//! library.index(&[folder.path().into()], &IndexOptions::default(), &mut unobserved)?;
//! let query = Query::like(Target::Path(folder.path().join("low.off")));
//! let found = library.search(&query, &mut unobserved)?;
//! assert!(found.results[0].summary.model.path.ends_with("high.off"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod add;
mod check;
mod cleanup;
mod compare;
mod copy;
mod diff;
mod display;
mod distances;
mod duplicates;
mod embedding;
mod evaluate;
mod exchange;
mod forget;
mod info;
mod labels;
mod library;
mod models;
mod relocate;
mod reports;
mod rows;
mod scans;
mod searches;
mod status;
mod thumbnail;
mod where_used;
pub mod wording;

pub use add::Addition;
pub use akin3d_align::{
    Change, ChangeKind, CompareOptions, Comparison, Occurrence, Relation, Verdict,
};
pub use akin3d_browse::{
    Browser, ClassFilter, Folder, Freshness, Order, Page, Selection, Window, Words,
};
pub use akin3d_cleanup::{
    Moves, Plan, PlanGroup, PlanOptions, Run as CleanupRun, is_unedited_plan,
};
pub use akin3d_describe::{Descriptor, parse_set};
pub use akin3d_eval::{Measures as RetrievalMeasures, Outcome, Point, Study};
pub use akin3d_exchange::{Label, Labels, Problem, Vectors};
pub use akin3d_mesh::{Orientation, Up};
pub use akin3d_model::locate::absolute;
pub use akin3d_model::vision::{DOWNLOADING, with_model};
pub use akin3d_model::{
    Error, ErrorKind, Filter, LivePool, Observer, Progress, ReadError, ReadModel, Result,
    STACK_BYTES, Summary, describe, read_model, unobserved,
};
pub use akin3d_rank::Method;
pub use akin3d_relations::{
    Diff, DiffOptions, Duplicates, Group, Member, PairStatus, Succession, Variant,
};
pub use akin3d_report::Exports;
pub use akin3d_scan::{IndexOptions, IndexReport};
pub use akin3d_search::{
    Classification, Found, FoundPart, Query, RankOptions, Score, SearchResults, Target, Votes,
};
pub use akin3d_store::{
    Content, IfMissing, MEMORY, ModelId, ModelPath, ShapeId, Skipped, is_address,
};
pub use akin3d_vector::Metric;
pub use akin3d_vision::DOWNLOAD_BYTES as VISION_BYTES;
pub use check::CheckReport;
pub use compare::{
    compare, compare_and_draw, compare_models, compare_scenes, draw_scenes, write_picture,
};
pub use diff::diff;
pub use display::{DisplayMesh, DisplayOverlay};
pub use distances::Neighbours;
pub use duplicates::find::DuplicateOptions;
pub use evaluate::options::{EvalOptions, Matrix, Protocol, Sweep};
pub use evaluate::run::evaluate_matrices;
pub use evaluate::subjects::Evaluation;
pub use exchange::export::{Exported, Table, VectorFormat};
pub use exchange::import::{Existing, Imported, NewColumn};
pub use forget::ForgetReport;
pub use info::{Info, ModelInfo, PartInfo, info};
pub use labels::source::LabelSource;
pub use labels::training_set::{ClassCount, LabelOptions, LabelReport};
pub use library::Library;
pub use relocate::RelocateReport;
pub use reports::{Reportable, with_exports};
pub use status::{RootStatus, Status};
pub use thumbnail::{THUMBNAIL_VERSION, thumbnail_of};
pub use where_used::{Usage, WhereUsed};
