//! What a scan is asked, and what it reports.

use akin3d_describe::Descriptor;
use akin3d_store::Skipped;
use serde::Serialize;

/// How to scan.
#[derive(Clone, Debug)]
pub struct IndexOptions {
    /// Descriptors to add to the library's own. A library that has none gets the default set.
    pub descriptors: Vec<Descriptor>,
    /// Globs for files and folders to leave out, now and in later scans of these paths.
    pub excludes: Vec<String>,
    /// Whether to drop the globs that earlier scans of these paths were given.
    pub clear_excludes: bool,
    /// Whether to read skipped files again although they have not changed.
    pub retry_skipped: bool,
    /// About how many bytes the models being read may take together. A larger one is read alone,
    /// and one whose instances alone need more is skipped.
    pub memory: u64,
    /// Whether to go on to embed the shapes, in a library with the descriptor `vision`.
    pub embed: bool,
}

impl Default for IndexOptions {
    fn default() -> Self {
        Self {
            descriptors: Vec::new(),
            excludes: Vec::new(),
            clear_excludes: false,
            retry_skipped: false,
            memory: 2 << 30,
            embed: true,
        }
    }
}

/// What a scan did, in models. One that moved is removed and added, but not described.
#[derive(Debug, Default, Serialize)]
pub struct IndexReport {
    /// Models at new paths.
    pub added: u64,
    /// Models whose content changed, or that gained vectors.
    pub updated: u64,
    /// Models that are as they were.
    pub unchanged: u64,
    /// Models that are gone, excluded, or no longer sound.
    pub removed: u64,
    /// Models that stay although their drive, folder or file cannot be reached.
    pub kept: u64,
    /// How many distinct shapes had vectors computed.
    pub described: u64,
    /// How many distinct shapes got the descriptor `vision`.
    pub embedded: u64,
    /// All in the scanned paths that gives no model, whether this scan or an earlier one found so.
    pub skipped: Vec<Skipped>,
}
