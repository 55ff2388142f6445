//! What results say of a model, and the models that share a shape.

use std::collections::HashMap;

use akin3d_mesh::Up;
use akin3d_store::{Content, Measures, Model, ModelId, ModelPath, Shape, ShapeId, Transaction};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::error::{Error, Result};

/// A model with its shape and label.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Its record.
    pub model: Model,
    /// What identifies its shape.
    pub content: Content,
    /// The size of its shape.
    pub measures: Measures,
    /// Which way is up.
    pub up: Up,
    /// Its label.
    pub class: Option<String>,
}

impl Summary {
    /// Looks up the shape and label of `model`.
    pub fn of(tx: &Transaction, model: Model) -> Result<Self> {
        let Shape { content, measures, up, .. } =
            tx.shape(model.shape)?.ok_or_else(|| no_such_model(model.id))?;
        Ok(Self { class: tx.label(model.shape)?, model, content, measures, up })
    }

    /// Where to read it. An imported row's id may look like a path, but must never be opened.
    pub fn file(&self) -> Result<&ModelPath> {
        let imported = || std::io::Error::other("this is an imported row, which has no geometry");
        let path = &self.model.path;
        self.model.file.map(|_| path).ok_or_else(|| Error::io(path)(imported()))
    }
}

/// The keys of a model in the commands' JSON.
impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Summary", 5)?;
        fields.serialize_field("id", &self.model.id)?;
        fields.serialize_field("path", &self.model.path)?;
        fields.serialize_field("class", &self.class)?;
        fields.serialize_field("format", &self.model.format)?;
        fields.serialize_field("extents", &self.model.file.map(|_| self.measures.extents))?;
        fields.end()
    }
}

/// The model with this key.
pub fn model_by_id(tx: &Transaction, id: ModelId) -> Result<Model> {
    tx.model(id)?.ok_or_else(|| no_such_model(id))
}

fn no_such_model(id: ModelId) -> Error {
    Error::NoSuchModel(format!("model {}", id.0))
}

/// A shape with the files that hold it, in the order of their paths.
#[derive(Clone)]
pub struct Copies {
    /// The shape.
    pub shape: Shape,
    /// At least one.
    pub models: Vec<Model>,
}

impl Copies {
    /// Every shape that has a file, in the order of their first paths.
    pub fn all(tx: &Transaction) -> Result<Vec<Self>> {
        let shapes = tx.shapes()?.into_iter().map(|shape| (shape.id, shape));
        let mut unseen: HashMap<ShapeId, Shape> = shapes.collect();
        let (mut all, mut places) = (Vec::<Self>::new(), HashMap::new());
        for model in tx.models()?.into_iter().filter(|model| model.file.is_some()) {
            if let Some(shape) = unseen.remove(&model.shape) {
                places.insert(shape.id, all.len());
                all.push(Self { shape, models: vec![model] });
            } else if let Some(&place) = places.get(&model.shape) {
                all[place].models.push(model);
            }
        }
        Ok(all)
    }

    /// Those of `shapes` that have a file, in the order of their first paths.
    pub fn of(tx: &Transaction, shapes: Vec<ShapeId>) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for id in shapes {
            let mut models = tx.models_of_shape(id)?;
            models.retain(|model| model.file.is_some());
            let shape = tx.shape(id)?.filter(|_| !models.is_empty());
            all.extend(shape.map(|shape| Self { shape, models }));
        }
        all.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(all)
    }

    /// The first path.
    pub fn path(&self) -> &ModelPath {
        &self.models[0].path
    }
}
