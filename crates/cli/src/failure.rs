//! How a command fails.

use akin3d_library::{Error, ErrorKind};

use crate::output;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] Error),
    #[error("cannot write the results: {0}")]
    Output(std::io::Error),
    /// The work could not be done, for this reason.
    #[error("{0}")]
    Failed(String),
    /// The arguments make no sense, for this reason.
    #[error("{0}")]
    Usage(String),
}

impl Failure {
    /// Tells the user, and returns the exit status.
    pub fn report(&self) -> u8 {
        output::note(format_args!("akin3d: {self}"));
        match self {
            Self::Usage(_) => 2,
            Self::Library(error) if error.kind() == ErrorKind::Usage => 2,
            _ => 1,
        }
    }
}
