//! Why a search, an evaluation or an exchange of labels or vectors failed.

use std::path::Path;

use crate::{Error, ModelPath, Result};

/// A request that cannot be answered. The text names the thing, the cause and the way out.
#[derive(Debug, thiserror::Error)]
pub enum RankingError {
    /// An option's value makes no sense, whatever the library holds.
    #[error("{0}")]
    BadOption(String),
    /// A file of labels, vectors or distances is at fault.
    #[error("{path}: {cause}")]
    File {
        /// The file.
        path: ModelPath,
        /// What is wrong with it.
        cause: akin3d_exchange::Error,
    },
    /// The library has no vectors at all.
    #[error("the library is empty; add models with \"akin3d index FOLDER\"")]
    Empty,
    /// No model has this key or id.
    #[error("{0}: the library has no such model")]
    NoSuchModel(String),
    /// The query has no vector in a column that the method needs, and none can be computed.
    #[error(
        "{query} has no \"{column}\" vector; index or import it, or choose other --descriptors"
    )]
    NoVector {
        /// The query.
        query: String,
        /// The column.
        column: String,
    },
    /// A vector that was given does not belong to its column.
    #[error("a \"{column}\" vector must be {size} finite numbers, within ±1e15")]
    BadVector {
        /// The column.
        column: String,
        /// The size of its vectors.
        size: usize,
    },
    /// A column cannot be imported or removed.
    #[error("the column \"{column}\": {cause}")]
    BadColumn {
        /// Its name.
        column: String,
        /// What is wrong, and the way out.
        cause: String,
    },
    /// Sizes were to be compared, but the query has none.
    #[error("{0} has no size to compare, being only vectors; leave out --same-size")]
    NoSize(String),
    /// Not one id of a file names a model.
    #[error("{file}: nothing in it could be matched with a model{}", first_of(.problems))]
    NothingMatched {
        /// The file.
        file: String,
        /// Why each id was not used.
        problems: Vec<super::Problem>,
    },
    /// Folders were to be classes, but every model lies at the top.
    #[error("no model lies in a subfolder; sort them into one folder a class, or use a CSV file")]
    NoFolders,
    /// A class was asked for, but there are no labels to learn from.
    #[error("the library has no other labelled model; label some with \"akin3d label SOURCE\"")]
    NoLabels,
    /// There is nothing to score.
    #[error("{0}: no query has another model of its class to find; label more of each class")]
    NoClassmates(String),
    /// A matrix cannot be compared with the library's methods.
    #[error(
        "{0} is in the library but not in the labels, so the matrix has no row for it; list it"
    )]
    NotInMatrix(ModelPath),
}

fn first_of(problems: &[super::Problem]) -> String {
    problems.first().map_or_else(String::new, |first| format!(" ({first})"))
}

/// Reads a file with one of `akin3d_exchange`'s readers.
pub(super) fn read_file<T>(
    path: &Path,
    read: impl FnOnce(&[u8]) -> Result<T, akin3d_exchange::Error>,
) -> Result<T> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    Ok(read(&bytes).map_err(|cause| RankingError::File { path: path.into(), cause })?)
}
