//! Why a file could not be read.

/// A fault in a file's content. The message leaves out the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes are not Unicode text.
    #[error("this is not UTF-8 text; in a spreadsheet, save it as \"CSV UTF-8\"")]
    Encoding,
    /// One line is at fault.
    #[error("line {line}: {cause}")]
    Line {
        /// From 1.
        line: u64,
        /// What is wrong, and the way out.
        cause: String,
    },
    /// The file as a whole is at fault.
    #[error("{0}")]
    File(String),
}
