//! An open library: its connections and their transactions.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::{Access, Connection, Engine, IfMissing, Sharing, UpkeepLock};
use crate::memory::Memory;
use crate::postgres::{Postgres, address};
use crate::sqlite::Sqlite;
use crate::{Error, FORMAT_VERSION, Fault, MEMORY, Result, Transaction};

/// Each idle connection keeps a cache of pages, so a burst of readers must not leave many behind.
const MAX_IDLE_CONNECTIONS: usize = 16;

/// A library's records. Any number of threads may read while one writes. Clones share
/// their connections.
#[derive(Clone)]
pub struct Store {
    pub(crate) engine: Arc<dyn Engine>,
    idle: Arc<Mutex<Vec<Box<dyn Connection>>>>,
    /// Whether it is a temporary copy, whose changes would be lost.
    is_stand_in: bool,
}

impl Store {
    /// Opens the library in a file or at a `postgres://` address, and brings it to the current format.
    pub fn open(location: &Path, if_missing: IfMissing) -> Result<Self> {
        let store = Self::at(location, if_missing)?;
        match store.read(|tx| tx.format_version())? {
            FORMAT_VERSION => {}
            0 if if_missing == IfMissing::Fail => return Err(store.error(Fault::Missing)),
            0 => store.migrate(|_| Ok::<_, Error>(()))?,
            _ => {
                if let Err(cause) = store.upgrade() {
                    return store.stand_in(cause);
                }
            }
        }
        Ok(store)
    }

    /// A new, empty library that is gone with its last clone.
    pub fn in_memory() -> Result<Self> {
        let memory = Memory::new().map_err(|fault| Error { location: MEMORY.into(), fault })?;
        let store = Self::on(Box::new(memory));
        store.migrate(|_| Ok::<_, Error>(()))?;
        Ok(store)
    }

    fn on(engine: Box<dyn Engine>) -> Self {
        Self { engine: engine.into(), idle: Arc::default(), is_stand_in: false }
    }

    /// An upgraded copy, for reading a library whose own upgrade failed for want of writing.
    fn stand_in(&self, cause: Error) -> Result<Self> {
        let Some(engine) = cause.fault.forbids_writing().then(|| self.engine.stand_in()).flatten()
        else {
            return Err(cause);
        };
        let copy = Self::on(engine);
        copy.upgrade()?;
        Ok(Self { is_stand_in: true, ..copy })
    }

    fn refuse_in_stand_in(&self) -> Result<()> {
        let fault = || Fault::Inaccessible("it could not be upgraded".into());
        if self.is_stand_in { Err(self.error(fault())) } else { Ok(()) }
    }

    /// The database at `location`, whatever it holds.
    pub(crate) fn at(location: &Path, if_missing: IfMissing) -> Result<Self> {
        let failure = |location: String| move |fault| Error { location, fault };
        let engine: Box<dyn Engine> = if address::is_address(location) {
            Box::new(Postgres::at(location).map_err(failure(address::HIDDEN.into()))?)
        } else {
            Box::new(
                Sqlite::at(location, if_missing)
                    .map_err(failure(location.display().to_string()))?,
            )
        };
        Ok(Self::on(engine))
    }

    /// Whether the records are in PostgreSQL. Only the search index needs to know.
    pub fn is_postgres(&self) -> bool {
        self.engine.is_postgres()
    }

    /// The library's file or address, fit to be shown.
    pub fn location(&self) -> String {
        self.engine.location()
    }

    /// The folder, which may not exist yet, for files that can be rebuilt from the records.
    /// A library in memory has none.
    pub fn derived_folder(&self) -> Option<PathBuf> {
        self.engine.derived_folder()
    }

    /// Takes the lock for scans and repairs, unless somebody else holds it.
    pub fn try_lock(&self, sharing: Sharing) -> Result<Option<UpkeepLock>> {
        self.refuse_in_stand_in()?;
        self.engine.try_lock(sharing).map_err(|fault| self.error(fault))
    }

    /// Runs `work` on one unchanging state of the library.
    pub fn read<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.transact(Access::Read, work)
    }

    /// Runs `work` and keeps all of its changes, or none if it fails.
    pub fn write<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.transact(Access::Write, work)
    }

    /// Like [`Store::write`], for what only saves time later: it is dropped if it cannot be done now.
    pub fn write_if_free(&self, work: impl FnOnce(&Transaction) -> Result<()>) {
        self.transact(Access::WriteAtOnce, work).ok();
    }

    fn transact<T, E: From<Error>>(
        &self,
        access: Access,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        if access != Access::Read {
            self.refuse_in_stand_in()?;
        }
        let _turn = self.engine.take_turn(access).map_err(|fault| self.error(fault))?;
        let connection = match self.begin(access) {
            Ok(connection) => connection,
            Err(fault) if access == Access::Read && fault.forbids_writing() => {
                return self.read_without_writing(work, fault);
            }
            Err(fault) => return Err(self.error(fault).into()),
        };
        // On a failure or a panic the connection is closed, which rolls the transaction back.
        let transaction = Transaction::new(self, &*connection);
        let outcome = work(&transaction)?;
        transaction.commit()?;
        if access != Access::Read {
            self.engine.confirm_identity().map_err(|fault| self.error(fault))?;
        }
        let mut idle = self.idle();
        if idle.len() < MAX_IDLE_CONNECTIONS {
            idle.push(connection);
        }
        Ok(outcome)
    }

    /// SQLite writes beside a library even to read it, which a read-only folder or a full disk forbids.
    fn read_without_writing<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
        fault: Fault,
    ) -> Result<T, E> {
        let reader = self.engine.connect_read_only().ok_or_else(|| self.error(fault))?;
        let outcome = work(&Transaction::new(self, &*reader.connection));
        if (reader.is_unchanged)() { outcome } else { Err(self.error(Fault::Changed).into()) }
    }

    fn begin(&self, access: Access) -> Result<Box<dyn Connection>, Fault> {
        self.engine.confirm_identity()?;
        loop {
            let idle = self.idle().pop();
            let was_idle = idle.is_some();
            let connection = idle.map_or_else(|| self.engine.connect(), Ok)?;
            match connection.begin(access) {
                // The server may have restarted since this connection was last used.
                Err(Fault::Unreachable(_)) if was_idle => self.idle().clear(),
                Ok(()) if access == Access::Write => {
                    return self.engine.confirm_locks().map(|()| connection);
                }
                begun => return begun.map(|()| connection),
            }
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Connection>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn error(&self, fault: Fault) -> Error {
        Error { location: self.location(), fault }
    }
}
