//! A library in one SQLite file.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use file_id::{FileId, get_file_id};
use rusqlite::types::ValueRef;
use rusqlite::{ErrorCode, OpenFlags, params_from_iter};
use tempfile::TempDir;
use url::Url;

use crate::engine::{Access, Connection, EachRow, Engine, ReadOnly, Scripts, Sharing, UpkeepLock};
use crate::value::{Fields, Value};
use crate::{Fault, IfMissing};

/// Marks the file as ours.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"ak3d");

/// How long to wait for another writer. Forgetting a million models is one transaction.
const BUSY_TIMEOUT: Duration = Duration::from_secs(600);

const CACHE_KIB: i32 = 32 << 10;
const SMALL_CACHE_KIB: i32 = 512;

/// No query has more fields.
const MAX_FIELDS: usize = 16;

pub(crate) struct Sqlite {
    path: PathBuf,
    flags: OpenFlags,
    /// Of the file that was first opened. SQLite would go on writing to it after it is gone.
    identity: OnceLock<FileId>,
    /// The library that this is a copy of, and the folder that holds the copy.
    original: Option<(PathBuf, TempDir)>,
}

impl Sqlite {
    pub fn at(path: &Path, if_missing: IfMissing) -> Result<Self, Fault> {
        // An absolute path is never taken for `:memory:` or a `file:` address, and a canonical one
        // gives every name of the library the same lock.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // SQLite would take a file of one byte for an empty database, and overwrite it.
        if fs::metadata(&path).is_ok_and(|found| !found.is_file() || found.len() == 1) {
            return Err(Fault::Foreign);
        } else if if_missing == IfMissing::Create {
            path.parent().map(fs::create_dir_all).transpose()?;
            flags |= OpenFlags::SQLITE_OPEN_CREATE;
        } else if !path.try_exists()? {
            return Err(Fault::Missing);
        }
        Ok(Self { path, flags, identity: OnceLock::new(), original: None })
    }

    fn named(&self) -> &Path {
        self.original.as_ref().map_or(&self.path, |(original, _)| original)
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        beside(&self.path, suffix)
    }
}

/// Ends the name of a database that is still being written.
pub(crate) const PARTIAL: &str = "-partial";

pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Removes a database with the files that SQLite keeps beside it, as far as they exist.
pub(crate) fn remove_database(path: &Path) -> std::io::Result<()> {
    let mut files = ["-wal", "-shm", "-journal", ""].into_iter().map(|it| beside(path, it));
    files.try_for_each(|file| if file.try_exists()? { fs::remove_file(file) } else { Ok(()) })
}

pub(crate) fn connect(path: &Path, flags: OpenFlags) -> Result<rusqlite::Connection, Fault> {
    let connection = rusqlite::Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
    connection.execute_batch(
        "PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 67108864; SELECT count(*) FROM sqlite_schema",
    )?;
    Ok(connection)
}

fn vacuum_into(source: &dyn Connection, path: &Path) -> Result<(), Fault> {
    let name = Value::Bytes(path.as_os_str().as_encoded_bytes());
    source.execute("VACUUM INTO CAST($1 AS TEXT)", &[name]).map(drop)
}

impl Engine for Sqlite {
    fn location(&self) -> String {
        self.named().display().to_string()
    }

    fn connect(&self) -> Result<Box<dyn Connection>, Fault> {
        let connection = connect(&self.path, self.flags)?;
        self.identity.set(get_file_id(&self.path)?).ok();
        Ok(Box::new(connection))
    }

    fn connect_read_only(&self) -> Option<ReadOnly> {
        let files = [self.path.clone(), self.beside("-wal")];
        let stamps = move || {
            files
                .each_ref()
                .map(|it| fs::metadata(it).ok().map(|it| (it.len(), it.modified().ok())))
        };
        let before = stamps();
        let mut url = Url::from_file_path(&self.path).ok()?;
        // The log's index is a shared file. In exclusive mode it is kept in memory, and this file
        // system grants that mode without a lock.
        let has_log = before[1].is_some_and(|(length, _)| length > 0);
        let without_locks = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };
        url.set_query(Some(if has_log { without_locks } else { "immutable=1" }));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = rusqlite::Connection::open_with_flags(url.as_str(), flags).ok()?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE").ok()?;
        connection.pragma_update(None, "cache_size", -CACHE_KIB).ok()?;
        Some(ReadOnly {
            connection: Box::new(connection),
            is_unchanged: Box::new(move || stamps() == before),
        })
    }

    fn stand_in(&self) -> Option<Box<dyn Engine>> {
        let folder = TempDir::new().ok()?;
        let path = folder.path().join("library.db");
        let source = self.connect_read_only()?;
        vacuum_into(&*source.connection, &path).ok().filter(|()| (source.is_unchanged)())?;
        let original = Some((self.path.clone(), folder));
        Some(Box::new(Self { original, ..Self::at(&path, IfMissing::Fail).ok()? }))
    }

    fn try_lock(&self, _: Sharing) -> Result<Option<UpkeepLock>, Fault> {
        let file =
            File::options().append(true).read(true).create(true).open(self.beside("-lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(UpkeepLock { _held: Box::new(file), is_shared: false })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    fn back_up(&self, format: u32) -> Result<(), Fault> {
        if self.original.is_some() {
            return Ok(());
        }
        let backup = self.beside(&format!("-format-{format}"));
        let partial = beside(&backup, PARTIAL);
        remove_database(&partial)?;
        let copied = vacuum_into(&*self.connect()?, &partial);
        copied.inspect_err(|_| drop(remove_database(&partial)))?;
        File::options().write(true).open(&partial)?.sync_all()?;
        Ok(fs::rename(partial, backup)?)
    }

    fn confirm_identity(&self) -> Result<(), Fault> {
        let is_same = |opened: &FileId| get_file_id(&self.path).is_ok_and(|now| now == *opened);
        if self.identity.get().is_none_or(is_same) { Ok(()) } else { Err(Fault::Replaced) }
    }

    fn derived_folder(&self) -> Option<PathBuf> {
        Some(beside(self.named(), "-derived"))
    }

    fn is_postgres(&self) -> bool {
        false
    }
}

impl Connection for rusqlite::Connection {
    fn format_version(&self) -> Result<u32, Fault> {
        let marks: (i32, u32, bool) = self.query_row(
            "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
             FROM pragma_application_id, pragma_user_version",
            [],
            |row| row.try_into(),
        )?;
        match marks {
            (APPLICATION_ID, version, _) => Ok(version),
            (0, 0, false) => Ok(0),
            _ => Err(Fault::Foreign),
        }
    }

    fn prepare_migration(&self) -> Result<(), Fault> {
        // With foreign keys on, rebuilding a table would delete every row that refers to it.
        self.execute_batch("PRAGMA foreign_keys = OFF")?;
        loop {
            // Vectors of a few kilobytes would leave smaller pages half empty.
            match self.execute_batch("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL") {
                // SQLite does not wait here for another process that is creating the same file.
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                outcome => return Ok(outcome?),
            }
        }
    }

    fn migrate(&self, scripts: &Scripts, to_version: u32) -> Result<(), Fault> {
        let script = scripts.shared.replace("SERIAL_KEY", "INTEGER PRIMARY KEY AUTOINCREMENT");
        self.execute_batch(&script.replace("BYTES", "BLOB"))?;
        self.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(self.pragma_update(None, "user_version", to_version)?)
    }

    fn column_names(&self, table: &str) -> Result<Vec<String>, Fault> {
        let statement = self.prepare(&format!("SELECT * FROM {table}"))?;
        Ok(statement.column_names().map(Into::into).collect())
    }

    fn begin(&self, access: Access) -> Result<(), Fault> {
        self.busy_timeout(if access == Access::WriteAtOnce {
            Duration::ZERO
        } else {
            BUSY_TIMEOUT
        })?;
        let sql = if access == Access::Read { "BEGIN" } else { "BEGIN IMMEDIATE" };
        Connection::execute(self, sql, &[]).map(drop)
    }

    fn execute(&self, sql: &str, parameters: &[Value]) -> Result<u64, Fault> {
        Ok(prepare(self, sql)?.execute(params_from_iter(parameters.iter().map(parameter)))? as u64)
    }

    fn query(&self, sql: &str, parameters: &[Value], each: EachRow) -> Result<(), Fault> {
        let mut statement = prepare(self, sql)?;
        let width = statement.column_count();
        let mut rows = statement.query(params_from_iter(parameters.iter().map(parameter)))?;
        while let Some(row) = rows.next()? {
            let mut fields = [Value::Null; MAX_FIELDS];
            (0..width).for_each(|at| fields[at] = value(row.get_ref_unwrap(at)));
            each(Fields(fields[..width].iter()))?;
        }
        Ok(())
    }

    fn query_uncached(&self, sql: &str, each: EachRow) -> Result<(), Fault> {
        // To reuse a few buffers is quicker than to fault in new memory for each page.
        self.pragma_update(None, "cache_size", -SMALL_CACHE_KIB)?;
        let outcome = self.query(sql, &[], each);
        self.pragma_update(None, "cache_size", -CACHE_KIB)?;
        outcome
    }

    fn damage(&self) -> Result<Vec<String>, Fault> {
        let mut statement = self.prepare(
            "SELECT integrity_check FROM pragma_integrity_check(10) WHERE integrity_check <> 'ok'
             UNION ALL SELECT DISTINCT \"table\" || ' refer to missing ' || parent
             FROM pragma_foreign_key_check",
        )?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn last_key(&self, table: &str) -> Result<i64, Fault> {
        let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?1";
        Ok(self.query_row(sql, [table], |row| row.get(0))?)
    }

    fn set_last_key(&self, table: &str, key: i64) -> Result<(), Fault> {
        self.execute("DELETE FROM sqlite_sequence WHERE name = ?1", [table])?;
        self.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (?1, ?2)", (table, key))?;
        Ok(())
    }
}

fn prepare<'a>(
    connection: &'a rusqlite::Connection,
    sql: &str,
) -> rusqlite::Result<rusqlite::CachedStatement<'a>> {
    // SQLite would number `$2` by where it first appears.
    connection.prepare_cached(&sql.replace('$', "?"))
}

fn value(field: ValueRef<'_>) -> Value<'_> {
    match field {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(text) => str::from_utf8(text).map_or(Value::Bytes(text), Value::Text),
        ValueRef::Blob(bytes) => Value::Bytes(bytes),
    }
}

fn parameter<'a>(value: &Value<'a>) -> ValueRef<'a> {
    match *value {
        Value::Null => ValueRef::Null,
        Value::Integer(number) => ValueRef::Integer(number),
        Value::Real(number) => ValueRef::Real(number),
        Value::Text(text) => ValueRef::Text(text.as_bytes()),
        Value::Bytes(bytes) => ValueRef::Blob(bytes),
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let message = error.to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Fault::Foreign,
            Some(ErrorCode::DatabaseCorrupt) => Fault::Damaged(message),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Fault::Unwritable(message),
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => Fault::Inaccessible(message),
            _ => Fault::Database(message),
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                Fault::Unwritable(error.to_string())
            }
            _ => Fault::Inaccessible(error.to_string()),
        }
    }
}
