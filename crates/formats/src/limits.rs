//! Bounds on what is read, set above what real files need.

pub use akin3d_mesh::instancing::{
    MAX_DEPTH as TREE_DEPTH, MAX_PLACEMENTS as PLACEMENTS, MAX_TRIANGLES as TRIANGLES,
};

/// The most bytes in a file or an archive member.
pub const FILE_BYTES: u64 = 8 << 30;
/// How many archives may lie one within another.
pub const ARCHIVE_DEPTH: usize = 4;
/// How many times larger compressed data may become. Real models stay under 50.
pub const EXPANSION: u64 = 250;
/// A member up to this size may expand any number of times.
pub const EXPANSION_FREE_MEMBER: u64 = 16 << 20;
/// An archive up to this total size may expand any number of times, since solid compression packs
/// copies into almost nothing.
pub const EXPANSION_FREE_ARCHIVE: u64 = 1 << 30;

/// The limit that a file is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// [`TRIANGLES`], with the count that the file claims.
    #[error("it claims {0} triangles, over the limit of 100 million")]
    Triangles(u64),
    /// [`PLACEMENTS`].
    #[error("it places parts more often than the limit of 4 million times")]
    Placements,
    /// [`TREE_DEPTH`].
    #[error("its scene tree is more than 256 levels deep, which is the limit")]
    TreeDepth,
    /// [`FILE_BYTES`].
    #[error("it is larger than the limit of 8 GiB")]
    FileBytes,
    /// [`ARCHIVE_DEPTH`].
    #[error("archives are nested more than 4 deep, which is the limit")]
    ArchiveDepth,
    /// [`EXPANSION`].
    #[error("it expands more than the limit of 250 times, like a compression bomb")]
    Expansion,
}

pub(crate) fn check_triangles(count: u64) -> Result<(), Limit> {
    if count > TRIANGLES { Err(Limit::Triangles(count)) } else { Ok(()) }
}

pub(crate) fn check_bytes(size: u64) -> Result<(), Limit> {
    if size > FILE_BYTES { Err(Limit::FileBytes) } else { Ok(()) }
}
