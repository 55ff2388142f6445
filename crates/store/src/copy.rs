//! Copying every record from one store into another, whatever their engines.

use crate::value::{OwnedValue, placeholders, values};
use crate::{Error, Fault, Result, Transaction};

/// Each after those that it refers to. The journal is left out: it is for snapshots, which stay.
const TABLES: [&str; 21] = [
    "library",
    "settings",
    "roots",
    "excludes",
    "mounts",
    "files",
    "side_files",
    "skipped",
    "shapes",
    "loose_shapes",
    "models",
    "vector_columns",
    "vectors",
    "neighbours",
    "labels",
    "label_sheet",
    "relabelled",
    "signatures",
    "verdicts",
    "distinctions",
    "pieces",
];
const WITH_KEYS: [&str; 4] = ["files", "shapes", "models", "vector_columns"];
const ROWS_A_STATEMENT: usize = 256;
const BYTES_A_STATEMENT: usize = 16 << 20;

impl Transaction<'_> {
    /// Fills this library, which must be empty, with the records of `source`. `progress` hears how
    /// many rows are done, and may stop the work.
    pub fn copy_from<E: From<Error>>(
        &self,
        source: &Transaction,
        mut progress: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        for table in TABLES {
            if matches!(table, "library" | "settings") {
                self.change(&format!("DELETE FROM {table}"), &[])?;
            } else if self
                .optional(&format!("SELECT 1 FROM {table} LIMIT 1"), &[], |_| Ok(()))?
                .is_some()
            {
                return Err(self.error(Fault::NotEmpty).into());
            }
        }
        // A list may still name a shape that has gone, so no key may be given out again.
        for table in WITH_KEYS {
            let last = source.with_connection(|it| it.last_key(table))?;
            self.with_connection(|it| it.set_last_key(table, last))?;
        }
        let mut done = 0;
        for table in TABLES {
            let (mut rows, mut bytes, mut failure) = (Vec::new(), 0, None);
            let mut send = |rows: Vec<Vec<OwnedValue>>| {
                self.insert(table, &rows)?;
                done += rows.len() as u64;
                progress(done)
            };
            let read = source.each(&format!("SELECT * FROM {table}"), values![], |fields| {
                let row = Vec::from_iter(fields.0.map(OwnedValue::from));
                bytes += row.iter().map(OwnedValue::bytes).sum::<usize>();
                rows.push(row);
                if rows.len() >= ROWS_A_STATEMENT || bytes >= BYTES_A_STATEMENT {
                    bytes = 0;
                    failure = send(std::mem::take(&mut rows)).err();
                }
                // This fault only ends the reading.
                if failure.is_some() { Err(Fault::Missing) } else { Ok(()) }
            });
            failure.map_or(Ok(()), Err)?;
            read?;
            send(rows)?;
        }
        Ok(())
    }

    fn insert(&self, table: &str, rows: &[Vec<OwnedValue>]) -> Result<()> {
        let Some(width) = rows.first().map(Vec::len) else { return Ok(()) };
        let marks = placeholders(rows.len(), width);
        let parameters = Vec::from_iter(rows.iter().flatten().map(OwnedValue::as_value));
        self.execute(&format!("INSERT INTO {table} VALUES {marks}"), &parameters).map(drop)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_table_is_copied_but_those_that_hold_for_one_generation() {
        let script = crate::schema::MIGRATIONS.concat();
        let tables = script.split("CREATE TABLE ").skip(1).filter_map(|it| it.split(' ').next());
        let left = Vec::from_iter(tables.filter(|table| !super::TABLES.contains(table)));
        assert_eq!(left, ["journal", "merits"]);
    }
}
