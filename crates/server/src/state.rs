//! What handlers share, and the queues in which their work waits for a thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use akin3d_library::{Browser, Freshness, Library, Observer};
use axum::extract::State;
use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::activity::Activities;
use crate::problem::{Answer, Problem};
use crate::uploads::Uploads;

pub type App = State<Arc<Shared>>;

pub struct Shared {
    pub library: Library,
    pub browser: Browser,
    pub uploads: Uploads,
    pub started: SystemTime,
    /// Work that changes the library as it goes, and all other long work.
    pub scans: Activities,
    pub activities: Activities,
    pub is_adding_vision: AtomicBool,
    /// Whether a request has needed to know the re-exports since they were last looked for.
    pub wants_twins: AtomicBool,
    vision_error: Mutex<Option<String>>,
    /// Why the served folder is no longer followed.
    pub scan_error: OnceLock<String>,
    turns: [Arc<Semaphore>; 5],
}

/// Each kind of work has its own bound, so memory does not grow with the number of clients, and
/// nothing quick waits behind something slow.
#[derive(Clone, Copy)]
pub enum Queue {
    /// Reads or writes records.
    Records,
    /// Holds the meshes of models that the user has opened.
    Meshes,
    /// Holds meshes to draw them.
    Thumbnails,
    /// Goes through the whole library.
    Surveys,
    /// Moves files.
    Moves,
}

impl Shared {
    pub fn new(library: Library) -> Self {
        let threads = rayon::current_num_threads();
        let bounds = [threads.clamp(2, 16), threads.clamp(2, 4), threads.min(8), 2, 1];
        Self {
            library,
            browser: Browser::default(),
            uploads: Uploads::default(),
            started: SystemTime::now(),
            scans: Activities::default(),
            activities: Activities::default(),
            is_adding_vision: AtomicBool::new(false),
            wants_twins: AtomicBool::new(false),
            vision_error: Mutex::default(),
            scan_error: OnceLock::new(),
            turns: bounds.map(|bound| Arc::new(Semaphore::new(bound))),
        }
    }

    pub fn ask_for_twins(&self) {
        self.wants_twins.store(true, Ordering::SeqCst);
    }

    pub fn is_scanning(&self) -> bool {
        !self.scans.progress(Duration::ZERO).is_empty()
    }

    /// Listings may lag during a scan, since its end changes the status's revision once more.
    pub fn freshness(&self) -> Freshness {
        if self.is_scanning() { Freshness::Recent } else { Freshness::Current }
    }

    /// Why the last try to add the descriptor `vision` failed.
    pub fn vision_error(&self) -> Option<String> {
        self.vision_error.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set_vision_error(&self, error: Option<String>) {
        *self.vision_error.lock().unwrap_or_else(PoisonError::into_inner) = error;
    }

    /// Runs `work` on another thread when its turn comes. A client that leaves gives up its turn.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        queue: Queue,
        work: impl FnOnce(&Self) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let turn = self.turns[queue as usize].clone().acquire_owned().await;
        let shared = self.clone();
        let running = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&shared)
        });
        running.await.map_err(|panic| {
            let report = format!("akin3d failed ({panic}); please report it");
            Problem::new(StatusCode::INTERNAL_SERVER_ERROR, report)
        })?
    }

    /// Like [`Shared::run`], for work that reports its progress. It stops when its client
    /// leaves, but moves are always finished.
    pub async fn run_observed<T: Send + 'static>(
        self: &Arc<Self>,
        queue: Queue,
        work: impl FnOnce(&Self, Observer) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let client = Arc::new(());
        let waiting = Arc::downgrade(&client);
        let observed = move |shared: &Self| {
            let activity = shared.activities.begin();
            work(shared, &mut |progress| {
                activity.show(Some(progress));
                let is_wanted = matches!(queue, Queue::Moves) || waiting.strong_count() > 0;
                if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        };
        let answer = self.run(queue, observed).await;
        drop(client);
        answer
    }
}
