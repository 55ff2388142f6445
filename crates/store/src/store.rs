//! An open library: its connections and their transactions.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::engine::{Access, Connection, Engine, IfMissing, Sharing, UpkeepLock};
use crate::postgres::{Postgres, address};
use crate::sqlite::Sqlite;
use crate::{Error, FORMAT_VERSION, Fault, Result, Transaction};

/// Each idle connection keeps a cache of pages, so a burst of readers must not leave many behind.
const MAX_IDLE_CONNECTIONS: usize = 16;

/// A library's records. Any number of threads may read while one writes.
pub struct Store {
    pub(crate) engine: Box<dyn Engine>,
    idle: Mutex<Vec<Box<dyn Connection>>>,
}

impl Store {
    /// Opens the library in a file or at a `postgres://` address, and brings it to the current format.
    pub fn open(location: &Path, if_missing: IfMissing) -> Result<Self> {
        let store = Self::at(location, if_missing)?;
        match store.read(|tx| tx.format_version())? {
            FORMAT_VERSION => {}
            0 if if_missing == IfMissing::Fail => return Err(store.error(Fault::Missing)),
            0 => store.migrate(|_| Ok::<_, Error>(()))?,
            _ => store.upgrade()?,
        }
        Ok(store)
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
        Ok(Self { engine, idle: Mutex::default() })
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
    pub fn derived_folder(&self) -> PathBuf {
        self.engine.derived_folder()
    }

    /// Takes the lock for scans and repairs, unless somebody else holds it.
    pub fn try_lock(&self, sharing: Sharing) -> Result<Option<UpkeepLock>> {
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
        let connection = self.begin(access).map_err(|fault| self.error(fault))?;
        // On a failure or a panic the connection is closed, which rolls the transaction back.
        let transaction = Transaction::new(&*self.engine, &*connection);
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

    fn begin(&self, access: Access) -> Result<Box<dyn Connection>, Fault> {
        self.engine.confirm_identity()?;
        loop {
            let idle = self.idle().pop();
            let was_idle = idle.is_some();
            let connection = idle.map_or_else(|| self.engine.connect(), Ok)?;
            match connection.begin(access) {
                // The server may have restarted since this connection was last used.
                Err(Fault::Unreachable(_)) if was_idle => {}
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
