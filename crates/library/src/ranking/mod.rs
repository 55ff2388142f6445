//! Searching, labels, evaluation, and the exchange of vectors with other tools.

mod classify;
mod error;
mod evaluate;
mod export;
mod filter;
mod import;
mod label;
mod label_source;
mod method;
mod parts;
mod prepare;
mod report;
mod search;
mod sweeps;
mod target;
mod training;

pub use akin3d_eval::{Measures as RetrievalMeasures, Outcome, Point, Study};
pub use akin3d_exchange::{Label, Labels, Problem, Vectors};
pub use akin3d_rank::Method;
pub use akin3d_vector::Metric;
pub use classify::{Classification, Votes};
pub use error::RankingError;
pub use evaluate::{EvalOptions, Evaluation, Protocol, evaluate_matrices};
pub use export::{Exported, Table, VectorFormat};
pub use filter::Filter;
pub use import::{Imported, NewColumn};
pub use label::{ClassCount, LabelOptions, LabelReport};
pub use label_source::LabelSource;
pub use method::RankOptions;
pub use parts::FoundPart;
pub use search::{DescriptorUse, Found, SearchOptions, SearchResults};
pub use sweeps::Sweep;
pub use target::Target;
