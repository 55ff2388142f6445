//! Columns, and each shape's vector in them.

use akin3d_vector::Space;

use crate::shapes::IN_USE;
use crate::value::{key, values};
use crate::{Content, Fault, Result, Scope, ShapeId, Transaction};

key! {
    /// A column. A descriptor gets a new key with each version.
    ColumnId
}

/// What the vectors of one column are.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredColumn {
    /// Its key.
    pub id: ColumnId,
    /// The descriptor's name, with its size where that is not the usual one.
    pub name: String,
    /// The version of the descriptor that made every vector; `None` for imported vectors.
    pub version: Option<u32>,
    /// How the vectors are stored and compared.
    pub space: Space,
}

impl Transaction<'_> {
    /// Every column, oldest first.
    pub fn columns(&self) -> Result<Vec<StoredColumn>> {
        let sql = "SELECT id, name, version, metric, size FROM vector_columns ORDER BY id";
        self.all(sql, &[], |mut row| {
            Ok(StoredColumn {
                id: row.next()?,
                name: row.next()?,
                version: row.next()?,
                space: Space {
                    metric: row.next::<&str>()?.parse().map_err(Fault::Damaged)?,
                    size: row.next()?,
                },
            })
        })
    }

    /// Adds an empty column in place of any of that name. With a version, it starts a new recipe.
    pub fn put_column(&self, name: &str, version: Option<u32>, space: Space) -> Result<ColumnId> {
        self.remove_column(name)?;
        if version.is_some() {
            self.execute("UPDATE library SET recipe = recipe + 1", &[])?;
        }
        self.change(
            "INSERT INTO vector_columns (name, version, metric, size) VALUES ($1, $2, $3, $4)",
            values![name, version, space.metric.to_string(), space.size],
        )?;
        self.value("SELECT id FROM vector_columns WHERE name = $1", values![name])
    }

    /// Removes a column with its vectors.
    pub fn remove_column(&self, name: &str) -> Result<()> {
        self.change("DELETE FROM vector_columns WHERE name = $1", values![name]).map(drop)
    }

    /// Sets a shape's vector in one column.
    pub fn put_vector(&self, shape: ShapeId, column: ColumnId, vector: &[u8]) -> Result<()> {
        self.change(
            "INSERT INTO vectors (shape, column_id, vector) VALUES ($1, $2, $3)
             ON CONFLICT (shape, column_id) DO UPDATE SET vector = $3",
            values![shape, column, vector],
        )
        .map(drop)
    }

    /// A shape's vector in one column.
    pub fn vector(&self, shape: ShapeId, column: ColumnId) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT vector FROM vectors WHERE shape = $1 AND column_id = $2";
        self.optional(sql, values![shape, column], |mut row| row.next())
    }

    /// Whether every shape in use has a vector in this column.
    pub fn is_filled(&self, column: ColumnId) -> Result<bool> {
        let sql = format!(
            "SELECT 1 FROM shapes WHERE {IN_USE}
             AND NOT EXISTS (SELECT 1 FROM vectors WHERE shape = shapes.id AND column_id = $1) LIMIT 1"
        );
        Ok(self.optional(&sql, values![column], |_| Ok(()))?.is_none())
    }

    /// The columns in which the shape with this content has a vector that is not outdated.
    pub fn columns_filled_for(&self, content: Content) -> Result<Vec<ColumnId>> {
        let sql = "SELECT column_id FROM shapes JOIN vectors ON shape = id
                   WHERE content = $1 AND outdated = 0";
        self.all(sql, values![content], |mut row| row.next())
    }

    /// Visits every vector of `columns` in no set order, with its column's place in that list.
    pub fn each_vector(
        &self,
        columns: &[StoredColumn],
        scope: Scope,
        mut visit: impl FnMut(ShapeId, usize, &[u8]),
    ) -> Result<()> {
        let keys: String = columns.iter().map(|column| format!(", {}", column.id.0)).collect();
        let among = self.among(scope, "shape");
        let sql = format!(
            "SELECT shape, column_id, vector FROM vectors WHERE {among} AND column_id IN (0{keys})"
        );
        self.each(&sql, &[], |mut row| {
            let (shape, id, vector): (_, ColumnId, &[u8]) = (row.next()?, row.next()?, row.next()?);
            let fits =
                |column: &StoredColumn| column.id == id && column.space.bytes() == vector.len();
            let place = columns.iter().position(fits);
            let damaged = || Fault::Damaged("a vector has the wrong length".into());
            visit(shape, place.ok_or_else(damaged)?, vector);
            Ok(())
        })
    }
}
