//! A look into a library's records, past the program under test.

use std::collections::BTreeSet;
use std::process::Command;

use rusqlite::Connection;

use crate::sandbox::{Sandbox, expect_status};

/// A model's path with the name and the bytes of one of its vectors.
pub type Record = String;

pub fn database(sandbox: &Sandbox, name: &str) -> Connection {
    Connection::open(sandbox.path(name)).unwrap()
}

/// Runs statements on a server, and returns a line for each row.
pub fn psql(address: &str, sql: &str) -> Vec<String> {
    let mut psql = Command::new("psql");
    psql.args([address, "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", sql]);
    let output = expect_status(psql.env("PGOPTIONS", "-c search_path=akin3d"), 0);
    String::from_utf8(output.stdout).unwrap().lines().map(Into::into).collect()
}

/// The rows of a query for one text in the library called `name`.
pub fn select(sandbox: &Sandbox, name: &str, sql: &str) -> Vec<String> {
    if let Some(address) = sandbox.address_of(name) {
        return psql(&address, sql);
    }
    let database = database(sandbox, name);
    let mut statement = database.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Changes the sandbox's own library.
pub fn tamper(sandbox: &Sandbox, sql: &str) {
    match sandbox.address_of("library.db") {
        Some(address) => drop(psql(&address, sql)),
        None => database(sandbox, "library.db").execute_batch(sql).unwrap(),
    }
}

/// Every vector of every model in the library called `name`.
pub fn records(sandbox: &Sandbox, name: &str) -> BTreeSet<Record> {
    let hex = |column| match sandbox.address_of(name) {
        Some(_) => format!("encode({column}, 'hex')"),
        None => format!("lower(hex({column}))"),
    };
    let sql = format!(
        "SELECT {} || ' ' || name || ' ' || {} FROM models JOIN vectors USING (shape)
         JOIN vector_columns ON vector_columns.id = column_id",
        hex("path"),
        hex("vector")
    );
    select(sandbox, name, &sql).into_iter().collect()
}
