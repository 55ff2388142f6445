//! What scans, the index and searches share: models as they are read and recorded.
//!
//! A typed path becomes a recorded one in [`locate`], and a file becomes a scene in [`read_model`].
//! Each [`Extractor`] derives one kind of stored data from a scene. A [`Summary`] is what results
//! say of a model, and a [`Filter`] chooses models. Every call fails with the one [`Error`].

pub mod columns;
mod error;
mod extractor;
mod filter;
mod likeness;
pub mod locate;
mod progress;
mod read;
mod stamp;
mod summary;
mod threads;
mod upright;
pub mod vision;

pub use error::{Error, ErrorKind, ReadError, Result};
pub use extractor::{Extractor, Fingerprinter, Subject};
pub use filter::{Filter, Matcher};
pub use likeness::{COPY_SIMILARITY, MIN_SIMILARITY, are_of_one_size, keep_a_width};
pub use progress::{Observer, Progress, unobserved, write_in_batches};
pub use read::{
    ADDED_NAME, ReadModel, added_bytes, describe, describe_object, own_content, parse, read_added,
    read_file, read_member, read_model,
};
pub use stamp::{Stamp, identity};
pub use summary::{Copies, Summary, model_by_id};
pub use threads::{LivePool, STACK_BYTES, new_pool};
