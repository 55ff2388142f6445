//! One record for each shape, in which a ranking keeps the shape's neighbours.

use crate::value::values;
use crate::{Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// A shape's record.
    pub fn neighbours(&self, shape: ShapeId) -> Result<Option<Vec<u8>>> {
        self.optional(
            "SELECT record FROM neighbours WHERE shape = $1",
            values![shape],
            |mut row| row.next(),
        )
    }

    /// Visits every record, in no set order.
    pub fn each_neighbours(&self, mut visit: impl FnMut(ShapeId, &[u8])) -> Result<()> {
        self.each("SELECT shape, record FROM neighbours", &[], |mut row| {
            visit(row.next()?, row.next()?);
            Ok(())
        })
    }

    /// Sets a shape's record. It goes when the shape does.
    pub fn put_neighbours(&self, shape: ShapeId, record: &[u8]) -> Result<()> {
        self.change(
            "INSERT INTO neighbours VALUES ($1, $2) ON CONFLICT (shape) DO UPDATE SET record = $2",
            values![shape, record],
        )
        .map(drop)
    }
}
