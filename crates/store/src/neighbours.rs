//! One record for each shape, in which a ranking keeps the shape's neighbours.

use crate::value::{ToValue, placeholders};
use crate::{Result, Scope, ShapeId, Transaction};

const RECORDS_PER_STATEMENT: usize = 200;
const REBUILD: &str = "rebuild";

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
        for batch in records.chunks(RECORDS_PER_STATEMENT) {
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

    /// Asks for every list to be made anew. The old ones serve until then.
    pub fn request_rebuild(&self) -> Result<()> {
        self.put_setting(REBUILD, &[1])
    }

    /// Whether [`Transaction::request_rebuild`] was called since the lists were last cleared.
    pub fn is_rebuild_requested(&self) -> Result<bool> {
        Ok(self.setting(REBUILD)?.is_some_and(|flag| flag == [1]))
    }

    /// Removes every record, and the codes that they were found by.
    pub fn clear_neighbours(&self) -> Result<()> {
        self.put_setting(REBUILD, &[])?;
        self.forget_unlinked_embeddings()?;
        if self.is_postgres() {
            self.execute("DELETE FROM codes", &[])?;
        }
        self.change("DELETE FROM neighbours", &[]).map(drop)
    }
}
