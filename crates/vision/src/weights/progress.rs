//! What a first use reports while it gets the model.

use std::ops::ControlFlow;

use crate::{Error, Result};

/// A step in getting the model ready. After the first use there are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Told before the first request, and then as bytes arrive.
    Downloading {
        /// The bytes that are here, with those of earlier tries.
        done: u64,
        /// The bytes of all files.
        total: u64,
    },
    /// The files are being checked and quantised, which takes seconds.
    Preparing,
}

/// Is told of progress, and may stop it.
pub type Observer<'a> = &'a dyn Fn(Progress) -> ControlFlow<()>;

impl Progress {
    pub(super) fn tell(self, observer: Observer) -> Result<()> {
        observer(self).continue_value().ok_or(Error::Stopped)
    }
}
