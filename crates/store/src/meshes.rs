//! The meshes of models that have no file, which the library holds itself.

use crate::shapes::IN_USE;
use crate::value::values;
use crate::{Result, ShapeId, Transaction};

impl Transaction<'_> {
    /// Stores the bytes that a shape's content is the hash of.
    pub fn put_mesh(&self, shape: ShapeId, bytes: &[u8]) -> Result<()> {
        let sql = "INSERT INTO meshes (shape, data) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.execute(sql, values![shape, bytes]).map(drop)
    }

    /// The stored bytes of a shape.
    pub fn mesh(&self, shape: ShapeId) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT data FROM meshes WHERE shape = $1";
        self.optional(sql, values![shape], |mut row| row.next())
    }

    /// Whether any mesh is stored.
    pub fn has_meshes(&self) -> Result<bool> {
        Ok(self.optional("SELECT 1 FROM meshes LIMIT 1", &[], |_| Ok(()))?.is_some())
    }

    /// The shapes with a stored mesh that lack a vector of the current recipe, or are outdated.
    pub fn meshes_lacking_vectors(&self) -> Result<Vec<ShapeId>> {
        let select =
            format!("SELECT id FROM shapes CROSS JOIN meshes WHERE shape = id AND {IN_USE}");
        let sql = format!(
            "{select} AND recipe < (SELECT recipe FROM library) UNION {select} AND outdated = 1"
        );
        self.all(&sql, &[], |mut row| row.next())
    }
}
