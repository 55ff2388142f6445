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
}
