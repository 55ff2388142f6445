//! All that a database has to provide.

use std::path::PathBuf;

use crate::Fault;
use crate::value::{Fields, Value};

/// Whether a transaction may change anything.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// Held by the one scan or repair that may run at a time. Dropping it, or dying, lets go.
pub struct UpkeepLock(#[expect(dead_code, reason = "held until dropped")] pub(crate) Box<dyn Send>);

/// A database that holds one library.
pub(crate) trait Engine: Send + Sync {
    /// The name to show in messages.
    fn location(&self) -> String;
    fn connect(&self) -> Result<Box<dyn Connection>, Fault>;
    /// `None` while somebody else holds the lock.
    fn try_lock(&self) -> Result<Option<UpkeepLock>, Fault>;
    /// Where files that can be rebuilt from the records belong.
    fn derived_folder(&self) -> PathBuf;
}

/// Receives each row of a query.
pub(crate) type EachRow<'a> = &'a mut dyn FnMut(Fields) -> Result<(), Fault>;

/// One session with the database. Parameters are written `$1`, `$2` and so on.
pub(crate) trait Connection: Send {
    /// The library's format; 0 in an empty database.
    fn format_version(&self) -> Result<u32, Fault>;
    /// Readies an empty database, outside any transaction.
    fn initialise(&self) -> Result<(), Fault>;
    /// Runs a script in which `SERIAL_KEY` and `BYTES` stand for the engine's own types.
    fn migrate(&self, script: &str, to_version: u32) -> Result<(), Fault>;
    /// Starts a transaction that sees one state of the library throughout.
    fn begin(&self, access: Access) -> Result<(), Fault>;
    /// Returns how many rows changed.
    fn execute(&self, sql: &str, parameters: &[Value]) -> Result<u64, Fault>;
    fn query(&self, sql: &str, parameters: &[Value], each: EachRow) -> Result<(), Fault>;
    /// What the engine finds wrong with its own structures.
    fn damage(&self) -> Result<Vec<String>, Fault>;
}
