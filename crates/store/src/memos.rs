//! What takes a pass over the whole library to work out, kept until the library changes.

use crate::value::values;
use crate::{Error, Store};

impl Store {
    /// What `read` makes of the data that is kept under `name`, or else the answer of `work_out`.
    /// Any data that comes with that answer is kept, unless the library is busy or read-only.
    pub fn memoised<T, E: From<Error>>(
        &self,
        name: &str,
        read: impl Fn(&[u8]) -> Option<T>,
        work_out: impl FnOnce() -> Result<(T, Option<Vec<u8>>), E>,
    ) -> Result<T, E> {
        // Another release may answer otherwise, and need not read this one's memos.
        let name = format!("{name} {}", env!("CARGO_PKG_VERSION"));
        let (edition, kept) = self.read(|tx| {
            let edition = tx.edition()?;
            let sql = "SELECT data FROM memos WHERE name = $1 AND edition = $2";
            let kept = tx.optional(sql, values![name, edition], |mut row| Ok(read(row.next()?)))?;
            Ok::<_, Error>((edition, kept.flatten()))
        })?;
        if let Some(answer) = kept {
            return Ok(answer);
        }
        let (answer, data) = work_out()?;
        if let Some(data) = data {
            self.write_if_free(|tx| {
                let sql = "DELETE FROM memos WHERE name = $1 OR edition < $2";
                tx.execute(sql, values![name, edition])?;
                let sql = "INSERT INTO memos (name, edition, data) VALUES ($1, $2, $3)";
                tx.execute(sql, values![name, edition, data]).map(drop)
            });
        }
        Ok(answer)
    }
}
