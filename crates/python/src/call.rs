//! Running work without the GIL, so that Ctrl-C is heard whatever the work is doing.
//!
//! Python hears signals only while it runs, so the work goes to another thread, and the caller's
//! wakes now and then to ask. That thread is kept, since describing reuses a thread's buffers.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use akin3d_library::{DOWNLOADING, LivePool, Observer, Progress, STACK_BYTES};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde::Serialize;

use crate::failure::exception;

const PULSE: Duration = Duration::from_millis(50);
/// Work that has not stopped after this long is left to end by itself.
const GRACE: Duration = Duration::from_secs(1);

type Job = Box<dyn FnOnce() + Send>;

/// A Python function that hears the stage, the steps done and their total.
pub type Listener = Option<Py<PyAny>>;

/// The thread that works for one of Python's.
struct Partner {
    jobs: Sender<Job>,
    /// A fork inherits this record, but not the thread.
    process: u32,
}

thread_local! {
    static PARTNER: Cell<Option<Partner>> = const { Cell::new(None) };
}

#[derive(Default)]
struct Shared {
    latest: Mutex<Option<Progress>>,
    stopped: AtomicBool,
    /// Whether the user has been told of a download.
    announced: AtomicBool,
}

impl Shared {
    fn swap(&self, progress: Option<Progress>) -> Option<Progress> {
        std::mem::replace(&mut self.latest.lock().unwrap_or_else(PoisonError::into_inner), progress)
    }

    fn tell(&self, listener: &Listener) -> PyResult<()> {
        Python::attach(|py| {
            match (listener, self.swap(None)) {
                (Some(listener), Some(Progress { stage, done, total })) => {
                    listener.call1(py, (stage, done, total))?;
                }
                (None, Some(Progress { stage: DOWNLOADING, .. }))
                    if !self.announced.swap(true, Relaxed) =>
                {
                    let stderr = py.import("sys")?.getattr("stderr")?;
                    stderr.call_method1("write", (format!("{DOWNLOADING}\n"),))?;
                }
                _ => {}
            }
            py.check_signals()
        })
    }
}

pub fn run<T: Send + 'static>(
    py: Python,
    listener: Listener,
    work: impl FnOnce(Observer) -> akin3d_library::Result<T> + Send + 'static,
) -> PyResult<T> {
    let partner = PARTNER.take().filter(|it| it.process == process::id());
    let partner = partner.map_or_else(start_partner, Ok)?;
    let (shared, (answer, answered)) = (Arc::new(Shared::default()), mpsc::sync_channel(1));
    let watched = shared.clone();
    let job = move || {
        let outcome = work(&mut |progress| {
            watched.swap(Some(progress));
            if watched.stopped.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        answer.send(outcome).ok();
    };
    let outcome = py.detach(move || {
        partner.jobs.send(Box::new(job)).ok();
        loop {
            match answered.recv_timeout(PULSE) {
                Ok(outcome) => {
                    PARTNER.set(Some(partner));
                    return Ok(outcome);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("akin3d panicked; please report this"));
                }
                Err(RecvTimeoutError::Timeout) => shared.tell(&listener).inspect_err(|_| {
                    shared.stopped.store(true, Relaxed);
                    answered.recv_timeout(GRACE).ok();
                })?,
            }
        }
    })?;
    outcome.map_err(exception)
}

/// Like [`run`], for a result that becomes dictionaries and lists.
pub fn document<'py, T: Serialize + Send + 'static>(
    py: Python<'py>,
    listener: Listener,
    work: impl FnOnce(Observer) -> akin3d_library::Result<T> + Send + 'static,
) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, &run(py, listener, work)?)?)
}

fn start_partner() -> PyResult<Partner> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let pool = LivePool::new(0).map_err(exception)?;
    let serve = move || pool.run(|| jobs.into_iter().for_each(|job| job()));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?;
    Ok(Partner { jobs: sender, process: process::id() })
}
