//! Ends the worker when one file takes too much processor time or memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;
use std::{env, io, process};

use super::wire;

const MEBIBYTE: f64 = (1 << 20) as f64;
const SECONDS: Limit =
    Limit { variable: "AKIN3D_READER_SECONDS", base: 30.0, for_each_mebibyte: 2.0 };
const MEBIBYTES: Limit =
    Limit { variable: "AKIN3D_READER_MIB", base: 2048.0, for_each_mebibyte: 64.0 };
const CHECK_EVERY: Duration = Duration::from_millis(20);

/// An allowance that grows with the file, unless the environment fixes it.
struct Limit {
    variable: &'static str,
    base: f64,
    for_each_mebibyte: f64,
}

impl Limit {
    fn fixed(&self) -> io::Result<Option<f64>> {
        let Some(text) = env::var_os(self.variable).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        match text.to_string_lossy().trim().parse() {
            Ok(number) if number > 0.0 => Ok(Some(number)),
            _ => Err(io::Error::other(format!("{} must be a positive number", self.variable))),
        }
    }

    fn scaled(&self, bytes: usize) -> f64 {
        (self.base + self.for_each_mebibyte * bytes as f64 / MEBIBYTE).round()
    }
}

/// The file being read.
struct Job {
    /// Its size with that of its side files so far.
    bytes: usize,
    /// CPU time, which does not advance while the machine sleeps or runs other work.
    started: Duration,
}

pub struct Watchdog {
    job: Arc<Mutex<Option<Job>>>,
    thread: Thread,
}

fn lock(job: &Mutex<Option<Job>>) -> MutexGuard<'_, Option<Job>> {
    job.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watchdog {
    pub fn start() -> io::Result<Self> {
        let fixed = [SECONDS.fixed()?, MEBIBYTES.fixed()?];
        let job = Arc::new(Mutex::new(None));
        let watched = Arc::clone(&job);
        let watch = move || {
            loop {
                thread::sleep(CHECK_EVERY);
                let job = lock(&watched);
                if let Some(reason) = job.as_ref().and_then(|job| overrun(job, fixed)) {
                    eprintln!("{reason}");
                    process::exit(wire::OVER_LIMIT);
                }
                if job.is_none() {
                    drop(job);
                    thread::park();
                }
            }
        };
        Ok(Self { job, thread: thread::Builder::new().spawn(watch)?.thread().clone() })
    }

    /// Starts to watch, or raises the limits for a side file.
    pub fn allow_for(&self, bytes: usize) {
        let fresh = || Job { bytes: 0, started: cpu_time() };
        lock(&self.job).get_or_insert_with(fresh).bytes += bytes;
        self.thread.unpark();
    }

    pub fn rest(&self) {
        *lock(&self.job) = None;
    }
}

fn overrun(job: &Job, [seconds, mebibytes]: [Option<f64>; 2]) -> Option<String> {
    let seconds = seconds.unwrap_or(SECONDS.scaled(job.bytes));
    let mebibytes = mebibytes.unwrap_or(MEBIBYTES.scaled(job.bytes));
    let resident = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem);
    let (excess, limit) = if (cpu_time() - job.started).as_secs_f64() > seconds {
        (format!("ran past its time limit of {seconds} s"), SECONDS)
    } else if resident as f64 > mebibytes * MEBIBYTE {
        (format!("passed its memory limit of {mebibytes} MiB"), MEBIBYTES)
    } else {
        return None;
    };
    Some(format!("the reader {excess}; export the file again, or raise {}", limit.variable))
}

#[cfg(unix)]
fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Elapsed time stands in where POSIX's clock of CPU time is missing.
#[cfg(not(unix))]
fn cpu_time() -> Duration {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    START.get_or_init(std::time::Instant::now).elapsed()
}
