//! Why a call failed.

use akin3d_exchange::Problem;
use akin3d_store::{Fault, ModelPath};

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file gives no model. The text leaves out the file's path.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// It could not be read.
    #[error(transparent)]
    Format(#[from] akin3d_formats::Error),
    /// It could not be described.
    #[error(transparent)]
    Describe(#[from] akin3d_describe::Error),
    /// A point cloud shows no surface.
    #[error("its points are too few or too scattered to show a surface; scan it more densely")]
    TooFewPoints,
    /// A descriptor panicked.
    #[error("akin3d failed on this file (panic: {0}); please report it, with the file")]
    Panic(String),
}

/// A failure. Its text names the thing, the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each means")]
pub enum Error {
    /// The library's records could not be read or written.
    #[error(transparent)]
    Store(#[from] akin3d_store::Error),
    #[error("{path}: {cause}")]
    Unreadable { path: ModelPath, cause: ReadError },
    #[error("{path}: {cause}")]
    Io { path: ModelPath, cause: std::io::Error },
    /// An output cannot be written, or would replace a file that must stay. The text has its path.
    #[error(transparent)]
    Output(std::io::Error),
    /// Descriptors were named wrongly.
    #[error(transparent)]
    Descriptors(#[from] akin3d_describe::Error),
    #[error(
        "the library holds no \"{0}\" vectors; add them with \"akin3d index --descriptors {0}\""
    )]
    MissingColumn(String),
    #[error(
        "this needs the vision descriptor, which the library lacks; add it with \"akin3d index \
         --descriptors default,vision\", which downloads a model of 815 MB once and takes 0.1 to \
         0.3 s of one core for each model"
    )]
    NoVision,
    /// The vision model cannot be had.
    #[error(transparent)]
    Vision(akin3d_vision::Error),
    /// [`with_model`](crate::vision::with_model) mends this.
    #[error(
        "the vision model is not on this machine yet; run \"akin3d index --descriptors vision\""
    )]
    VisionNotReady,
    #[error("{path}: {cause}")]
    BadImage { path: ModelPath, cause: akin3d_vision::UnreadableImage },
    #[error(
        "the library's \"{0}\" vectors come from an older akin3d; run \"akin3d index\" to compute \
         them again"
    )]
    OutdatedColumn(String),
    #[error("the library's \"{0}\" vectors come from a newer akin3d; upgrade akin3d")]
    NewerColumn(String),
    #[error("the library's {0} files were read by a newer akin3d; upgrade akin3d")]
    NewerReader(&'static str),
    #[error("the library's \"{0}\" vectors were imported, so that descriptor cannot be added")]
    ImportedColumn(String),
    /// A glob is malformed.
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error("the library has no folders to refresh; name one, as in \"akin3d index FOLDER\"")]
    NoRoots,
    #[error("{0}: quarantined files are never indexed; undo the clean-up, or move them out")]
    Quarantined(ModelPath),
    #[error("{0}: the library holds nothing there; \"akin3d status\" lists its folders")]
    NotIndexed(ModelPath),
    #[error("{0}: this lies inside an archive; name the archive itself")]
    ArchiveMember(ModelPath),
    #[error("{from} and {to} overlap; \"akin3d index\" follows files that move within a folder")]
    NestedRelocation { from: ModelPath, to: ModelPath },
    #[error("{to} holds none of the files of {from}; name the same folder at its new place")]
    NothingMoved { from: ModelPath, to: ModelPath },
    /// A shape was removed between a worker's finding it and the writer's using it.
    #[error("{0}: the library was changed during the scan; run the scan again")]
    Overtaken(ModelPath),
    #[error("{0}: this machine cannot see it; every worker needs the models at the same paths")]
    OutOfSight(ModelPath),
    /// A server's address was given in place of a file. It is not repeated, for its password.
    #[error("a server's address was given where a file is needed; name a library with --db")]
    AddressForFile,
    #[error("cannot start a thread ({0}); ask for fewer with --threads")]
    Threads(std::io::Error),
    /// An option's value makes no sense, whatever the library holds.
    #[error("{0}")]
    BadOption(String),
    #[error("{path}: {cause}")]
    File { path: ModelPath, cause: akin3d_exchange::Error },
    #[error("the library is empty; add models with \"akin3d index FOLDER\"")]
    Empty,
    #[error("{0}: the library has no such model")]
    NoSuchModel(String),
    #[error("{0} has left the library; it was deleted or moved away, or is still being saved")]
    Departed(ModelPath),
    #[error(
        "{query} has no \"{column}\" vector; index or import it, or choose other --descriptors"
    )]
    NoVector { query: String, column: String },
    #[error("a \"{column}\" vector must be {size} finite numbers, within ±1e15")]
    BadVector { column: String, size: usize },
    #[error("the column \"{column}\": {cause}")]
    BadColumn { column: String, cause: String },
    #[error("{0} has no size to compare, being only vectors; leave out --same-size")]
    NoSize(String),
    #[error("{file}: nothing in it could be matched with a model{}", first_of(.problems))]
    NothingMatched { file: String, problems: Vec<Problem> },
    #[error("no model lies in a subfolder; sort them into one folder a class, or use a CSV file")]
    NoFolders,
    #[error("the library has no other labelled model; label some with \"akin3d label SOURCE\"")]
    NoLabels,
    #[error("{0}: no query has another model of its class to find; label more of each class")]
    NoClassmates(String),
    #[error(
        "{0} is in the library but not in the labels, so the matrix has no row for it; list it"
    )]
    NotInMatrix(ModelPath),
    #[error("{path}: {cause}")]
    Incomparable { path: ModelPath, cause: akin3d_align::Error },
    #[error("{0} is named twice; name two models")]
    OneModelTwice(ModelPath),
    /// A clean-up plan cannot be read, or could lose a model.
    #[error("{0}; no file was moved")]
    Plan(String),
    #[error(
        "{} has files in quarantine; \"akin3d cleanup list\" shows what can be undone",
        .0.as_ref().map_or("no clean-up".into(), |name| format!("no clean-up called \"{name}\""))
    )]
    NothingToUndo(Option<String>),
    /// The observer asked to stop.
    #[error("stopped before the end; what was finished is kept")]
    Cancelled,
}

/// Whose fault a failure is. Exit statuses, HTTP statuses and Python's exceptions follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request makes no sense, whatever the library holds.
    Usage,
    /// Something that was given, such as a plan or a vector, cannot be used.
    BadInput,
    /// The library holds no such thing.
    NotFound,
    /// A file or library that was named does not exist.
    NoSuchFile,
    /// A file gives no model, or none that can be compared.
    BadModel,
    /// The library's records cannot be read or written.
    Storage,
    /// The library's database is away, perhaps only for a moment.
    Unreachable,
    /// The request is sound, but the library or a file is in no state to answer it.
    Conflict,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        use Error::*;
        match self {
            Store(error) => match error.fault {
                Fault::Missing => ErrorKind::NoSuchFile,
                Fault::Unreachable(_) => ErrorKind::Unreachable,
                Fault::Address(_) => ErrorKind::BadInput,
                _ => ErrorKind::Storage,
            },
            Io { cause, .. }
            | Unreadable { cause: ReadError::Format(akin3d_formats::Error::Io(cause)), .. }
                if cause.kind() == std::io::ErrorKind::NotFound =>
            {
                ErrorKind::NoSuchFile
            }
            BadOption(_) | Glob(_) => ErrorKind::Usage,
            Descriptors(_) | AddressForFile | OneModelTwice(_) | Plan(_) => ErrorKind::BadInput,
            BadColumn { .. } | BadVector { .. } => ErrorKind::BadInput,
            NoSuchModel(_) | Departed(_) | NotIndexed(_) | OutOfSight(_) | NothingToUndo(_) => {
                ErrorKind::NotFound
            }
            Unreadable { .. } | BadImage { .. } | Incomparable { .. } => ErrorKind::BadModel,
            _ => ErrorKind::Conflict,
        }
    }

    /// For `map_err`: the system refused something about `path`.
    pub fn io(path: &std::path::Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    /// For `map_err`: the model at `path` can be given no verdict.
    pub fn incomparable(path: ModelPath) -> impl FnOnce(akin3d_align::Error) -> Self {
        move |cause| Self::Incomparable { path, cause }
    }
}

fn first_of(problems: &[Problem]) -> String {
    problems.first().map_or_else(String::new, |first| format!(" ({first})"))
}
