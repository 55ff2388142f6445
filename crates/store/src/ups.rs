//! The user's word on which way is up. It belongs to a content, so it follows a file through a rename.

use akin3d_mesh::Up;

use crate::value::{FromValue, ToValue, Value, values};
use crate::{Content, Result, ShapeId, Transaction};

impl ToValue for Up {
    fn to_value(&self) -> Value<'_> {
        Value::Integer(*self as i64)
    }
}

impl FromValue<'_> for Up {
    fn from_value(value: Value) -> Option<Self> {
        Self::ALL.get(usize::from_value(value)?).copied()
    }
}

impl Transaction<'_> {
    /// Sets which way is up for a content or, with `None`, takes the choice back.
    pub fn choose_up(&self, content: Content, up: Option<Up>) -> Result<()> {
        self.edit("DELETE FROM chosen_ups WHERE content = $1", values![content])?;
        let sql = "INSERT INTO chosen_ups (content, up) VALUES ($1, $2)";
        up.map_or(Ok(()), |up| self.edit(sql, values![content, up]).map(drop))
    }

    /// Gives the choice for a file's earlier content to `shape`, if that is new and so an edit of it.
    pub(crate) fn hand_on_up(&self, earlier: Content, shape: ShapeId) -> Result<()> {
        self.execute(
            "INSERT INTO chosen_ups (content, up)
             SELECT shapes.content, chosen_ups.up FROM chosen_ups CROSS JOIN shapes
             WHERE chosen_ups.content = $1 AND id = $2 AND since > (SELECT settled FROM library)
             ON CONFLICT DO NOTHING",
            values![earlier, shape],
        )
        .map(drop)
    }
}
