//! Finding records that contradict each other, and marking them for a scan to make again.

use crate::embeddings::is_embedding;
use crate::value::values;
use crate::{ModelPath, Result, StoredColumn, Transaction};

impl Transaction<'_> {
    /// Removes the vectors that do not have their column's length, and returns how many.
    pub fn remove_malformed_vectors(&self, column: &StoredColumn) -> Result<u64> {
        self.change(
            "DELETE FROM vectors WHERE column_id = $1 AND length(vector) <> $2",
            values![column.id, column.space.bytes()],
        )
    }

    /// Marks the shapes that pass for complete but lack a vector, and returns how many.
    pub fn mark_incomplete_shapes(&self) -> Result<u64> {
        self.execute(
            &format!("UPDATE shapes SET recipe = 0 WHERE recipe >= (SELECT recipe FROM library)
             AND EXISTS (SELECT 1 FROM vector_columns WHERE version IS NOT NULL AND NOT {} AND NOT EXISTS
                 (SELECT 1 FROM vectors WHERE shape = shapes.id AND column_id = vector_columns.id))", is_embedding()),
            &[],
        )
    }

    /// Marks the files that have lost or gained models as changed, and returns their paths.
    pub fn mark_miscounted_files(&self) -> Result<Vec<ModelPath>> {
        self.all(
            "UPDATE files SET stamp = $1
             WHERE model_count <> (SELECT count(*) FROM models WHERE file = files.id) RETURNING path",
            values![Vec::<u8>::new()],
            |mut row| row.next(),
        )
    }

    /// Marks every shape without a model for [`Transaction::remove_unused_shapes`].
    pub fn mark_unused_shapes(&self) -> Result<()> {
        self.execute(
            "INSERT INTO loose_shapes (shape) SELECT id FROM shapes
             WHERE NOT EXISTS (SELECT 1 FROM models WHERE shape = shapes.id) ON CONFLICT DO NOTHING",
            &[],
        )
        .map(drop)
    }
}
