//! What a search's filters are tested against.

use crate::{ModelPath, Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// Visits the path, format and shape of every model, in no set order.
    pub fn each_model_name(&self, mut visit: impl FnMut(&ModelPath, &str, ShapeId)) -> Result<()> {
        self.each("SELECT path, format, shape FROM models", &[], |mut row| {
            visit(&row.next()?, row.next()?, row.next()?);
            Ok(())
        })
    }

    /// Visits the area and extents of every shape, in no set order.
    pub fn each_shape_size(&self, mut visit: impl FnMut(ShapeId, f64, [f64; 3])) -> Result<()> {
        self.each("SELECT id, area, extent_x, extent_y, extent_z FROM shapes", &[], |mut row| {
            visit(row.next()?, row.next()?, [row.next()?, row.next()?, row.next()?]);
            Ok(())
        })
    }
}
