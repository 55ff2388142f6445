//! Single models: finding, reading and labelling them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use akin3d_mesh::Up;
use akin3d_model::{
    Error, ReadModel, Result, Summary, added_bytes, locate, model_by_id, read_member,
};
use akin3d_store::{Model, ModelId, ModelPath, Transaction};

use crate::library::Library;
use crate::rows::Rows;

impl Library {
    /// Each row's path or id.
    pub fn paths(&self) -> Result<Vec<ModelPath>> {
        Ok(self.store.read(|tx| tx.rows())?.into_iter().map(|model| model.path).collect())
    }

    /// The row of the model whose path or id is shown as exactly this.
    pub fn row_of(&self, shown: &str) -> Result<usize> {
        self.store.read(|tx| {
            let rows = self.rows(tx)?;
            let model = tx.model_at(&shown.into())?.or(tx.model_at(&ModelPath::from_shown(shown))?);
            let row = model.and_then(|model| rows.of(model.id));
            row.ok_or_else(|| Error::NoSuchModel(shown.into()))
        })
    }

    pub(crate) fn rows(&self, tx: &Transaction) -> Result<Arc<Rows>> {
        Rows::current(&self.rows, tx)
    }

    /// The absolute paths of folders or archives. One without models is taken for a typing error.
    pub(crate) fn indexed_folders(&self, typed: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let indexed = |typed: &PathBuf| {
            let path = locate::absolute(typed)?;
            match self.store.read(|tx| tx.count_models_under(&path))? {
                0 => Err(Error::NotIndexed(path)),
                _ => Ok(path.to_path_buf()),
            }
        };
        typed.iter().map(indexed).collect()
    }

    /// The model that `typed` names: by any path to it, or by its id where it was imported.
    pub fn find_model(&self, typed: &Path) -> Result<Option<Model>> {
        self.store.read(|tx| locate::model(tx, typed))
    }

    /// The model with this key.
    pub fn summary(&self, id: ModelId) -> Result<Summary> {
        self.store.read(|tx| Summary::of(tx, model_by_id(tx, id)?))
    }

    /// The models at exactly these paths, but for those that have left the library.
    pub fn summaries<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a ModelPath>,
    ) -> Result<Vec<Summary>> {
        self.store.read(|tx| {
            let models = paths.into_iter().filter_map(|path| tx.model_at(path).transpose());
            models.map(|model| Summary::of(tx, model?)).collect()
        })
    }

    /// The model with this key, as it is on disk now or as it was added.
    pub fn read_member(&self, id: ModelId) -> Result<ReadModel> {
        read_member(&self.store, &self.summary(id)?.model)
    }

    /// The PLY file that the library stores for a model that was added without one.
    pub fn added_bytes(&self, model: &Model) -> Result<Vec<u8>> {
        added_bytes(&self.store, model)
    }

    /// Sets which way up a model and its copies are shown or, with none, takes the choice back.
    pub fn set_up(&self, id: ModelId, up: Option<Up>) -> Result<Summary> {
        self.store.write(|tx| {
            let Summary { model, content, .. } = Summary::of(tx, model_by_id(tx, id)?)?;
            tx.choose_up(content, up)?;
            Summary::of(tx, model)
        })
    }

    /// Puts a model and its copies in a class or, with none, takes their label away.
    pub fn set_label(&self, id: ModelId, class: Option<&str>) -> Result<Summary> {
        let class = class.map(str::trim);
        if class.is_some_and(|class| class.is_empty() || class.contains(char::is_control)) {
            let rule = "a class needs a name, on one line and without control characters";
            return Err(Error::BadOption(rule.into()));
        }
        self.store.write(|tx| {
            let model = model_by_id(tx, id)?;
            match class {
                Some(class) => tx.put_labels(&[(model.shape, class)], true)?,
                None => tx.remove_label(model.shape)?,
            }
            tx.renew_label_sheet()?;
            Summary::of(tx, model)
        })
    }
}
