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
    /// An output cannot be written, or would replace a file that must stay. The text has its path.
    #[error(transparent)]
    Output(std::io::Error),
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
    /// Files of this format were read by a later version of its reader.
    #[error("the library's {0} files were read by a newer akin3d; upgrade akin3d")]
    NewerReader(&'static str),
    /// A descriptor was asked for whose name imported vectors already have.
    #[error("the library's \"{0}\" vectors were imported, so that descriptor cannot be added")]
    ImportedColumn(String),
    /// A glob is malformed.
    #[error(transparent)]
    Glob(#[from] globset::Error),
    /// Every root was to be scanned, and there is none.
    #[error("the library has no folders to refresh; name one, as in \"akin3d index FOLDER\"")]
    NoRoots,
    /// A path to index lies in a clean-up's quarantine.
    #[error("{0}: quarantined files are never indexed; undo the clean-up, or move them out")]
    Quarantined(ModelPath),
    /// The library holds nothing at or inside this path.
    #[error("{0}: the library holds nothing there; \"akin3d status\" lists its folders")]
    NotIndexed(ModelPath),
    /// A member was named where only its whole archive will do.
    #[error("{0}: this lies inside an archive; name the archive itself")]
    ArchiveMember(ModelPath),
    /// A relocation's two places overlap.
    #[error("{from} and {to} overlap; \"akin3d index\" follows files that move within a folder")]
    NestedRelocation {
        /// The old place.
        from: ModelPath,
        /// The new place.
        to: ModelPath,
    },
    /// A relocation's new place has none of the files.
    #[error("{to} holds none of the files of {from}; name the same folder at its new place")]
    NothingMoved {
        /// The old place.
        from: ModelPath,
        /// The new place.
        to: ModelPath,
    },
    /// A shape was removed between a worker's finding it and the writer's using it.
    #[error("{0}: the library was changed during the scan; run the scan again")]
    Overtaken(ModelPath),
    /// A process that shares a scan cannot see the files that it was given.
    #[error("{0}: this machine cannot see it; every worker needs the models at the same paths")]
    OutOfSight(ModelPath),
    /// A server's address was given in place of a file. It is not repeated, for its password.
    #[error("a server's address was given where a file is needed; name a library with --db")]
    AddressForFile,
    /// The system would not watch for changes.
    #[error("cannot watch for changes: {0}")]
    Watch(#[from] notify::Error),
    /// The system's limit on watched folders was reached at this one.
    #[error("{0}: too many folders to watch; raise fs.inotify.max_user_watches, or --exclude some")]
    TooManyWatches(ModelPath),
    /// The system would not start a thread.
    #[error("cannot start a thread ({0}); ask for fewer with --threads")]
    Threads(std::io::Error),
    /// A search, an evaluation or an exchange of labels or vectors cannot be done.
    #[error(transparent)]
    Ranking(#[from] crate::RankingError),
    /// A model's shape can be given no verdict.
    #[error("{path}: {cause}")]
    Incomparable {
        /// The model.
        path: ModelPath,
        /// Why it cannot be compared.
        cause: akin3d_align::Error,
    },
    /// Two models were needed.
    #[error("{0} is named twice; name two models")]
    OneModelTwice(ModelPath),
    /// A clean-up plan cannot be read, or could lose a model.
    #[error("{0}; no file was moved")]
    Plan(String),
    /// No clean-up, or none of this name, has files in quarantine.
    #[error(
        "{} has files in quarantine; \"akin3d cleanup list\" shows what can be undone",
        .0.as_ref().map_or("no clean-up".into(), |name| format!("no clean-up called \"{name}\""))
    )]
    NothingToUndo(Option<String>),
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
