//! Models: a path that points at a shape.

use crate::value::{Fields, key, values};
use crate::{Content, Fault, FileId, ModelPath, Result, Scope, ShapeId, Transaction};

key! {
    /// A model. It follows the model's file when that is renamed, moved or saved again.
    ModelId
}

/// One model of the library.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Its key.
    pub id: ModelId,
    /// Where it is.
    pub path: ModelPath,
    /// The file or archive on disk; `None` for an added mesh or an imported row.
    pub file: Option<FileId>,
    /// What it holds. Byte-identical models share a shape.
    pub shape: ShapeId,
    /// The name of its format; empty for an imported row.
    pub format: String,
    /// Its length, uncompressed and without side files.
    pub bytes: u64,
}

impl Model {
    /// Whether it has triangles, in a file or in the library. An imported row has none.
    pub fn has_geometry(&self) -> bool {
        !self.format.is_empty()
    }

    /// Whether it was added as a mesh, which the library holds.
    pub fn is_added(&self) -> bool {
        self.has_geometry() && self.file.is_none()
    }
}

/// A [`Model`] that has no key yet.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are those of `Model`")]
pub struct NewModel<'a> {
    pub path: &'a ModelPath,
    pub file: Option<FileId>,
    pub shape: ShapeId,
    pub format: &'a str,
    pub bytes: u64,
}

/// Selects what [`model`] reads.
pub(crate) const SELECT_MODELS: &str =
    "SELECT models.id, models.path, models.file, models.shape, format, bytes FROM models";

pub(crate) fn model(mut row: Fields) -> Result<Model, Fault> {
    Ok(Model {
        id: row.next()?,
        path: row.next()?,
        file: row.next()?,
        shape: row.next()?,
        format: row.next()?,
        bytes: row.next()?,
    })
}

impl Transaction<'_> {
    /// How many models there are.
    pub fn count_models(&self) -> Result<u64> {
        self.value("SELECT count(*) FROM models", &[])
    }

    /// Every model, in the order of their paths.
    pub fn models(&self) -> Result<Vec<Model>> {
        self.all(&format!("{SELECT_MODELS} ORDER BY path"), &[], model)
    }

    /// Every model in the order of the rows that arrays have: files by their paths, and then the
    /// others as they were given.
    pub fn rows(&self) -> Result<Vec<Model>> {
        let mut models = self.all(SELECT_MODELS, &[], model)?;
        let arrival = |model: &Model| model.file.is_none().then_some(model.id);
        models.sort_unstable_by(|a, b| (arrival(a), &a.path).cmp(&(arrival(b), &b.path)));
        Ok(models)
    }

    /// The model with this key.
    pub fn model(&self, id: ModelId) -> Result<Option<Model>> {
        self.optional(&format!("{SELECT_MODELS} WHERE id = $1"), values![id], model)
    }

    /// The models that have any of these keys, in no set order.
    pub fn models_with_keys(&self, ids: &[ModelId]) -> Result<Vec<Model>> {
        let among = self.one_of("id", ids.iter().map(|id| id.0));
        self.all(&format!("{SELECT_MODELS} WHERE {among}"), &[], model)
    }

    /// The model with exactly this path.
    pub fn model_at(&self, path: &ModelPath) -> Result<Option<Model>> {
        self.optional(&format!("{SELECT_MODELS} WHERE path = $1"), values![path], model)
    }

    /// The models of some shapes, in the order of their paths.
    pub fn models_of(&self, shapes: &[ShapeId]) -> Result<Vec<Model>> {
        let among = self.among(Scope::These(shapes), "shape");
        self.all(&format!("{SELECT_MODELS} WHERE {among} ORDER BY path"), &[], model)
    }

    /// The copies of one shape, in the order of their paths.
    pub fn models_of_shape(&self, shape: ShapeId) -> Result<Vec<Model>> {
        self.all(&format!("{SELECT_MODELS} WHERE shape = $1 ORDER BY path"), values![shape], model)
    }

    /// The models that got this content after a generation, in the order of their paths.
    pub(crate) fn models_arrived(&self, content: Content, after: i64) -> Result<Vec<Model>> {
        let sql = format!(
            "{SELECT_MODELS} JOIN shapes ON shapes.id = shape
             WHERE content = $1 AND models.since > $2 ORDER BY path"
        );
        self.all(&sql, values![content, after], model)
    }

    /// The models that one file or archive holds.
    pub fn models_in_file(&self, file: FileId) -> Result<Vec<Model>> {
        self.all(&format!("{SELECT_MODELS} WHERE file = $1"), values![file], model)
    }

    /// Adds a model, or changes the one at its path.
    pub fn put_model(&self, new: NewModel) -> Result<()> {
        let old = self.model_at(new.path)?;
        let mut earlier = None;
        if let Some(old) = old.as_ref().filter(|old| old.shape != new.shape) {
            self.note_departure(old)?;
            self.keep_imported_vectors(old.shape, new.shape)?;
            self.loosen_shape(old.shape)?;
            earlier = self.shape(old.shape)?.map(|shape| shape.content);
        }
        self.drop_sheets_of(new.shape)?;
        self.change(
            "INSERT INTO models (path, file, shape, format, bytes, since)
             VALUES ($1, $2, $3, $4, $5, (SELECT generation + 1 FROM library))
             ON CONFLICT (path) DO UPDATE SET file = $2, shape = $3, format = $4, bytes = $5,
                 since = CASE WHEN models.shape = $3 THEN models.since ELSE excluded.since END",
            values![new.path, new.file, new.shape, new.format, new.bytes],
        )?;
        // The keys of models without a file give their order, so those always get new ones.
        if old.is_none() && new.file.is_some() {
            earlier = self.take_back_key(new.path)?;
        }
        earlier.map_or(Ok(()), |earlier| self.hand_on_up(earlier, new.shape))
    }

    /// Removes a model. Its shape stays until [`Transaction::remove_unused_shapes`].
    pub fn remove_model(&self, model: &Model) -> Result<()> {
        self.note_departure(model)?;
        self.loosen_shape(model.shape)?;
        self.change("DELETE FROM models WHERE id = $1", values![model.id])?;
        model.file.map_or(Ok(()), |_| self.hand_on_key(model))
    }
}
