//! Columns, and each shape's vector in them.

use akin3d_vector::{Metric, Space};

use crate::shapes::IN_USE;
use crate::value::{key, values};
use crate::{Fault, Result, Scope, ShapeId, Transaction};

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
    /// Where the vectors come from.
    pub origin: Origin,
    /// How the vectors are stored and compared.
    pub space: Space,
}

/// Where a column's vectors come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// From this version of the descriptor that the column is named after.
    Computed(u32),
    /// From another program.
    Imported,
}

impl StoredColumn {
    /// Whether a descriptor makes its vectors.
    pub fn is_computed(&self) -> bool {
        self.origin != Origin::Imported
    }
}

impl Transaction<'_> {
    /// Every column, oldest first.
    pub fn columns(&self) -> Result<Vec<StoredColumn>> {
        let sql = "SELECT id, name, version, metric, size FROM vector_columns ORDER BY id";
        self.all(sql, &[], |mut row| {
            Ok(StoredColumn {
                id: row.next()?,
                name: row.next()?,
                origin: row.next::<Option<u32>>()?.map_or(Origin::Imported, Origin::Computed),
                space: Space {
                    metric: row.next::<&str>()?.parse().map_err(Fault::Damaged)?,
                    size: row.next()?,
                },
            })
        })
    }

    /// Adds an empty column in place of any of that name. A computed one starts a new recipe,
    /// unless it is of embeddings, which no scan waits for.
    pub fn put_column(&self, name: &str, origin: Origin, space: Space) -> Result<ColumnId> {
        self.remove_column(name)?;
        let mut version = None;
        if let Origin::Computed(number) = origin {
            version = Some(number);
            if space.metric != Metric::Embedding {
                self.execute("UPDATE library SET recipe = recipe + 1", &[])?;
            }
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

    /// Sets a shape's vector in one column. If it had another, the neighbour lists must be rebuilt.
    pub fn put_vector(&self, shape: ShapeId, column: ColumnId, vector: &[u8]) -> Result<()> {
        let add = "INSERT INTO vectors (shape, column_id, vector) VALUES ($1, $2, $3)
                   ON CONFLICT DO NOTHING";
        let replace =
            "UPDATE vectors SET vector = $3 WHERE shape = $1 AND column_id = $2 AND vector <> $3";
        let values = values![shape, column, vector];
        if self.change(add, values)? == 0 && self.change(replace, values)? > 0 {
            self.request_rebuild()?;
        }
        Ok(())
    }

    /// Takes a shape's vector out of a column that no neighbour list depends on.
    pub fn remove_vector(&self, shape: ShapeId, column: ColumnId) -> Result<()> {
        let sql = "DELETE FROM vectors WHERE shape = $1 AND column_id = $2";
        self.change(sql, values![shape, column]).map(drop)
    }

    /// The shapes in use that have a vector in this column.
    pub fn shapes_with_vector(&self, column: ColumnId) -> Result<Vec<ShapeId>> {
        let sql = format!(
            "SELECT id FROM shapes WHERE {IN_USE}
             AND EXISTS (SELECT 1 FROM vectors WHERE shape = shapes.id AND column_id = $1)"
        );
        self.all(&sql, values![column], |mut row| row.next())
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
