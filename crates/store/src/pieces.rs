//! The parts and shells inside shapes, which are worked out when first asked for.

use crate::value::values;
use crate::{Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// Sets one kind of record of a shape's pieces, unless the shape has gone meanwhile. `recipe`
    /// names how the record was made.
    pub fn put_pieces(
        &self,
        shape: ShapeId,
        kind: &str,
        recipe: &str,
        record: &[u8],
    ) -> Result<()> {
        self.execute(
            "INSERT INTO pieces (shape, kind, recipe, record)
             SELECT id, $2, $3, $4 FROM shapes WHERE id = $1
             ON CONFLICT (shape, kind) DO UPDATE SET recipe = $3, record = $4",
            values![shape, kind, recipe, record],
        )
        .map(drop)
    }

    /// The shapes that have a file but no such record.
    pub fn shapes_lacking_pieces(&self, kind: &str, recipe: &str) -> Result<Vec<ShapeId>> {
        self.all(
            "SELECT DISTINCT shape FROM models WHERE file IS NOT NULL AND NOT EXISTS
                 (SELECT 1 FROM pieces WHERE pieces.shape = models.shape AND kind = $1 AND recipe = $2)",
            values![kind, recipe],
            |mut row| row.next(),
        )
    }

    /// Visits every such record.
    pub fn each_pieces(
        &self,
        kind: &str,
        recipe: &str,
        mut visit: impl FnMut(ShapeId, &[u8]),
    ) -> Result<()> {
        let sql = "SELECT shape, record FROM pieces WHERE kind = $1 AND recipe = $2";
        self.each(sql, values![kind, recipe], |mut row| {
            visit(row.next()?, row.next()?);
            Ok(())
        })
    }
}
