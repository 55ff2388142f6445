//! How long work reports on itself, and is stopped.

use std::ops::ControlFlow;

use akin3d_store::{Store, Transaction};

use crate::error::{Error, Result};

/// How far some work has come.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, utoipa::ToSchema)]
pub struct Progress {
    /// What is going on, in words for the user.
    pub stage: &'static str,
    /// How many steps of this stage are done.
    pub done: u64,
    /// How many steps it has, where that is known.
    pub total: Option<u64>,
}

/// Hears of progress several times a second, always on the thread that made the call. Breaking
/// ends the call with [`Error::Cancelled`].
pub type Observer<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The observer that ignores progress: pass `&mut unobserved`.
pub fn unobserved(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Progress {
    /// For work that reports how many steps are done, and of how many.
    pub fn counting(
        stage: &'static str,
        observer: Observer,
    ) -> impl FnMut(usize, usize) -> Result<()> {
        move |done, total| {
            Self { stage, done: done as u64, total: Some(total as u64) }.report(observer)
        }
    }

    /// Tells the observer, and fails if it asks to stop.
    pub fn report(self, observer: Observer) -> Result<()> {
        observer(self).continue_value().ok_or(Error::Cancelled)
    }
}

/// Writes `items` in many commits, so that other writers never wait long.
pub fn write_in_batches<T>(
    store: &Store,
    items: &[T],
    (stage, observer): (&'static str, Observer),
    mut write: impl FnMut(&Transaction, &[T]) -> akin3d_store::Result<()>,
) -> Result<()> {
    const ROWS_PER_COMMIT: usize = 4000;
    let mut progress = Progress::counting(stage, observer);
    for (batch, done) in items.chunks(ROWS_PER_COMMIT).zip((0..).step_by(ROWS_PER_COMMIT)) {
        progress(done, items.len())?;
        store.write(|tx| write(tx, batch))?;
    }
    Ok(())
}
