//! What results say of a model, and the models that share a shape.

use std::collections::HashMap;
use std::time::SystemTime;

use akin3d_mesh::Orientation;
use akin3d_store::{
    Content, Measures, Model, ModelId, ModelPath, Scope, Shape, ShapeId, Store, Transaction,
};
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
    /// What is known of its way up.
    pub orientation: Orientation,
    /// Its label.
    pub class: Option<String>,
}

impl Summary {
    /// Looks up the shape and label of `model`.
    pub fn of(tx: &Transaction, model: Model) -> Result<Self> {
        let Shape { content, measures, orientation, .. } =
            tx.shape(model.shape)?.ok_or_else(|| no_such_model(model.id))?;
        Ok(Self { class: tx.label(model.shape)?, model, content, measures, orientation })
    }

    /// Like [`Summary::of`], in two queries for any number of models.
    pub fn of_all(tx: &Transaction, models: Vec<Model>) -> Result<Vec<Self>> {
        let ids = Vec::from_iter(models.iter().map(|model| model.shape));
        let shapes = tx.shapes(Scope::These(&ids))?.into_iter().map(|shape| (shape.id, shape));
        let shapes: HashMap<ShapeId, Shape> = shapes.collect();
        let labels: HashMap<ShapeId, String> = tx.labels_of(&ids)?.into_iter().collect();
        let summary = |model: Model| {
            let &Shape { content, measures, orientation, .. } =
                shapes.get(&model.shape).ok_or_else(|| no_such_model(model.id))?;
            Ok(Self {
                class: labels.get(&model.shape).cloned(),
                model,
                content,
                measures,
                orientation,
            })
        };
        models.into_iter().map(summary).collect()
    }

    /// When its file or archive was last written, if that can be reached.
    pub fn modified(&self) -> Option<SystemTime> {
        let path = self.file()?;
        let archive = akin3d_formats::split_archive_path(path).map(|(archive, _)| archive);
        archive.as_deref().unwrap_or(path).metadata().ok()?.modified().ok()
    }

    /// Its path, if it has a file. An id may look like a path, but must never be opened.
    pub fn file(&self) -> Option<&ModelPath> {
        self.model.file.map(|_| &self.model.path)
    }

    /// The sides of its box in millimetres, unless it is an imported row.
    pub fn extents(&self) -> Option<[f64; 3]> {
        self.model.has_geometry().then_some(self.measures.extents)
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
        fields.serialize_field("extents", &self.extents())?;
        fields.end()
    }
}

/// The model with this key.
pub fn model_by_id(tx: &Transaction, id: ModelId) -> Result<Model> {
    match tx.model(id)? {
        Some(model) => Ok(model),
        None => Err(tx.former_path(id)?.map_or_else(|| no_such_model(id), Error::Departed)),
    }
}

fn no_such_model(id: ModelId) -> Error {
    Error::NoSuchModel(format!("model {}", id.0))
}

/// A shape with the models that have it, in the order of their paths.
#[derive(Clone)]
pub struct Copies {
    /// The shape.
    pub shape: Shape,
    /// At least one.
    pub models: Vec<Model>,
    /// The library that stores its mesh, if one of them was added without a file.
    pub stored_in: Option<Store>,
}

impl Copies {
    /// Every shape that has geometry, in the order of their first paths.
    pub fn all(tx: &Transaction) -> Result<Vec<Self>> {
        Ok(Self::gather(tx, tx.shapes(Scope::All)?, tx.models()?))
    }

    /// Those of `shapes` that have geometry, in the order of their first paths.
    pub fn of(tx: &Transaction, shapes: Vec<ShapeId>) -> Result<Vec<Self>> {
        Ok(Self::gather(tx, tx.shapes(Scope::These(&shapes))?, tx.models_of(&shapes)?))
    }

    fn gather(tx: &Transaction, shapes: Vec<Shape>, models: Vec<Model>) -> Vec<Self> {
        let shapes = shapes.into_iter().map(|shape| (shape.id, shape));
        let mut unseen: HashMap<ShapeId, Shape> = shapes.collect();
        let (mut all, mut places) = (Vec::<Self>::new(), HashMap::new());
        for model in models.into_iter().filter(Model::has_geometry) {
            if let Some(shape) = unseen.remove(&model.shape) {
                places.insert(shape.id, all.len());
                all.push(Self { shape, models: vec![model], stored_in: None });
            } else if let Some(&place) = places.get(&model.shape) {
                all[place].models.push(model);
            }
        }
        for copies in all.iter_mut().filter(|it| it.models.iter().any(Model::is_added)) {
            copies.stored_in = Some(tx.store().clone());
        }
        all
    }

    /// The first path.
    pub fn path(&self) -> &ModelPath {
        &self.models[0].path
    }
}
