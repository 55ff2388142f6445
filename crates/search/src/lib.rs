//! Searches, in stages: a [`Query`] is planned, candidates are retrieved and scored, the closest are
//! verified on their geometry, and the best are hydrated into results. A [`Searcher`] runs them all on one state of the library.
//!
//! ```
//! # use akin3d_search::{Query, Searcher, Target};
//! # use akin3d_store::{IfMissing, Store};
//! # let folder = tempfile::tempdir().unwrap();
//! let store = Store::open(&folder.path().join("library.db"), IfMissing::Create)?;
//! let index = akin3d_index::open(&store);
//! let query = Query { count: 3, ..Query::like(Target::Vectors(Default::default())) };
//! let found = store.read(|tx| Searcher { store: &store, index: &*index, tx }.search(&query));
//! assert!(found.unwrap_err().to_string().contains("the library is empty"));
//! # Ok::<(), akin3d_model::Error>(())
//! ```

mod choice;
mod classify;
mod geometry;
mod hydrate;
mod meaning;
mod merit;
mod parts;
mod plan;
mod query;
mod results;
mod scans;
mod searcher;
mod shared;
mod similar;
mod sizes;
mod target;
mod verify;

pub use choice::{Choice, RankOptions};
pub use classify::{Classification, Votes};
pub use merit::order_by_merit;
pub use parts::Parts;
pub use query::Query;
pub use results::{DescriptorUse, Found, FoundPart, Score, SearchResults};
pub use searcher::Searcher;
pub use target::Target;
