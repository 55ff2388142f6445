//! Models in the order of their paths, for paging through a library.

use crate::value::values;
use crate::{ModelId, Result, ShapeId, Transaction};

/// What a listing chooses and sorts a model by.
pub struct Listed<'a> {
    /// Its key.
    pub id: ModelId,
    /// Where it is, as a path is stored.
    pub path: &'a [u8],
    /// What it holds.
    pub shape: ShapeId,
    /// The name of its format.
    pub format: &'a str,
    /// Its length.
    pub bytes: u64,
    /// How many triangles it has.
    pub triangles: u64,
    /// The sides of its box.
    pub extents: [f64; 3],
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
        let sql = "SELECT models.id, path, shape, format, bytes,
                       triangles, extent_x, extent_y, extent_z, class
                   FROM models JOIN shapes ON shapes.id = shape LEFT JOIN labels USING (content)
                   ORDER BY path";
        self.each(sql, &[], |mut row| {
            visit(Listed {
                id: row.next()?,
                path: row.next()?,
                shape: row.next()?,
                format: row.next()?,
                bytes: row.next()?,
                triangles: row.next()?,
                extents: [row.next()?, row.next()?, row.next()?],
                class: row.next()?,
            });
            Ok(())
        })
    }
}
