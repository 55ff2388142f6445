//! Why the model could not be had.

use std::io;
use std::path::{Path, PathBuf};

use crate::pinned::{DOWNLOAD_BYTES, FOLDER_VARIABLE, MODEL};

/// The result of opening the model.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the model's weights could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// They are not on this machine, and downloads are turned off.
    #[error(
        "the vision model is not on this machine, and HF_HUB_OFFLINE forbids its download ({} MB); unset that, or {}",
        DOWNLOAD_BYTES / 1_000_000, by_hand()
    )]
    Offline,
    /// The download failed.
    #[error(
        "could not download the vision model from {url}: {cause}; try again to resume, or {}",
        by_hand()
    )]
    Download {
        /// The file's address.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The folder that the user named lacks a file.
    #[error("{} is missing; {}", .0.display(), by_hand())]
    Missing(PathBuf),
    /// A file does not have the pinned hash.
    #[error("{} is damaged, or is not that of {MODEL}: its SHA-256 hash is wrong; delete it and download it again", .0.display())]
    Damaged(PathBuf),
    /// A file could not be read or written.
    #[error("{}: {cause}; the vision model needs 1.1 GB in the folder that HF_HOME names", .path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The observer asked to stop.
    #[error("the download of the vision model was stopped; it resumes at the next try")]
    Stopped,
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}

fn by_hand() -> String {
    format!(
        "put model.safetensors and tokenizer.json of {MODEL} in a folder, and set {FOLDER_VARIABLE} to it"
    )
}
