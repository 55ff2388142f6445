//! Copying every record from one store into another, whatever their engines.

use std::path::Path;

use crate::sqlite::{PARTIAL, beside, remove_database};
use crate::value::{OwnedValue, placeholders, values};
use crate::{Error, Fault, IfMissing, Result, Store, Transaction, is_address};

/// Each after those that it refers to. The journal is left out: it is for snapshots, which stay.
const TABLES: [&str; 28] = [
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
    "meshes",
    "models",
    "vector_columns",
    "vectors",
    "neighbours",
    "labels",
    "label_sheet",
    "relabelled",
    "verdicts",
    "marks",
    "departures",
    "former_models",
    "chosen_ups",
    "readers",
    "extracts",
    "segments",
    "postings",
    "recent_fingerprints",
];
const WITH_KEYS: [&str; 5] = ["marks", "files", "shapes", "models", "vector_columns"];
const ROWS_PER_STATEMENT: usize = 256;
const BYTES_PER_STATEMENT: usize = 16 << 20;

impl Store {
    /// Copies every record to a new or empty library, which appears whole or not at all. `progress`
    /// hears how many rows are done, and may stop the work. `finish` has the last word on the copy.
    pub fn copy_to<E: From<Error>>(
        &self,
        location: &Path,
        progress: impl FnMut(u64) -> Result<(), E>,
        finish: impl FnOnce(&Transaction) -> Result<(), E>,
    ) -> Result<(), E> {
        let fill = |location: &Path| {
            self.copy_into(&Store::at(location, IfMissing::Create)?, progress, finish)
        };
        if is_address(location) || location.symlink_metadata().is_ok() {
            return fill(location);
        }
        let refused = |cause: std::io::Error| Error {
            location: location.display().to_string(),
            fault: cause.into(),
        };
        let partial = beside(location, PARTIAL);
        remove_database(&partial).map_err(refused)?;
        let written = tempfile::TempPath::try_from_path(&partial).map_err(refused)?;
        fill(&partial)?;
        // The log of a library that was deleted would be applied to the new one.
        if !location.exists() {
            remove_database(location).map_err(refused)?;
        }
        Ok(written.persist_noclobber(location).map_err(|failure| refused(failure.error))?)
    }

    /// Like [`Store::copy_to`], into an open library that nobody else is using.
    pub fn copy_into<E: From<Error>>(
        &self,
        copy: &Store,
        progress: impl FnMut(u64) -> Result<(), E>,
        finish: impl FnOnce(&Transaction) -> Result<(), E>,
    ) -> Result<(), E> {
        if !matches!(copy.read(|tx| tx.format_version())?, 0 | crate::FORMAT_VERSION) {
            return Err(copy.error(Fault::NotEmpty).into());
        }
        copy.migrate(|tx| {
            self.read(|source| tx.copy_from(source, progress)).and_then(|()| finish(tx))
        })
    }
}

impl Transaction<'_> {
    fn copy_from<E: From<Error>>(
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
            let names = self.with_connection(|it| it.column_names(table))?.join(", ");
            let (mut rows, mut bytes, mut failure) = (Vec::new(), 0, None);
            let mut send = |rows: Vec<Vec<OwnedValue>>| {
                self.insert(&format!("{table} ({names})"), &rows)?;
                done += rows.len() as u64;
                progress(done)
            };
            let read = source.each(&format!("SELECT {names} FROM {table}"), values![], |fields| {
                let row = Vec::from_iter(fields.0.map(OwnedValue::from));
                bytes += row.iter().map(OwnedValue::bytes).sum::<usize>();
                rows.push(row);
                if rows.len() >= ROWS_PER_STATEMENT || bytes >= BYTES_PER_STATEMENT {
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

    fn insert(&self, into: &str, rows: &[Vec<OwnedValue>]) -> Result<()> {
        let Some(width) = rows.first().map(Vec::len) else { return Ok(()) };
        let marks = placeholders(rows.len(), width);
        let parameters = Vec::from_iter(rows.iter().flatten().map(OwnedValue::as_value));
        self.execute(&format!("INSERT INTO {into} VALUES {marks}"), &parameters).map(drop)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_table_is_copied_but_those_that_are_derived_or_were_dropped() {
        let script = crate::migrations::MIGRATIONS.map(|it| it.scripts.shared).concat();
        let tables = script.split("CREATE TABLE ").skip(1).filter_map(|it| it.split(' ').next());
        let left = Vec::from_iter(tables.filter(|table| !super::TABLES.contains(table)));
        assert_eq!(
            left,
            ["journal", "merits", "signatures", "distinctions", "pieces", "memos", "sheets"]
        );
    }
}
