//! One record for each shape, in which a ranking keeps the shape's neighbours.

use crate::value::values;
use crate::{Result, Scope, ShapeId, Transaction};

impl Transaction<'_> {
    /// Visits the records of some shapes. Those that changed include those whose records did.
    pub fn each_neighbours(
        &self,
        scope: Scope,
        mut visit: impl FnMut(ShapeId, &[u8]),
    ) -> Result<()> {
        const SELECT: &str = "SELECT shape, record FROM neighbours WHERE";
        let mut sql = format!("{SELECT} {}", scope.matching("shape"));
        if let Scope::ChangedAfter(since) = scope {
            sql += &format!(" UNION ALL {SELECT} generation > {since}");
        }
        self.each(&sql, &[], |mut row| {
            visit(row.next()?, row.next()?);
            Ok(())
        })
    }

    /// Sets a shape's record. It goes when the shape does.
    pub fn put_neighbours(&self, shape: ShapeId, record: &[u8]) -> Result<()> {
        self.change(
            "INSERT INTO neighbours VALUES ($1, (SELECT generation + 1 FROM library), $2)
             ON CONFLICT (shape) DO UPDATE SET generation = excluded.generation, record = $2",
            values![shape, record],
        )
        .map(drop)
    }

    /// Removes every record, and the codes that they were found by.
    pub fn clear_neighbours(&self) -> Result<()> {
        if self.is_remote() {
            self.execute("DELETE FROM codes", &[])?;
        }
        self.change("DELETE FROM neighbours", &[]).map(drop)
    }
}
