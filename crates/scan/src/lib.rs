//! Scans, which bring a library's records up to date with what is on disk.
//!
//! A [`Scanner`] walks the folders (`walk`), sets what it finds against the records (`changes`), reads
//! files on a pool of threads within a memory budget (`pool`), runs the extractors whose data is
//! lacking (`intake`), and commits in batches (`writer`). A file is recorded together with its models,
//! so a scan that dies anywhere is resumed by the next.
//! Meshes that have no file take the same steps from `intake` on (`added`).
//!
//! Work that needs the triangles of indexed models goes through the same pool: see [`with_scenes`]
//! and [`backfill`].

mod added;
mod budget;
mod changes;
mod excludes;
mod intake;
mod options;
mod places;
mod pool;
mod recipe;
mod reread;
pub mod roots;
mod scanner;
mod walk;
mod watcher;
mod writer;

pub use added::Staged;
pub use options::{IndexOptions, IndexReport};
pub use places::Places;
pub use recipe::renew;
pub use reread::{backfill, with_scenes, with_scenes_on};
pub use scanner::Scanner;
pub use watcher::Watcher;
