//! Work that no request waits for: following the served folder, embedding, and finding re-exports.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use std::{io, thread};

use akin3d_library::{Descriptor, Error, IndexOptions, IndexReport, Progress, STACK_BYTES};

use crate::activity::Activity;
use crate::state::Shared;

/// The stage of a watch that has nothing to do.
const IDLE: &str = "Watching";
const STARTING: Progress = Progress { stage: "Starting", done: 0, total: None };
/// The search for re-exports rests at least this long, and this many times as long as it worked.
const MIN_REST: Duration = Duration::from_millis(200);
const REST_FACTOR: u32 = 4;
const MAX_REST: Duration = Duration::from_secs(60);

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop)
}

/// An observer that shows all progress but that of an idle watch.
fn showing(activity: &Activity) -> impl FnMut(Progress) -> ControlFlow<()> {
    |progress| {
        activity.show((progress.stage != IDLE).then_some(progress));
        ControlFlow::Continue(())
    }
}

/// Indexes `folder`, and follows its changes.
pub fn follow(
    shared: Arc<Shared>,
    folder: PathBuf,
    mut on_scan: impl FnMut(Result<IndexReport, &Error>) + Send + 'static,
) -> io::Result<()> {
    // Shown before the first request, so that none takes the library for finished and empty.
    let activity = shared.scans.begin();
    activity.show(Some(STARTING));
    spawn("scan", move || {
        let (paths, options) = ([folder], IndexOptions::default());
        let observer = &mut showing(&activity);
        let Err(error) =
            shared.library.watch(&paths, &options, observer, &mut |report| on_scan(Ok(report)));
        on_scan(Err(&error));
        shared.scan_error.get_or_init(|| error.to_string());
    })
}

/// Goes on with the embedding that an earlier command left unfinished, if any.
pub fn resume_embedding(
    shared: Arc<Shared>,
    mut on_scan: impl FnMut(Result<IndexReport, &Error>) + Send + 'static,
) -> io::Result<()> {
    spawn("embed", move || {
        if let Err(error) = shared.library.embed(&mut showing(&shared.scans.begin())) {
            on_scan(Err(&error));
        }
    })
}

/// Gets the vision model and embeds every shape, unless that is already under way.
pub fn add_vision(shared: Arc<Shared>) -> io::Result<()> {
    if shared.is_adding_vision.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    shared.set_vision_error(None);
    let activity = shared.scans.begin();
    activity.show(Some(STARTING));
    spawn("vision", move || {
        let options =
            IndexOptions { descriptors: vec![Descriptor::vision()], ..Default::default() };
        let added = shared.library.index(&[], &options, &mut showing(&activity));
        shared.set_vision_error(added.err().map(|error| error.to_string()));
        shared.is_adding_vision.store(false, Ordering::SeqCst);
    })
}

/// Finds the re-exports among the models, between scans and only while somebody folds them.
pub fn find_twins(shared: Arc<Shared>) -> io::Result<()> {
    // In the common pool, requests would wait behind a whole batch of pairs.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads().div_ceil(2))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(io::Error::other)?;
    spawn("twins", move || {
        loop {
            let start = Instant::now();
            if !shared.is_scanning() && shared.wants_twins.swap(false, Ordering::SeqCst) {
                pool.install(|| look_for_twins(&shared));
            }
            thread::sleep((REST_FACTOR * start.elapsed()).clamp(MIN_REST, MAX_REST));
        }
    })
}

fn look_for_twins(shared: &Shared) {
    let activity = shared.activities.begin();
    let observer = &mut |progress| {
        showing(&activity)(Progress { stage: "Looking for re-exports", ..progress })
    };
    if let Err(cause) = shared.browser.find_twins(&shared.library, observer) {
        log::info!("re-exports are not folded: {cause}");
    }
}
