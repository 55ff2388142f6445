//! Models in the order of their paths, for paging through a library.

use crate::shapes::measures;
use crate::value::values;
use crate::{Measures, ModelId, ModelPath, Result, Transaction};

/// What a listing chooses and sorts a model by.
pub struct Listed<'a> {
    /// Its key.
    pub id: ModelId,
    /// Where it is.
    pub path: ModelPath,
    /// The name of its format.
    pub format: &'a str,
    /// Its length.
    pub bytes: u64,
    /// The size of its shape.
    pub measures: Measures,
    /// Its label.
    pub class: Option<&'a str>,
}

impl Transaction<'_> {
    /// The keys of at most `limit` models, after the first `offset`.
    pub fn model_ids(&self, offset: u32, limit: u32) -> Result<Vec<ModelId>> {
        let sql = "SELECT id FROM models ORDER BY path LIMIT $1 OFFSET $2";
        self.all(sql, values![limit, offset], |mut row| row.next())
    }

    /// Visits every model.
    pub fn each_listed(&self, mut visit: impl FnMut(Listed)) -> Result<()> {
        let sql = "SELECT models.id, path, format, bytes,
                       triangles, area, extent_x, extent_y, extent_z, partial,
                       greatest_width, mean_width, least_width, one_sided, class
                   FROM models JOIN shapes ON shapes.id = shape LEFT JOIN labels USING (content)
                   ORDER BY path";
        self.each(sql, &[], |mut row| {
            visit(Listed {
                id: row.next()?,
                path: row.next()?,
                format: row.next()?,
                bytes: row.next()?,
                measures: measures(&mut row)?,
                class: row.next()?,
            });
            Ok(())
        })
    }
}
