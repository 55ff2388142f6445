//! A library in an SQLite database that lives in this process's memory.
//!
//! Its connections share one cache, which has no log to give a reader an earlier state. So a writer
//! waits until nobody reads, and readers wait while it writes.

use std::path::PathBuf;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};
use std::time::Duration;

use rusqlite::OpenFlags;

use crate::engine::{Access, Connection, Engine, Sharing, Turn, UpkeepLock};
use crate::{Fault, sqlite};

/// What stands for such a library's location.
pub const MEMORY: &str = ":memory:";

pub(crate) struct Memory {
    uri: String,
    /// The database lasts as long as one connection is open.
    _anchor: Mutex<rusqlite::Connection>,
    turns: RwLock<()>,
    is_locked: Arc<AtomicBool>,
}

impl Memory {
    pub fn new() -> Result<Self, Fault> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let uri = format!("file:akin3d-{}?mode=memory&cache=shared", MADE.fetch_add(1, Relaxed));
        let _anchor = sqlite::connect(uri.as_ref(), OpenFlags::default())?.into();
        Ok(Self { uri, _anchor, turns: RwLock::default(), is_locked: Arc::default() })
    }
}

struct Unlock(Arc<AtomicBool>);

impl Drop for Unlock {
    fn drop(&mut self) {
        self.0.store(false, Release);
    }
}

impl Engine for Memory {
    fn location(&self) -> String {
        MEMORY.into()
    }

    fn connect(&self) -> Result<Box<dyn Connection>, Fault> {
        Ok(Box::new(sqlite::connect(self.uri.as_ref(), OpenFlags::default())?))
    }

    fn take_turn(&self, access: Access) -> Result<Turn<'_>, Fault> {
        if access == Access::Read {
            return Ok(Turn::Reading(self.turns.read().unwrap_or_else(PoisonError::into_inner)));
        }
        // A writer in the lock's queue would hold up new readers, for which an old one may wait.
        loop {
            match self.turns.try_write() {
                Ok(turn) => return Ok(Turn::Writing(turn)),
                Err(TryLockError::Poisoned(turn)) => return Ok(Turn::Writing(turn.into_inner())),
                Err(TryLockError::WouldBlock) if access == Access::WriteAtOnce => {
                    return Err(Fault::Database("it is being read".into()));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(200)),
            }
        }
    }

    fn try_lock(&self, _: Sharing) -> Result<Option<UpkeepLock>, Fault> {
        let lock =
            || UpkeepLock { _held: Box::new(Unlock(self.is_locked.clone())), is_shared: false };
        Ok((!self.is_locked.swap(true, Acquire)).then(lock))
    }

    fn derived_folder(&self) -> Option<PathBuf> {
        None
    }

    fn is_postgres(&self) -> bool {
        false
    }
}
