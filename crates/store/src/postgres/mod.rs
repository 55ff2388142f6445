//! A library in the schema `akin3d` of a PostgreSQL database.

pub(crate) mod address;
mod session;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use address::Address;
use session::Session;

use crate::Fault;
use crate::engine::{Access, Connection, EachRow, Engine, Scripts, Sharing, UpkeepLock};
use crate::value::{Value, values};

/// Advisory locks. Writers take turns, as in SQLite, so that generations are in the order of commits.
const WRITING: i64 = i64::from_be_bytes(*b"akin3d:w");
const UPKEEP: i64 = i64::from_be_bytes(*b"akin3d:u");

/// Keepalives free the locks of a machine that has vanished. Idle timeouts are off, since they would
/// free the locks of a live one, and a statement's would cancel a writer that waits its turn. Every query is a short index lookup, which JIT would only slow down.
const SETTINGS: &str = "
    SELECT set_config('search_path', concat_ws(', ', 'akin3d', (SELECT CAST(extnamespace AS regnamespace)
        FROM pg_extension WHERE extname = 'vector'), 'public'), false);
    SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN
        ('idle_session_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout',
         'statement_timeout');
    SET tcp_keepalives_idle = 60; SET jit = off; SET random_page_cost = 1.1;
    SET hnsw.ef_search = 256; SET hnsw.iterative_scan = relaxed_order";

pub(crate) struct Postgres {
    address: Address,
    /// The sessions that hold this process's upkeep locks.
    locks: Mutex<Vec<Weak<Locking>>>,
}

impl Postgres {
    pub fn at(location: &Path) -> Result<Self, Fault> {
        Ok(Self { address: Address::parse(location)?, locks: Mutex::default() })
    }

    fn session(&self) -> Result<Session, Fault> {
        let session = Session::open(&self.address)?;
        session.script(SETTINGS)?;
        Ok(session)
    }

    fn locks(&self) -> MutexGuard<'_, Vec<Weak<Locking>>> {
        let mut locks = self.locks.lock().unwrap_or_else(PoisonError::into_inner);
        locks.retain(|lock| lock.strong_count() > 0);
        locks
    }
}

impl Engine for Postgres {
    fn location(&self) -> String {
        self.address.shown.clone()
    }

    fn connect(&self) -> Result<Box<dyn Connection>, Fault> {
        Ok(Box::new(self.session()?))
    }

    fn try_lock(&self, sharing: Sharing) -> Result<Option<UpkeepLock>, Fault> {
        let session = self.session()?;
        let is_shared = sharing == Sharing::WithScans;
        let kind = if is_shared { "_shared" } else { "" };
        let taken = session.number(&format!("SELECT pg_try_advisory_lock{kind}({UPKEEP})"))? != 0;
        Ok(taken.then(|| {
            let held = Arc::new(Locking(session.into()));
            self.locks().push(Arc::downgrade(&held));
            UpkeepLock { _held: Box::new(held), is_shared }
        }))
    }

    fn confirm_locks(&self) -> Result<(), Fault> {
        self.locks().iter().filter_map(Weak::upgrade).try_for_each(|lock| lock.run("SELECT 1"))
    }

    fn derived_folder(&self) -> Option<PathBuf> {
        // Pictures are named by content and mirrors by address, so libraries can share it.
        Some(dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("akin3d"))
    }

    fn is_postgres(&self) -> bool {
        true
    }
}

struct Locking(Mutex<Session>);

impl Locking {
    fn run(&self, sql: &str) -> Result<(), Fault> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).script(sql)
    }
}

impl Drop for Locking {
    fn drop(&mut self) {
        // Closing lets go too, but only once the server has noticed.
        self.run("SELECT pg_advisory_unlock_all()").ok();
    }
}

impl Connection for Session {
    fn format_version(&self) -> Result<u32, Fault> {
        let count = |condition: &str| {
            let tables = "SELECT count(*) FROM pg_tables WHERE schemaname = 'akin3d'";
            self.number(&format!("{tables} AND {condition}"))
        };
        // In this order, a library that is made meanwhile is not taken for somebody else's.
        match (count("true")?, count("tablename IN ('format', 'vector_columns')")?) {
            (_, 2) => Ok(self.number("SELECT version FROM akin3d.format")? as u32),
            (0, _) => Ok(0),
            _ => Err(Fault::Foreign),
        }
    }

    fn prepare_migration(&self) -> Result<(), Fault> {
        if self.format_version()? > 0 {
            return Ok(());
        }
        self.begin(Access::Write)?;
        self.script("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public").map_err(|fault| {
            Fault::Database(format!(
                "{fault}; install pgvector 0.8 or later on the server, and have a superuser run \
                 \"CREATE EXTENSION vector\" in this database"
            ))
        })?;
        // An earlier one would pass over the iterative scan, and give too few candidates.
        let too_old = r"SELECT count(*) FROM pg_extension WHERE extname = 'vector' AND extversion ~ '^0\.[0-7]\.'";
        if self.number(too_old)? > 0 {
            let advice =
                "pgvector is older than 0.8; upgrade it, and run \"ALTER EXTENSION vector UPDATE\"";
            return Err(Fault::Database(advice.into()));
        }
        // Even with IF NOT EXISTS, this needs a right that the owner of the schema may lack.
        if self.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'akin3d'")? == 0 {
            self.script("CREATE SCHEMA akin3d")?;
        }
        self.script("COMMIT")
    }

    fn migrate(&self, scripts: &Scripts, to_version: u32) -> Result<(), Fault> {
        let key = "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY";
        self.script(&scripts.shared.replace("SERIAL_KEY", key).replace("BYTES", "BYTEA"))?;
        self.script(scripts.postgres)?;
        self.execute("UPDATE format SET version = $1", values![to_version]).map(drop)
    }

    fn column_names(&self, table: &str) -> Result<Vec<String>, Fault> {
        let sql = "SELECT CAST(attname AS TEXT) FROM pg_attribute
                   WHERE attrelid = CAST($1 AS regclass) AND attnum > 0 AND NOT attisdropped";
        let mut names = Vec::new();
        Session::query(self, sql, values![table], &mut |mut row| {
            row.next().map(|it| names.push(it))
        })?;
        Ok(names)
    }

    fn begin(&self, access: Access) -> Result<(), Fault> {
        match access {
            Access::Read => self.script("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"),
            Access::Write | Access::WriteAtOnce => {
                let most_milliseconds = u8::from(access == Access::WriteAtOnce);
                self.script(&format!(
                    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {most_milliseconds};
                     SELECT pg_advisory_xact_lock({WRITING})"
                ))
            }
        }
    }

    fn execute(&self, sql: &str, parameters: &[Value]) -> Result<u64, Fault> {
        Session::execute(self, sql, parameters)
    }

    fn query(&self, sql: &str, parameters: &[Value], each: EachRow) -> Result<(), Fault> {
        Session::query(self, sql, parameters, each)
    }

    fn damage(&self) -> Result<Vec<String>, Fault> {
        // The server checks its pages as it reads them, and its keys as it writes.
        Ok(Vec::new())
    }

    fn last_key(&self, table: &str) -> Result<i64, Fault> {
        self.number(&format!("SELECT last_value FROM {table}_id_seq"))
    }

    fn set_last_key(&self, table: &str, key: i64) -> Result<(), Fault> {
        self.number(&format!("SELECT setval('{table}_id_seq', {})", key.max(1))).map(drop)
    }
}
