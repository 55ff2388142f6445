//! Threads for parallel loops, where rayon's global pool will not do.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

/// The stack for a thread that reads models: as much as a main thread's, which readers are tested on.
pub const STACK_BYTES: usize = 8 << 20;

/// A new pool of this many threads or, for 0, of the usual number.
pub fn new_pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.map_err(|cause| Error::Threads(std::io::Error::other(cause)))
}

/// Where a new thread runs its parallel loops.
pub struct LivePool(Option<ThreadPool>);

impl LivePool {
    /// The global pool. But a fork has none of its parent's threads, and would wait for them for
    /// ever, so there it is a [new one](new_pool).
    pub fn new(threads: usize) -> Result<Self> {
        static FIRST_USER: OnceLock<u32> = OnceLock::new();
        let is_fork = *FIRST_USER.get_or_init(std::process::id) != std::process::id();
        is_fork.then(|| new_pool(threads)).transpose().map(Self)
    }

    /// Runs `work`, whose parallel loops use this pool.
    pub fn run(self, work: impl FnOnce() + Send) {
        match self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
