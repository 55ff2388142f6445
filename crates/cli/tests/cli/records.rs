//! A look into a library's file, past the program under test.

use std::collections::BTreeSet;

use rusqlite::Connection;

use crate::sandbox::Sandbox;

/// A model's path with one of its vectors.
pub type Record = (Vec<u8>, String, Vec<u8>);

pub fn database(sandbox: &Sandbox, name: &str) -> Connection {
    Connection::open(sandbox.path(name)).unwrap()
}

/// Every vector of every model in the library called `name`.
pub fn records(sandbox: &Sandbox, name: &str) -> BTreeSet<Record> {
    let database = database(sandbox, name);
    let sql = "SELECT path, name, vector FROM models JOIN vectors USING (shape)
               JOIN vector_columns ON vector_columns.id = column_id";
    let mut statement = database.prepare(sql).unwrap();
    statement.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}
