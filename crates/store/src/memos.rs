//! What takes a pass over the whole library to work out, kept until the library changes.

use crate::value::values;
use crate::{Result, Store, Transaction};

impl Transaction<'_> {
    /// What `read` makes of the data that was kept under `name` for the present edition.
    pub fn memo<T>(&self, name: &str, read: impl Fn(&[u8]) -> T) -> Result<Option<T>> {
        let sql = "SELECT data FROM memos WHERE name = $1 AND edition = $2";
        self.optional(sql, values![versioned(name), self.edition()?], |mut row| {
            Ok(read(row.next()?))
        })
    }
}

impl Store {
    /// Keeps `data`, which was worked out from `edition`, unless the library is busy or read-only.
    pub fn keep_memo(&self, name: &str, edition: u64, data: &[u8]) {
        self.write_if_free(|tx| {
            let name = versioned(name);
            tx.execute(
                "DELETE FROM memos WHERE name = $1 OR edition < $2",
                values![name, edition],
            )?;
            let sql = "INSERT INTO memos (name, edition, data) VALUES ($1, $2, $3)";
            tx.execute(sql, values![name, edition, data]).map(drop)
        });
    }
}

/// Another release may answer otherwise, and need not read this one's memos.
fn versioned(name: &str) -> String {
    format!("{name} {}", env!("CARGO_PKG_VERSION"))
}
