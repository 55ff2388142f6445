//! Why a call failed.

use crate::{ModelPath, ReadError};

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its text names the thing, the cause and the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The library's records could not be read or written.
    #[error(transparent)]
    Store(#[from] akin3d_store::Error),
    /// A file that was asked for gives no model.
    #[error("{path}: {cause}")]
    Unreadable {
        /// The file.
        path: ModelPath,
        /// Why it gives no model.
        cause: ReadError,
    },
    /// The system refused something about a file or folder.
    #[error("{path}: {cause}")]
    Io {
        /// The file or folder.
        path: ModelPath,
        /// What the system said.
        cause: std::io::Error,
    },
    /// Descriptors were named wrongly.
    #[error(transparent)]
    Descriptors(#[from] akin3d_describe::Error),
    /// The library has no column of this name.
    #[error(
        "the library holds no \"{0}\" vectors; add them with \"akin3d index --descriptors {0}\""
    )]
    MissingColumn(String),
    /// The column was made by an earlier version of its descriptor.
    #[error(
        "the library's \"{0}\" vectors come from an older akin3d; run \"akin3d index\" to compute \
         them again"
    )]
    OutdatedColumn(String),
    /// The column was made by a descriptor, or a version of it, that this program lacks.
    #[error("the library's \"{0}\" vectors come from a newer akin3d; upgrade akin3d")]
    NewerColumn(String),
    /// The observer asked to stop.
    #[error("stopped before the end; what was finished is kept")]
    Cancelled,
}

impl Error {
    /// For `map_err`: the system refused something about `path`.
    pub(crate) fn io(path: &std::path::Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
