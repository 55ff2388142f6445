//! Single models, by their keys: what is known of each, its label and its file.

use akin3d_store::{Shape, Transaction};

use crate::{
    Content, Error, Library, Measures, Model, ModelId, ModelPath, RankingError, ReadModel, Result,
    Target, read_model,
};

/// A model with its shape and label.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Its record.
    pub model: Model,
    /// What identifies its shape.
    pub content: Content,
    /// The size of its shape.
    pub measures: Measures,
    /// Its label.
    pub class: Option<String>,
}

impl Summary {
    pub(crate) fn of(records: &Transaction, model: Model) -> Result<Self> {
        let Shape { content, measures, .. } =
            records.shape(model.shape)?.ok_or_else(|| no_such_model(model.id))?;
        Ok(Self { class: records.label(model.shape)?, model, content, measures })
    }

    /// Where to read it. An imported row's id may look like a path, but must never be opened.
    pub(crate) fn file(&self) -> Result<&ModelPath> {
        let imported = || std::io::Error::other("this is an imported row, which has no geometry");
        let path = &self.model.path;
        self.model.file.map(|_| path).ok_or_else(|| Error::io(path)(imported()))
    }
}

pub(crate) fn member(records: &Transaction, id: ModelId) -> Result<Model> {
    records.model(id)?.ok_or_else(|| no_such_model(id))
}

fn no_such_model(id: ModelId) -> Error {
    RankingError::NoSuchModel(Target::Model(id).to_string()).into()
}

impl Library {
    /// The model with this key.
    pub fn summary(&self, id: ModelId) -> Result<Summary> {
        self.store.read(|records| Summary::of(records, member(records, id)?))
    }

    /// The models at exactly these paths, but for those that have left the library.
    pub fn summaries<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a ModelPath>,
    ) -> Result<Vec<Summary>> {
        self.store.read(|records| {
            let models = paths.into_iter().filter_map(|path| records.model_at(path).transpose());
            models.map(|model| Summary::of(records, model?)).collect()
        })
    }

    /// The model with this key, as it is on disk now.
    pub fn read_member(&self, id: ModelId) -> Result<ReadModel> {
        read_model(self.summary(id)?.file()?)
    }

    /// Puts a model and its copies in a class or, with none, takes their label away.
    pub fn set_label(&self, id: ModelId, class: Option<&str>) -> Result<Summary> {
        let class = class.map(str::trim);
        if class.is_some_and(|class| class.is_empty() || class.contains(char::is_control)) {
            let rule = "a class needs a name, on one line and without control characters";
            return Err(RankingError::BadOption(rule.into()).into());
        }
        self.store.write(|records| {
            let model = member(records, id)?;
            match class {
                Some(class) => records.put_labels(&[(model.shape, class)], true)?,
                None => records.remove_label(model.shape)?,
            }
            records.renew_label_sheet()?;
            Summary::of(records, model)
        })
    }
}
