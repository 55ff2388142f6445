//! Indexing the served folder, and following its changes.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::{io, thread};

use akin3d_library::{Error, IndexOptions, IndexReport, Progress};

use crate::state::Shared;

/// The stage of a watch that has nothing to do.
const IDLE: &str = "Watching";

pub fn start(
    shared: Arc<Shared>,
    folder: PathBuf,
    mut on_scan: impl FnMut(Result<IndexReport, &Error>) + Send + 'static,
) -> io::Result<()> {
    // Shown before the first request, so that none takes the library for finished and empty.
    let activity = shared.activities.begin();
    activity.show(Some(Progress { stage: "Starting", done: 0, total: None }));
    let follow = move || {
        let (paths, options) = ([folder], IndexOptions::default());
        let observer = &mut |progress: Progress| {
            activity.show((progress.stage != IDLE).then_some(progress));
            ControlFlow::Continue(())
        };
        let Err(error) =
            shared.library.watch(&paths, &options, observer, &mut |report| on_scan(Ok(report)));
        on_scan(Err(&error));
        shared.scan_error.get_or_init(|| error.to_string());
    };
    thread::Builder::new().name("scan".into()).spawn(follow).map(drop)
}

/// Goes on with the embedding that an earlier command left unfinished, if any.
pub fn start_embedding(
    shared: Arc<Shared>,
    mut on_scan: impl FnMut(Result<IndexReport, &Error>) + Send + 'static,
) -> io::Result<()> {
    let embed = move || {
        let activity = shared.activities.begin();
        let observer = &mut |progress| {
            activity.show(Some(progress));
            ControlFlow::Continue(())
        };
        if let Err(error) = shared.library.embed(observer) {
            on_scan(Err(&error));
        }
    };
    thread::Builder::new().name("embed".into()).spawn(embed).map(drop)
}
