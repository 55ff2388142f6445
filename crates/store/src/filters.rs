//! What a search's filters are tested against.

use crate::value::values;
use crate::{ModelPath, Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// Visits the path, format and shape of each model whose path begins with `start`, in no set order.
    pub fn each_model_name(
        &self,
        start: Option<&ModelPath>,
        mut visit: impl FnMut(&ModelPath, &str, ShapeId),
    ) -> Result<()> {
        const ALL: &str = "SELECT path, format, shape FROM models";
        let end = start.map(|start| [start.as_bytes(), &[0xff; 4]].concat());
        let (sql, bounds): (_, &[_]) = match start {
            Some(_) => (format!("{ALL} WHERE path >= $1 AND path < $2"), values![start, end]),
            None => (ALL.into(), &[]),
        };
        self.each(&sql, bounds, |mut row| {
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
