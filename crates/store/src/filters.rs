//! What a search's filters are tested against.

use crate::value::values;
use crate::{ModelPath, Result, Scope, ShapeId, Transaction};

impl Transaction<'_> {
    /// Visits the path, format and shape of each model of `scope` whose path begins with `start`.
    pub fn each_model_name(
        &self,
        scope: Scope,
        start: Option<&ModelPath>,
        mut visit: impl FnMut(&ModelPath, &str, ShapeId),
    ) -> Result<()> {
        let all =
            format!("SELECT path, format, shape FROM models WHERE {}", self.among(scope, "shape"));
        let end = start.map(|start| [start.as_bytes(), &[0xff; 4]].concat());
        let (sql, bounds): (_, &[_]) = match start {
            Some(_) => (format!("{all} AND path >= $1 AND path < $2"), values![start, end]),
            None => (all, &[]),
        };
        self.each(&sql, bounds, |mut row| {
            visit(&row.next()?, row.next()?, row.next()?);
            Ok(())
        })
    }

    /// Visits the extents of some shapes, in no set order.
    pub fn each_shape_size(
        &self,
        scope: Scope,
        mut visit: impl FnMut(ShapeId, [f64; 3]),
    ) -> Result<()> {
        let among = self.among(scope, "id");
        let sql = format!("SELECT id, extent_x, extent_y, extent_z FROM shapes WHERE {among}");
        self.each(&sql, &[], |mut row| {
            visit(row.next()?, [row.next()?, row.next()?, row.next()?]);
            Ok(())
        })
    }

    /// Visits the widths and extents of each shape whose greatest width is unknown or `within` some
    /// bounds; without bounds, of every shape.
    pub fn each_shape_width(
        &self,
        within: Option<[f64; 2]>,
        mut visit: impl FnMut(ShapeId, [f32; 3], [f64; 3]),
    ) -> Result<()> {
        let all = "SELECT id, greatest_width, mean_width, least_width, extent_x, extent_y, extent_z FROM shapes";
        let [least, most] = within.unwrap_or_default();
        let (sql, bounds): (_, &[_]) = match within {
            Some(_) => (
                format!("{all} WHERE greatest_width = 0 OR greatest_width BETWEEN $1 AND $2"),
                values![least, most],
            ),
            None => (all.into(), &[]),
        };
        self.each(&sql, bounds, |mut row| {
            let (shape, widths) = (row.next()?, [row.next()?, row.next()?, row.next()?]);
            visit(
                shape,
                widths.map(|width: f64| width as f32),
                [row.next()?, row.next()?, row.next()?],
            );
            Ok(())
        })
    }
}
