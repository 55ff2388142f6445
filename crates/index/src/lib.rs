//! The search index: a library's vectors as rows, and the kNN graph over them.
//!
//! The records are the truth, and the index can always be made again from them. An [`Index`] gives a
//! search its candidates as a [`Collection`], and follows the records through their journal.
//!
//! - A library in a file has a *snapshot* beside it, which is mapped and not read (`mapped`).
//! - A library in PostgreSQL has each shape's binary code in an HNSW index, and a search fetches only
//!   the rows near its query (`pgvector`, `fetch`). A machine that has had to fetch all rows keeps a snapshot
//!   of them, and from then on searches that (`mirror`).
//!
//! Both have the same inverted index of fingerprints (`postings`), which finds shared surface.
//!
//! ```
//! # use akin3d_store::{IfMissing, Store};
//! # let folder = tempfile::tempdir().unwrap();
//! let store = Store::open(&folder.path().join("library.db"), IfMissing::Create)?;
//! let index = akin3d_index::open(&store);
//! index.update(&store, &mut akin3d_model::unobserved)?;
//! assert_eq!(store.read(|tx| index.all(tx, &tx.columns()?, None))?.rows(), 0);
//! # Ok::<(), akin3d_model::Error>(())
//! ```

mod cache;
mod collection;
mod fetch;
mod graph;
mod index;
mod mapped;
mod mapping;
mod mirror;
mod pairs;
mod pgvector;
mod postings;
mod rows;
mod snapshot;
mod spill;
mod state;

pub use collection::Collection;
pub use index::{Candidates, Index, Probe, ShapeFilter};
pub use pairs::each_similar_pair;
pub use postings::{Pairs, Sharers, sharers, update_postings};
pub use state::forget_progress;

/// The index that suits `store`.
pub fn open(store: &akin3d_store::Store) -> Box<dyn Index> {
    if store.is_postgres() {
        Box::new(pgvector::Pgvector::of(store))
    } else {
        Box::new(mapped::Mapped::in_folder(store.derived_folder()))
    }
}
