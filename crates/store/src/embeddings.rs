//! Embeddings: vectors that are so slow to compute that shapes are indexed and found without them.

use akin3d_mesh::Up;
use akin3d_vector::Metric;

use crate::value::values;
use crate::{ColumnId, Result, Scope, ShapeId, Transaction};

/// How many shapes were embedded after the neighbour lists were last made from nothing.
const UNLINKED: &str = "embedded since rebuild";

impl Transaction<'_> {
    /// The shapes of `scope` that have geometry but no vector in `column`.
    pub fn shapes_lacking_vector(&self, column: ColumnId, scope: Scope) -> Result<Vec<ShapeId>> {
        let sql = format!(
            "SELECT DISTINCT shape FROM models WHERE {} AND format <> '' AND NOT EXISTS
                 (SELECT 1 FROM vectors WHERE vectors.shape = models.shape AND column_id = $1)",
            self.among(scope, "shape")
        );
        self.all(&sql, values![column], |mut row| row.next())
    }

    /// Gives a shape its embedding and its way up. Returns `false` if it has one already, or if the
    /// shape or the column has gone meanwhile. The caller holds the lock for scans.
    pub fn put_embedding(
        &self,
        shape: ShapeId,
        column: ColumnId,
        vector: &[u8],
        up: Up,
    ) -> Result<bool> {
        let added = self.change(
            "INSERT INTO vectors (shape, column_id, vector)
             SELECT shapes.id, vector_columns.id, $3 FROM shapes CROSS JOIN vector_columns
             WHERE shapes.id = $1 AND vector_columns.id = $2 ON CONFLICT DO NOTHING",
            values![shape, column, vector],
        )?;
        if added == 0 {
            return Ok(false);
        }
        self.execute("UPDATE shapes SET up = $2 WHERE id = $1", values![shape, up])?;
        // A snapshot holds the vector, but PostgreSQL's index only holds codes, which stay the same.
        if !self.is_postgres() {
            self.note_change(shape)?;
        }
        self.put_setting(UNLINKED, &(self.count_unlinked_embeddings()? + 1).to_le_bytes())?;
        Ok(true)
    }

    /// How many shapes got their neighbours before their embedding, and so by geometry alone.
    pub fn count_unlinked_embeddings(&self) -> Result<u64> {
        Ok(self.setting(UNLINKED)?.and_then(|it| it.try_into().ok()).map_or(0, u64::from_le_bytes))
    }

    pub(crate) fn forget_unlinked_embeddings(&self) -> Result<()> {
        self.execute("DELETE FROM settings WHERE name = $1", values![UNLINKED]).map(drop)
    }

    /// Forgets the ways up that were seen, once there are no embeddings.
    pub fn forget_ups(&self) -> Result<()> {
        self.change("UPDATE shapes SET up = NULL WHERE up IS NOT NULL", &[]).map(drop)
    }
}

/// A condition on `vector_columns` that holds for columns of embeddings.
pub(crate) fn is_embedding() -> String {
    format!("metric = '{}'", Metric::Embedding)
}
