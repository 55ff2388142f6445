//! Which shapes changed in which generation, so that a copy of the vectors can catch up.

use crate::value::values;
use crate::{Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// Notes that a shape's vectors, or whether it is in use, may differ in the coming generation.
    pub(crate) fn note_change(&self, shape: ShapeId) -> Result<()> {
        self.change(
            "INSERT INTO journal (shape, generation)
             VALUES ($1, (SELECT generation + 1 FROM library))
             ON CONFLICT (shape) DO UPDATE SET generation = excluded.generation",
            values![shape],
        )
        .map(drop)
    }

    /// The shapes that changed or left after generation `since`, in the order of their keys.
    pub fn shapes_changed_after(&self, since: u64) -> Result<Vec<ShapeId>> {
        let mut shapes = self.all(
            "SELECT shape FROM journal WHERE generation > $1",
            values![since],
            |mut row| row.next(),
        )?;
        shapes.sort_unstable();
        Ok(shapes)
    }

    /// How many shapes changed or left after generation `since`, counting no further than `most`.
    pub fn count_changes_after(&self, since: u64, most: u64) -> Result<u64> {
        self.value(
            "SELECT count(*) FROM (SELECT 1 FROM journal WHERE generation > $1 LIMIT $2) AS changes",
            values![since, most],
        )
    }

    /// Forgets all changes, once no copy is older than this generation, but for those of `kept`.
    pub fn restart_journal(&self, kept: &[ShapeId]) -> Result<()> {
        self.execute("DELETE FROM journal", &[])?;
        kept.iter().try_for_each(|&shape| self.note_change(shape))
    }
}
