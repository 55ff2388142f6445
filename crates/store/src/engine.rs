//! All that a database has to provide.

use std::path::PathBuf;
use std::sync::{RwLockReadGuard, RwLockWriteGuard};

use crate::Fault;
use crate::value::{Fields, Value};

/// Whether a transaction may change anything.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
    /// Fails where it would have to wait for another writer.
    WriteAtOnce,
}

/// What to do where there is no library yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IfMissing {
    /// Make an empty one.
    Create,
    /// Fail with [`Fault::Missing`].
    Fail,
}

/// A migration's SQL, in which `SERIAL_KEY` and `BYTES` stand for each engine's own types.
pub(crate) struct Scripts {
    pub shared: &'static str,
    pub postgres: &'static str,
}

/// Who else may hold the upkeep lock at the same time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    /// Nobody.
    Alone,
    /// Other scans, where they may run on other machines. On one they would only compete.
    WithScans,
}

/// Held by whatever scans or repairs a library. Dropping it, or dying, lets go.
pub struct UpkeepLock {
    pub(crate) _held: Box<dyn Send>,
    /// Whether other scans may be running.
    pub is_shared: bool,
}

/// Held for the length of a transaction.
#[expect(dead_code, reason = "the guards act when they are dropped")]
pub(crate) enum Turn<'a> {
    /// The database keeps its transactions apart itself.
    Any,
    Reading(RwLockReadGuard<'a, ()>),
    Writing(RwLockWriteGuard<'a, ()>),
}

/// A connection that takes no locks, and so serves for one transaction.
pub(crate) struct ReadOnly {
    pub connection: Box<dyn Connection>,
    /// Whether nobody has written to the library since the connection was made.
    pub is_unchanged: Box<dyn Fn() -> bool>,
}

/// A database that holds one library.
pub(crate) trait Engine: Send + Sync {
    /// The name to show in messages.
    fn location(&self) -> String;
    fn connect(&self) -> Result<Box<dyn Connection>, Fault>;
    /// Waits until a transaction may begin.
    fn take_turn(&self, _: Access) -> Result<Turn<'_>, Fault> {
        Ok(Turn::Any)
    }
    /// For a library that cannot be opened as usual, a connection that writes nothing at all.
    fn connect_read_only(&self) -> Option<ReadOnly> {
        None
    }
    /// For a library that cannot be upgraded in place, a temporary copy that goes by its name.
    fn stand_in(&self) -> Option<Box<dyn Engine>> {
        None
    }
    /// `None` while somebody else holds the lock.
    fn try_lock(&self, sharing: Sharing) -> Result<Option<UpkeepLock>, Fault>;
    /// Fails if a lock that this process holds has been lost, as in a restart of the server.
    fn confirm_locks(&self) -> Result<(), Fault> {
        Ok(())
    }
    /// Keeps a copy of a library of this format, where the database has no backups of its own.
    fn back_up(&self, _format: u32) -> Result<(), Fault> {
        Ok(())
    }
    /// Fails if the library is no longer the one that was opened.
    fn confirm_identity(&self) -> Result<(), Fault> {
        Ok(())
    }
    /// Where files that can be rebuilt from the records belong, if any are kept.
    fn derived_folder(&self) -> Option<PathBuf>;
    /// Whether it is PostgreSQL.
    fn is_postgres(&self) -> bool;
}

/// Receives each row of a query.
pub(crate) type EachRow<'a> = &'a mut dyn FnMut(Fields) -> Result<(), Fault>;

/// One session with the database. Parameters are written `$1`, `$2` and so on.
pub(crate) trait Connection: Send {
    /// The library's format; 0 in an empty database.
    fn format_version(&self) -> Result<u32, Fault>;
    /// Readies the database for migrations, outside any transaction.
    fn prepare_migration(&self) -> Result<(), Fault>;
    /// Runs a migration's scripts, and records the format that they lead to.
    fn migrate(&self, scripts: &Scripts, to_version: u32) -> Result<(), Fault>;
    /// The names of a table's columns.
    fn column_names(&self, table: &str) -> Result<Vec<String>, Fault>;
    /// Starts a transaction that sees one state of the library throughout.
    fn begin(&self, access: Access) -> Result<(), Fault>;
    /// Returns how many rows changed.
    fn execute(&self, sql: &str, parameters: &[Value]) -> Result<u64, Fault>;
    fn query(&self, sql: &str, parameters: &[Value], each: EachRow) -> Result<(), Fault>;
    /// Like `query`, for scattered rows that are not worth caching.
    fn query_uncached(&self, sql: &str, each: EachRow) -> Result<(), Fault> {
        self.query(sql, &[], each)
    }
    /// What the engine finds wrong with its own structures.
    fn damage(&self) -> Result<Vec<String>, Fault>;
    /// The greatest key that a table has ever given out.
    fn last_key(&self, table: &str) -> Result<i64, Fault>;
    fn set_last_key(&self, table: &str, key: i64) -> Result<(), Fault>;
}
