//! What can go wrong with a store.

/// The result of using a store.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the store at `location`.
#[derive(Debug, thiserror::Error)]
#[error("{location}: {fault}")]
pub struct Error {
    /// The library's file or address.
    pub location: String,
    /// What went wrong.
    pub fault: Fault,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// Nothing is there.
    #[error("there is no library here yet; make one with \"akin3d index FOLDER\"")]
    Missing,
    /// Something else is there.
    #[error("this is not an akin3d library, and was left untouched; name another with --db")]
    Foreign,
    /// The library has the first format, and this program reads up to the second.
    #[error(
        "this library has format {0}, newer than the {1} that this akin3d reads, \
         and was left untouched; upgrade akin3d"
    )]
    Newer(u32, u32),
    /// The records contradict themselves.
    #[error(
        "the library is damaged ({0}); run \"akin3d check\", restore a backup, or index into a new \
         library"
    )]
    Damaged(String),
    /// A write was refused.
    #[error("cannot write ({0}); the disk may be full: make room and run the command again")]
    Unwritable(String),
    /// The file, or its folder, is closed to writing.
    #[error(
        "it cannot be opened ({0}); akin3d must be able to write to a library and its folder, even \
         to search it: change their permissions, or use a copy"
    )]
    Inaccessible(String),
    /// A server's address is malformed, in this way.
    #[error("{0}")]
    Address(String),
    /// The server is away, perhaps only for a moment.
    #[error("the server cannot be reached ({0}); what was finished is kept, so try again")]
    Unreachable(String),
    /// The server takes no changes.
    #[error("this is a replica, or is read-only for this user; make changes on the primary")]
    ReadOnly,
    /// The file that was opened has been removed, or another has taken its name.
    #[error("the library's file was replaced or removed while it was open; start akin3d again")]
    Replaced,
    /// A copy would have overwritten something.
    #[error("this library is not empty, and was left untouched; copy into a new one")]
    NotEmpty,
    /// Any other failure, in the database's words.
    #[error("{0}")]
    Database(String),
}
