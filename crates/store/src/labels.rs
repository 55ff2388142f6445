//! The training set. A label belongs to a content, so it follows a file through a rename.

use crate::shapes::IN_USE;
use crate::value::{ToValue, placeholders, values};
use crate::{Result, ShapeId, Transaction};

const LABELS_PER_STATEMENT: usize = 500;

impl Transaction<'_> {
    /// The class of each labelled shape in use, in no set order.
    pub fn labels(&self) -> Result<Vec<(ShapeId, String)>> {
        let sql = format!(
            "SELECT id, class FROM labels CROSS JOIN shapes
             WHERE labels.content = shapes.content AND {IN_USE}"
        );
        self.all(&sql, &[], |mut row| Ok((row.next()?, row.next()?)))
    }

    /// The class of a shape.
    pub fn label(&self, shape: ShapeId) -> Result<Option<String>> {
        let sql = "SELECT class FROM labels JOIN shapes USING (content) WHERE id = $1";
        self.optional(sql, values![shape], |mut row| row.next())
    }

    /// Sets the class of each shape. A `single` label comes from no source, and outlasts them.
    pub fn put_labels(&self, labels: &[(ShapeId, &str)], single: bool) -> Result<()> {
        for batch in labels.chunks(LABELS_PER_STATEMENT) {
            self.note_relabelled(&Vec::from_iter(batch.iter().map(|&(shape, _)| shape)))?;
            let sql = format!(
                "WITH given (id, class) AS (VALUES {})
                 INSERT INTO labels (content, class, single)
                 SELECT content, class, {} FROM given JOIN shapes USING (id) WHERE true
                 ON CONFLICT (content) DO UPDATE SET class = excluded.class, single = excluded.single",
                placeholders(batch.len(), 2),
                u8::from(single)
            );
            let values =
                batch.iter().flat_map(|(shape, class)| [shape.to_value(), class.to_value()]);
            self.execute(&sql, &Vec::from_iter(values))?;
        }
        Ok(())
    }

    /// Takes a shape's label away.
    pub fn remove_label(&self, shape: ShapeId) -> Result<()> {
        self.note_relabelled(&[shape])?;
        let sql = "DELETE FROM labels WHERE content = (SELECT content FROM shapes WHERE id = $1)";
        self.execute(sql, values![shape]).map(drop)
    }

    /// Takes the labels of sources away, also from files that have left, and `with_singles` the rest.
    pub fn clear_labels(&self, with_singles: bool) -> Result<u64> {
        self.note_label_change();
        self.drop_label_sheet()?;
        self.execute("DELETE FROM labels WHERE single = 0 OR $1 = 1", values![with_singles])
    }
}
