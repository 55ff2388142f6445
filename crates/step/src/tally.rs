//! Counts the faces that were meshed and those that were lost.

use crate::Error;

/// How many faces were read, and how many were not.
#[derive(Default)]
pub struct Tally {
    pub read: usize,
    pub lost: usize,
    pub first_loss: Option<Error>,
    /// Whether something is missing that cannot be counted in faces.
    pub incomplete: bool,
}

impl Tally {
    pub fn lose(&mut self, cause: Error) {
        self.lost += 1;
        self.first_loss.get_or_insert(cause);
    }

    pub fn count(&mut self, outcome: Result<(), Error>) {
        match outcome {
            Ok(()) => self.read += 1,
            Err(cause) => self.lose(cause),
        }
    }
}
