//! One connection to a PostgreSQL server, used from ordinary threads.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use futures_util::{StreamExt, TryStreamExt};
use sqlx::postgres::{PgArguments, PgConnection, PgRow};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Connection, Postgres, Row, TypeInfo, ValueRef};
use tokio::runtime::{Builder, Runtime};
use tokio::time::{sleep, timeout};

use super::address::Address;
use crate::Fault;
use crate::engine::EachRow;
use crate::value::{Fields, Value};

/// How long a server may be silent before it is asked whether the session still exists.
const PROBE_INTERVAL: Duration = Duration::from_secs(10);
/// Rows are received this many bytes at a time, since to enter the runtime costs more than a row does.
const BYTES_PER_BATCH: usize = 1 << 16;

pub struct Session {
    connection: RefCell<PgConnection>,
    runtime: Background,
    address: Address,
    /// The id of the server's process for this session.
    backend: Option<i64>,
    is_lost: Cell<bool>,
}

/// Unlike a bare runtime, this may be dropped on a server's own thread.
struct Background(Option<Runtime>);

impl Background {
    fn wait<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("it is taken only on drop").block_on(work)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Session {
    pub fn open(address: &Address) -> Result<Self, Fault> {
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = Background(Some(runtime.map_err(sqlx::Error::Io)?));
        let connection = runtime.wait(connect(address))?.into();
        let (address, is_lost) = (address.clone(), false.into());
        let session = Self { connection, runtime, address, backend: None, is_lost };
        Ok(Self { backend: Some(session.number("SELECT pg_backend_pid()")?), ..session })
    }

    /// Waits for `request` as long as the server is at work on it. The driver offers no TCP
    /// keepalive, and that would not notice a server that has vanished behind a proxy.
    fn answer<T>(&self, request: impl Future<Output = sqlx::Result<T>>) -> Result<T, Fault> {
        if self.is_lost.get() {
            return Err(no_answer());
        }
        let lost = async {
            sleep(PROBE_INTERVAL).await;
            while Box::pin(self.still_exists()).await {
                sleep(PROBE_INTERVAL).await;
            }
            self.is_lost.set(true);
        };
        match self.runtime.wait(select(pin!(request), pin!(lost))) {
            Either::Left((answer, _)) => Ok(answer?),
            Either::Right(_) => Err(no_answer()),
        }
    }

    /// Asks on a new connection. A refusal shows a server that is busy, not one that is gone.
    async fn still_exists(&self) -> bool {
        let connecting = PgConnection::connect_with(&self.address.options);
        let mut probe = match timeout(self.address.connect_timeout, connecting).await {
            Ok(Ok(probe)) => probe,
            Ok(Err(refusal)) => return refusal.as_database_error().is_some(),
            Err(_) => return false,
        };
        let query = sqlx::query("SELECT 1 FROM pg_stat_activity WHERE pid = coalesce($1, pid)");
        let query = query.bind(self.backend);
        // A pooler that has no connection to spare keeps this one waiting.
        let found = timeout(PROBE_INTERVAL, query.fetch_optional(&mut probe)).await;
        !matches!(found, Ok(Ok(None)))
    }

    /// Runs statements that have no parameters, in one exchange.
    pub fn script(&self, sql: &str) -> Result<(), Fault> {
        let connection = &mut *self.connection.borrow_mut();
        self.answer(sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection))?;
        Ok(())
    }

    pub fn execute(&self, sql: &str, parameters: &[Value]) -> Result<u64, Fault> {
        let connection = &mut *self.connection.borrow_mut();
        Ok(self.answer(bound(sql, parameters).execute(connection))?.rows_affected())
    }

    pub fn query(&self, sql: &str, parameters: &[Value], each: EachRow) -> Result<(), Fault> {
        let connection = &mut *self.connection.borrow_mut();
        let mut rows = bound(sql, parameters).fetch(connection).fuse();
        loop {
            let batch = self.answer(async {
                let (mut batch, mut bytes) = (Vec::new(), 0);
                while bytes < BYTES_PER_BATCH
                    && let Some(row) = rows.try_next().await?
                {
                    bytes += size_of_row(&row);
                    batch.push(row);
                }
                Ok(batch)
            })?;
            // Rows are visited outside the runtime, so the visitor may use another session.
            let mut fields = Vec::new();
            for row in &batch {
                fields.clear();
                for place in 0..row.len() {
                    fields.push(field(row, place)?);
                }
                each(Fields(fields.iter()))?;
            }
            if batch.is_empty() {
                return Ok(());
            }
        }
    }

    /// The one field of a query's one row.
    pub fn number(&self, sql: &str) -> Result<i64, Fault> {
        let mut number = 0;
        self.query(sql, &[], &mut |mut row| row.next().map(|it| number = it))?;
        Ok(number)
    }
}

async fn connect(address: &Address) -> Result<PgConnection, Fault> {
    let connecting = timeout(address.connect_timeout, PgConnection::connect_with(&address.options));
    connecting.await.map_err(|_| no_answer())?.map_err(Fault::from)
}

fn no_answer() -> Fault {
    Fault::Unreachable("no answer".into())
}

fn bound<'a>(sql: &str, parameters: &[Value]) -> Query<'a, Postgres, PgArguments> {
    // A statement that spells out a code or a list of keys will not come again.
    let is_kept = !sql.contains("x'") && !sql.contains("'{");
    let query = sqlx::query(AssertSqlSafe(sql)).persistent(is_kept);
    parameters.iter().fold(query, |query, parameter| match *parameter {
        // Only integers are ever absent.
        Value::Null => query.bind(None::<i64>),
        Value::Integer(number) => query.bind(number),
        Value::Real(number) => query.bind(number),
        // Its text cannot hold the zero byte that a refusal may quote from a file.
        Value::Text(text) => query.bind(text.replace('\0', "\u{fffd}")),
        Value::Bytes(bytes) => query.bind(bytes),
    })
}

fn size_of_row(row: &PgRow) -> usize {
    let bytes = |place| Some(row.try_get_raw(place).ok()?.as_bytes().ok()?.len());
    size_of::<PgRow>() + (0..row.len()).filter_map(bytes).sum::<usize>()
}

fn field(row: &PgRow, place: usize) -> Result<Value<'_>, sqlx::Error> {
    let raw = row.try_get_raw(place)?;
    Ok(match raw.type_info().name() {
        _ if raw.is_null() => Value::Null,
        "INT8" => Value::Integer(row.try_get_unchecked(place)?),
        "BYTEA" => Value::Bytes(row.try_get_unchecked(place)?),
        "FLOAT8" => Value::Real(row.try_get_unchecked(place)?),
        "INT4" => Value::Integer(row.try_get_unchecked::<i32, _>(place)?.into()),
        "BOOL" => Value::Integer(row.try_get_unchecked::<bool, _>(place)?.into()),
        _ => Value::Text(row.try_get(place)?),
    })
}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        let Some(refusal) = error.as_database_error() else {
            return match error {
                sqlx::Error::Io(cause) if cause.kind() == std::io::ErrorKind::InvalidData => {
                    Fault::Database(format!("TLS failed: {cause}"))
                }
                sqlx::Error::Io(cause) => Fault::Unreachable(cause.to_string()),
                other => Fault::Database(other.to_string()),
            };
        };
        let message = refusal.message().to_owned();
        // The codes are those of appendix A of PostgreSQL's manual.
        match refusal.code().as_deref().unwrap_or_default() {
            "25006" => Fault::ReadOnly,
            "53100" => Fault::Unwritable(message),
            "XX001" | "XX002" => Fault::Damaged(message),
            // PgBouncer gives this one code both when its server is away and when it refuses a client.
            "08P01" if !message.contains("server") && !message.contains("timeout") => {
                Fault::Database(message)
            }
            code if code.starts_with("08") => Fault::Unreachable(message),
            "25P03" | "40001" | "53300" | "57P01" | "57P02" | "57P03" | "57P05" => {
                Fault::Unreachable(message)
            }
            _ => Fault::Database(message),
        }
    }
}
