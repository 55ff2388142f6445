//! One record for each shape, in which a ranking keeps the shape's neighbours.

use crate::journal::changed_after;
use crate::value::values;
use crate::{Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// Visits the records that changed after generation `since` or whose shapes did, or else all.
    pub fn each_neighbours(
        &self,
        since: Option<u64>,
        mut visit: impl FnMut(ShapeId, &[u8]),
    ) -> Result<()> {
        let later = |since| {
            let changed = changed_after("shape", Some(since));
            format!(
                " WHERE generation > {since} UNION ALL SELECT shape, record FROM neighbours WHERE {changed}"
            )
        };
        let later = since.map_or(String::new(), later);
        self.each(&format!("SELECT shape, record FROM neighbours{later}"), &[], |mut row| {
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

    /// Removes every record.
    pub fn clear_neighbours(&self) -> Result<()> {
        self.change("DELETE FROM neighbours", &[]).map(drop)
    }
}
