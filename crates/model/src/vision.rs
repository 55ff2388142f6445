//! The vision model, which a process opens once and only if it needs it.
//!
//! Getting it may take minutes, which must not pass inside a transaction or without a word to the
//! user. So [`image_tower`] and [`text_tower`] only open what is ready, and [`with_model`] does the rest.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use akin3d_describe::Descriptor;
use akin3d_mesh::{Mesh, Up};
use akin3d_vision::{self as vision, Appearance, ImageTower, Source, TextTower, Threads};

use crate::error::{Error, Result};
use crate::progress::{Observer, Progress};

/// The stage whose steps are megabytes. Front ends show it even where they show no progress.
pub const DOWNLOADING: &str = "Downloading the vision model from Hugging Face (815 MB)";

static IMAGE_TOWER: OnceLock<ImageTower> = OnceLock::new();
static TEXT_TOWER: OnceLock<TextTower> = OnceLock::new();

type Open<T> = fn(&Source, vision::Observer) -> vision::Result<T>;

fn opened<T>(
    tower: &'static OnceLock<T>,
    open: Open<T>,
    observer: vision::Observer,
) -> Result<&'static T> {
    if let Some(tower) = tower.get() {
        return Ok(tower);
    }
    let opened = open(&Source::from_environment(), observer).map_err(|cause| match cause {
        vision::Error::Stopped => Error::VisionNotReady,
        cause => Error::Vision(cause),
    })?;
    Ok(tower.get_or_init(|| opened))
}

/// The half that sees, or [`Error::VisionNotReady`].
pub fn image_tower() -> Result<&'static ImageTower> {
    opened(&IMAGE_TOWER, ImageTower::open, &|_| ControlFlow::Break(()))
}

/// The half that reads, or [`Error::VisionNotReady`].
pub fn text_tower() -> Result<&'static TextTower> {
    opened(&TEXT_TOWER, TextTower::open, &|_| ControlFlow::Break(()))
}

/// Runs `work`. If that needs the model and it is not ready, gets it and runs `work` again.
pub fn with_model<T>(observer: Observer, work: impl Fn() -> Result<T>) -> Result<T> {
    match work() {
        Err(Error::VisionNotReady) => {}
        answer => return answer,
    }
    let observer = RefCell::new(observer);
    let tell = |progress| {
        observer.borrow_mut()(match progress {
            vision::Progress::Downloading { done, total } => {
                let [done, total] = [done, total].map(|bytes| bytes / 1_000_000);
                Progress { stage: DOWNLOADING, done, total: Some(total) }
            }
            vision::Progress::Preparing => {
                Progress { stage: "Preparing the vision model", done: 0, total: None }
            }
        })
    };
    let image = opened(&IMAGE_TOWER, ImageTower::open, &tell);
    match image.and_then(|_| opened(&TEXT_TOWER, TextTower::open, &tell)) {
        Err(Error::VisionNotReady) => Err(Error::Cancelled),
        ready => ready.and_then(|_| work()),
    }
}

/// A mesh's stored vector for the descriptor `vision`, and its way up.
pub fn embed(mesh: &Mesh, tower: &ImageTower, threads: Threads) -> (Vec<u8>, Up) {
    let Appearance { embedding, up, .. } = Appearance::of(mesh, tower, threads);
    (Descriptor::vision().space().encode(embedding.numbers()), up)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_size_that_users_are_told_is_that_of_the_download() {
        let size = format!("{} MB", akin3d_vision::DOWNLOAD_BYTES / 1_000_000);
        assert!(super::DOWNLOADING.contains(&size));
        assert!(crate::Error::NoVision.to_string().contains(&size));
    }
}
