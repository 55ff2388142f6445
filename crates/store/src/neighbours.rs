//! One record for each shape, in which a ranking keeps the shape's neighbours.

use crate::value::{ToValue, placeholders};
use crate::{Result, Scope, ShapeId, Transaction};

const RECORDS_A_STATEMENT: usize = 200;

impl Transaction<'_> {
    /// Visits the records of some shapes. Those that changed include those whose records did.
    pub fn each_neighbours(
        &self,
        scope: Scope,
        mut visit: impl FnMut(ShapeId, &[u8]),
    ) -> Result<()> {
        const SELECT: &str = "SELECT shape, record FROM neighbours WHERE";
        let mut sql = format!("{SELECT} {}", self.among(scope, "shape"));
        if let Scope::ChangedAfter(since) = scope {
            sql += &format!(" UNION ALL {SELECT} generation > {since}");
        }
        self.each(&sql, &[], |mut row| {
            visit(row.next()?, row.next()?);
            Ok(())
        })
    }

    /// Sets the record of each shape. It goes when the shape does.
    pub fn put_neighbours(&self, records: &[(ShapeId, Vec<u8>)]) -> Result<()> {
        let generation = self.generation()? + 1;
        for batch in records.chunks(RECORDS_A_STATEMENT) {
            let sql = format!(
                "INSERT INTO neighbours (shape, generation, record) VALUES {} ON CONFLICT (shape)
                 DO UPDATE SET generation = excluded.generation, record = excluded.record",
                placeholders(batch.len(), 3)
            );
            let values = batch
                .iter()
                .map(|(shape, it)| [shape.to_value(), generation.to_value(), it.to_value()]);
            self.change(&sql, &Vec::from_iter(values.flatten()))?;
        }
        Ok(())
    }

    /// Removes every record, and the codes that they were found by.
    pub fn clear_neighbours(&self) -> Result<()> {
        if self.is_remote() {
            self.execute("DELETE FROM codes", &[])?;
        }
        self.change("DELETE FROM neighbours", &[]).map(drop)
    }
}
