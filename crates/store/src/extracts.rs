//! What extractors have derived from each shape, other than vectors.

use crate::value::values;
use crate::{Content, FINGERPRINT, Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// The name and version of each extractor, descriptors included, whose data a content has. It has
    /// none if an earlier reader read it.
    pub fn extractors_of(&self, content: Content) -> Result<Vec<(String, u32)>> {
        self.all(
            "WITH own AS (SELECT id FROM shapes WHERE content = $1 AND outdated = 0)
             SELECT extractor, version FROM extracts WHERE shape = (SELECT id FROM own)
             UNION ALL SELECT name, version FROM vectors CROSS JOIN vector_columns
             WHERE shape = (SELECT id FROM own) AND vector_columns.id = column_id AND version >= 0",
            values![content],
            |mut row| Ok((row.next()?, row.next()?)),
        )
    }

    /// Sets an extractor's data for a shape, unless the shape has gone meanwhile.
    pub fn put_extract(&self, shape: ShapeId, name: &str, version: u32, data: &[u8]) -> Result<()> {
        self.execute(
            "INSERT INTO extracts (shape, extractor, version, data)
             SELECT id, $2, $3, $4 FROM shapes WHERE id = $1
             ON CONFLICT (shape, extractor) DO UPDATE SET version = $3, data = $4",
            values![shape, name, version, data],
        )?;
        if name == FINGERPRINT { self.note_fingerprint(shape) } else { Ok(()) }
    }

    /// The shapes that have geometry, but no data from this version of an extractor.
    pub fn shapes_lacking_extract(&self, name: &str, version: u32) -> Result<Vec<ShapeId>> {
        self.all(
            "SELECT DISTINCT shape FROM models WHERE format <> '' AND NOT EXISTS (SELECT 1
                 FROM extracts WHERE extracts.shape = models.shape AND extractor = $1 AND version = $2)",
            values![name, version],
            |mut row| row.next(),
        )
    }

    /// Visits all data from this version of an extractor.
    pub fn each_extract(
        &self,
        name: &str,
        version: u32,
        mut visit: impl FnMut(ShapeId, &[u8]),
    ) -> Result<()> {
        let sql = "SELECT shape, data FROM extracts WHERE extractor = $1 AND version = $2";
        self.each(sql, values![name, version], |mut row| {
            visit(row.next()?, row.next()?);
            Ok(())
        })
    }
}
