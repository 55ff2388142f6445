//! Bounds on what is read, set above what real files need.

/// The most triangles in a model, every instance counted.
pub const TRIANGLES: u64 = 100_000_000;
/// The most bytes in a file or an archive member.
pub const FILE_BYTES: u64 = 8 << 30;

/// The limit that a file is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// [`TRIANGLES`], with the count that the file claims.
    #[error("it claims {0} triangles, over the limit of 100 million")]
    Triangles(u64),
    /// [`FILE_BYTES`].
    #[error("it is larger than the limit of 8 GiB")]
    FileBytes,
}

pub(crate) fn check_triangles(count: u64) -> Result<(), Limit> {
    if count > TRIANGLES { Err(Limit::Triangles(count)) } else { Ok(()) }
}

pub(crate) fn check_bytes(size: u64) -> Result<(), Limit> {
    if size > FILE_BYTES { Err(Limit::FileBytes) } else { Ok(()) }
}
