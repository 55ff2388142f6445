//! Where a library keeps its records. Nothing here knows of 3D or of ranking.
//!
//! A *file* on disk holds *models* (one, or many in an archive). Each model points at a *shape*:
//! one for each distinct content, with its measures and a vector in each *column*.
//!
//! Every query is a method of [`Transaction`], in the file of its topic. Queries are written once,
//! in SQL that SQLite and PostgreSQL share; what differs lies below the `engine` traits.
//!
//! ```
//! # use akin3d_store::{IfMissing, Store};
//! # let folder = tempfile::tempdir().unwrap();
//! let store = Store::open(&folder.path().join("library.db"), IfMissing::Create)?;
//! store.write(|tx| tx.put_setting("colour", b"red"))?;
//! assert_eq!(store.read(|tx| tx.setting("colour"))?.unwrap(), b"red");
//! # Ok::<(), akin3d_store::Error>(())
//! ```

mod codes;
mod content;
mod copy;
mod departures;
mod embeddings;
mod engine;
mod error;
mod extracts;
mod files;
mod filters;
mod former_models;
mod journal;
mod label_sheet;
mod labels;
mod listing;
mod marks;
mod memory;
mod memos;
mod merits;
mod meshes;
mod migrations;
mod models;
mod mounts;
mod neighbours;
mod path;
mod postgres;
mod postings;
mod readers;
mod repairs;
mod roots;
mod scope;
mod settings;
mod shapes;
mod sheets;
mod skipped;
mod sqlite;
mod store;
mod transaction;
mod upgrade;
mod ups;
mod value;
mod vectors;
mod verdicts;

pub use content::Content;
pub use engine::{IfMissing, Sharing, UpkeepLock};
pub use error::{Error, Fault, Result};
pub use files::{FileId, SideFile};
pub use label_sheet::LabelCounts;
pub use listing::Listed;
pub use marks::{Mark, MarkId};
pub use memory::MEMORY;
pub use migrations::FORMAT_VERSION;
pub use models::{Model, ModelId, NewModel};
pub use path::ModelPath;
pub use postgres::address::is_address;
pub use postings::{FINGERPRINT, Fingerprints, Segment};
pub use roots::Root;
pub use scope::{Scope, ShapeId};
pub use shapes::{Measures, Shape};
pub use skipped::Skipped;
pub use store::Store;
pub use transaction::Transaction;
pub use vectors::{ColumnId, Origin, StoredColumn};
pub use verdicts::Judging;
