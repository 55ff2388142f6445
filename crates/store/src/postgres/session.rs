//! One connection to a PostgreSQL server, used from ordinary threads.

use std::cell::RefCell;
use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::postgres::{PgArguments, PgConnectOptions, PgConnection, PgRow};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Connection, Postgres, Row, TypeInfo, ValueRef};
use tokio::runtime::{Builder, Runtime};

use crate::Fault;
use crate::engine::EachRow;
use crate::value::{Fields, Value};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Session {
    connection: RefCell<PgConnection>,
    runtime: Background,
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
    pub fn open(options: &PgConnectOptions) -> Result<Self, Fault> {
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = Background(Some(runtime.map_err(sqlx::Error::Io)?));
        let connecting = async {
            tokio::time::timeout(CONNECT_TIMEOUT, PgConnection::connect_with(options)).await
        };
        let connection =
            runtime.wait(connecting).map_err(|_| Fault::Unreachable("no answer".into()))??;
        Ok(Self { connection: connection.into(), runtime })
    }

    /// Runs statements that have no parameters, in one exchange.
    pub fn script(&self, sql: &str) -> Result<(), Fault> {
        let connection = &mut *self.connection.borrow_mut();
        self.runtime.wait(sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection))?;
        Ok(())
    }

    pub fn execute(&self, sql: &str, parameters: &[Value]) -> Result<u64, Fault> {
        let connection = &mut *self.connection.borrow_mut();
        Ok(self.runtime.wait(bound(sql, parameters).execute(connection))?.rows_affected())
    }

    pub fn query(&self, sql: &str, parameters: &[Value], each: EachRow) -> Result<(), Fault> {
        let connection = &mut *self.connection.borrow_mut();
        let mut rows = bound(sql, parameters).fetch(connection);
        // Each row is visited outside the runtime, so the visitor may use another session.
        while let Some(row) = self.runtime.wait(rows.try_next())? {
            let fields = (0..row.len()).map(|place| field(&row, place));
            each(Fields(fields.collect::<Result<Vec<_>, _>>()?.iter()))?;
        }
        Ok(())
    }

    /// The one field of a query's one row.
    pub fn number(&self, sql: &str) -> Result<i64, Fault> {
        let mut number = 0;
        self.query(sql, &[], &mut |mut row| row.next().map(|it| number = it))?;
        Ok(number)
    }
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
            "25P03" | "40001" | "53300" | "57P01" | "57P02" | "57P03" | "57P05" => {
                Fault::Unreachable(message)
            }
            _ => Fault::Database(message),
        }
    }
}
