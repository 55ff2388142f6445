//! Small named values that belong to the library as a whole.

use crate::value::values;
use crate::{Result, Transaction};

impl Transaction<'_> {
    /// The value kept under `name`.
    pub fn setting(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.optional("SELECT value FROM settings WHERE name = $1", values![name], |mut row| {
            row.next()
        })
    }

    /// Keeps `value` under `name`.
    pub fn put_setting(&self, name: &str, value: &[u8]) -> Result<()> {
        self.change(
            "INSERT INTO settings (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = $2 WHERE settings.value <> $2",
            values![name, value],
        )
        .map(drop)
    }
}
