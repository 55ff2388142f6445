//! Why a file could not be read.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use akin3d_mesh::instancing::Fault;

use crate::limits::Limit;

/// The reason for skipping a file. Its text leaves out the file's path, which the caller knows.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file holds nothing.
    #[error("the file is empty")]
    Empty,
    /// Git left a pointer in place of the content.
    #[error("this is a Git LFS pointer, not a model; run \"git lfs pull\"")]
    LfsPointer,
    /// A server's error page was saved under a model's name.
    #[error("this is an HTML page, not a model; download the file again")]
    WebPage,
    /// The file ends too early.
    #[error("the file is cut off (truncated): {0}; copy or download it again")]
    CutOff(String),
    /// The content breaks the format's rules.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// A node of the scene is its own ancestor.
    #[error("its scene refers to itself, in a cycle")]
    Cycle,
    /// The file is sound but holds no surface.
    #[error("there is no surface to describe: {0}")]
    NoSurface(&'static str),
    /// The format, or this variant of it, is not read.
    #[error("{0} is unsupported; export the model as STL, 3MF, glTF or STEP")]
    Unsupported(String),
    /// The extension is not that of a model.
    #[error("the name's extension is not that of a model format")]
    NotAModel,
    /// An archive was given where one model is needed.
    #[error("the archive holds several models; name one, as in \"{}\"", .0.display())]
    SeveralModels(PathBuf),
    /// The archive or member needs a password.
    #[error("it is encrypted; unpack it with its password")]
    Encrypted,
    /// The archive uses a rare compression method.
    #[error("the compression method {0} is unsupported; unpack the archive with another tool")]
    Compression(String),
    /// A file that the model needs could not be read.
    #[error("its side file \"{name}\" cannot be read: {cause}")]
    SideFile {
        /// The name that the model gives.
        name: String,
        /// Why it could not be read.
        cause: String,
    },
    /// The STEP reader refused the file.
    #[error(transparent)]
    Step(akin3d_step::Error),
    /// A worker process refused the file, or gave up on it at a limit.
    #[error("{reason}")]
    InWorker {
        /// The worker's error message.
        reason: String,
        /// See [`Error::is_transient`].
        transient: bool,
    },
    /// The file ended a worker process.
    #[error("it made the reader crash ({0}); export the model again")]
    ReaderCrashed(String),
    /// The file is past a stated limit.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The system refused to read the file.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Cycle => Self::Cycle,
            Fault::TooDeep => Limit::TreeDepth.into(),
            Fault::TooManyTriangles(count) => Limit::Triangles(count).into(),
            Fault::TooManyPlacements => Limit::Placements.into(),
        }
    }
}

impl Error {
    /// Whether the same bytes might be read at another try.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Io(_) | Self::SideFile { .. } | Self::InWorker { transient: true, .. })
    }

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// Tells corrupt data from a disk failure, since decompressors report both as `io::Error`.
    pub(crate) fn unpacking(cause: io::Error) -> Self {
        match cause.kind() {
            _ if cause.raw_os_error().is_some() => Self::Io(cause),
            io::ErrorKind::OutOfMemory => Self::Io(cause),
            io::ErrorKind::UnexpectedEof => Self::cut_off("the compressed data ends early"),
            _ => Self::damaged(format!("the archive is cut off or corrupt ({cause})")),
        }
    }

    pub(crate) fn ends_in_zeros() -> Self {
        Self::cut_off("it ends in zero bytes, as an unfinished download does")
    }

    pub(crate) fn cut_off(cause: impl ToString) -> Self {
        Self::CutOff(cause.to_string())
    }
}

pub(crate) const POINT_CLOUD: Error = Error::NoSurface("it is a point cloud, with no faces");

/// Turns a panic into an error, so that a dependency that panics on one file does not end a scan.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::damaged("it made the reader panic")))
}
