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
    #[error("the file is empty; copy, download or export it again")]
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
    #[error("the file is damaged: {0}; download or export it again")]
    Damaged(String),
    /// A node of the scene is its own ancestor.
    #[error("its scene refers to itself, in a cycle; export the model again")]
    Cycle,
    /// The file is sound but holds no surface.
    #[error("there is no surface to describe: {0}; look for a version that has a mesh")]
    NoSurface(&'static str),
    /// The file holds points and no faces.
    #[error(
        "there is no surface to describe: it is a point cloud, with no faces; \
         as PLY, XYZ or PCD it can be the example of a search"
    )]
    PointCloud,
    /// The format, or this variant of it, is not read.
    #[error("{0} is unsupported; export the model as STL, 3MF, glTF or STEP")]
    Unsupported(String),
    /// This kind of archive is not read.
    #[error("{0} is unsupported; unpack it, for example with 7-Zip, and index what it holds")]
    UnsupportedArchive(&'static str),
    /// The content is of another format than the name says.
    #[error(
        "its name does not fit its content, which is {format}; rename it to end in .{extension}"
    )]
    Misnamed {
        /// What it holds.
        format: &'static str,
        /// What its name should end in.
        extension: &'static str,
    },
    /// The archive is sound, and no member's name is that of a model.
    #[error("the archive holds no model; leave it out with --exclude")]
    NoModel,
    /// Reading or describing it would take more memory than there is, or than is allowed.
    #[error("it needs about {0} MiB of memory; free that much, and for a scan raise --memory")]
    TooLarge(u64),
    /// The extension is not that of a model.
    #[error("the name's extension is not that of a model format; rename it if it is a model")]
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
    #[error("its side file \"{name}\" cannot be read: {cause}; keep the model's files together")]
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
    #[error("{0}; {way_out}", way_out = .0.way_out())]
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
        matches!(
            self,
            Self::Io(_)
                | Self::TooLarge(_)
                | Self::SideFile { .. }
                | Self::InWorker { transient: true, .. }
        )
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

/// Turns a panic into an error, so that a dependency that panics on one file does not end a scan.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::damaged("it made the reader panic")))
}
