//! Keeping a model's key while its file is renamed, moved, or saved again.
//!
//! A scan sees a rename as one model that arrives and one that leaves, and a slow save as one that
//! leaves and returns. Links and choices hold keys, so the key goes with the file in both cases.

use crate::departures::unix_time;
use crate::marks::likeness;
use crate::value::values;
use crate::{Content, Model, ModelId, ModelPath, Result, Transaction};

/// How long a key waits for its file to return.
const KEPT_SECONDS: u64 = 30 * 24 * 60 * 60;
/// Of many copies that move together, this many are considered for each. They arrive about in order.
const MAX_HEIRS: u32 = 32;

impl Transaction<'_> {
    /// Where the model with this key was, if it has left lately.
    pub fn former_path(&self, id: ModelId) -> Result<Option<ModelPath>> {
        let sql = "SELECT path FROM former_models WHERE id = $1";
        self.optional(sql, values![id], |mut row| row.next())
    }

    /// Gives the key of a model that was just removed to the new model that it has become, or else
    /// keeps the key for its return.
    pub(crate) fn hand_on_key(&self, model: &Model) -> Result<()> {
        let heirs: Vec<ModelPath> = self.all(
            "SELECT path FROM models
             WHERE shape = $1
               AND id > (SELECT CASE WHEN settled_model > $2 THEN settled_model ELSE $2 END FROM library)
             ORDER BY id LIMIT $3",
            values![model.shape, model.id, MAX_HEIRS],
            |mut row| row.next(),
        )?;
        let likeliest = heirs.iter().rev().max_by_key(|path| likeness(&model.path, path));
        match likeliest {
            Some(heir) => self.change_key(heir, model.id),
            None => self
                .execute(
                    "INSERT INTO former_models (id, path, content, unix_time)
                     SELECT $1, $2, content, $4 FROM shapes WHERE id = $3
                     ON CONFLICT (path) DO UPDATE
                     SET id = $1, content = excluded.content, unix_time = $4",
                    values![model.id, model.path, model.shape, unix_time()],
                )
                .map(drop),
        }
    }

    /// Gives a new model the key of the one that left its path, and returns what that one held.
    pub(crate) fn take_back_key(&self, path: &ModelPath) -> Result<Option<Content>> {
        let sql = "DELETE FROM former_models WHERE path = $1 RETURNING id, content";
        let former = self.optional(sql, values![path], |mut row| Ok((row.next()?, row.next()?)))?;
        former.map(|(id, content)| self.change_key(path, id).map(|()| content)).transpose()
    }

    fn change_key(&self, path: &ModelPath, id: ModelId) -> Result<()> {
        self.change("UPDATE models SET id = $2 WHERE path = $1", values![path, id]).map(drop)
    }

    /// Ends a scan for keys: no model is new any more.
    pub(crate) fn settle_keys(&self) -> Result<()> {
        let expired = unix_time().saturating_sub(KEPT_SECONDS);
        self.execute("DELETE FROM former_models WHERE unix_time < $1", values![expired])?;
        let last = "(SELECT max(id) FROM models)";
        let sql = format!("UPDATE library SET settled_model = {last} WHERE settled_model < {last}");
        self.execute(&sql, &[]).map(drop)
    }
}
