//! The version of the reader that each format's shapes come from.

use crate::embeddings::is_embedding;
use crate::value::values;
use crate::{Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// The version of a format's reader.
    pub fn reader_version(&self, format: &str) -> Result<u32> {
        self.value(
            "SELECT coalesce(max(version), 1) FROM readers WHERE format = $1",
            values![format],
        )
    }

    /// Records a new version of a format's reader. Its shapes are outdated until they are put again,
    /// and every refusal is looked at again, since an archive may hold any format.
    pub fn put_reader_version(&self, format: &str, version: u32) -> Result<()> {
        self.execute(
            "INSERT INTO readers (format, version) VALUES ($1, $2)
             ON CONFLICT (format) DO UPDATE SET version = $2",
            values![format, version],
        )?;
        self.execute(
            "UPDATE shapes SET outdated = 1 WHERE id IN (SELECT shape FROM models WHERE format = $1)
             OR id IN (SELECT shape FROM loose_shapes)",
            values![format],
        )?;
        for sql in [
            "DELETE FROM verdicts WHERE shape IN (SELECT id FROM shapes WHERE outdated = 1)
             OR other IN (SELECT content FROM shapes WHERE outdated = 1)",
            "DELETE FROM extracts WHERE shape IN (SELECT id FROM shapes WHERE outdated = 1)",
            &format!(
                "DELETE FROM vectors WHERE shape IN (SELECT id FROM shapes WHERE outdated = 1)
                 AND column_id IN (SELECT id FROM vector_columns WHERE version > 0 AND {})",
                is_embedding()
            ),
            "UPDATE skipped SET program_version = ''",
        ] {
            self.execute(sql, &[])?;
        }
        Ok(())
    }

    /// A new reader may give an unchanged file another content, which must not cost it what the user
    /// imported for it.
    pub(crate) fn keep_imported_vectors(&self, old: ShapeId, new: ShapeId) -> Result<()> {
        self.change(
            "INSERT INTO vectors (shape, column_id, vector)
             SELECT $2, column_id, vector FROM shapes JOIN vectors ON shape = shapes.id
             JOIN vector_columns ON vector_columns.id = column_id
             WHERE shapes.id = $1 AND outdated = 1 AND version IS NULL ON CONFLICT DO NOTHING",
            values![old, new],
        )
        .map(drop)
    }
}
