//! Designs: a model with its byte copies and its re-exports, such as an STL file and its STEP twin.

use std::collections::HashSet;

use akin3d_model::Result;
use akin3d_relations::Twins;
use akin3d_store::{ModelId, ShapeId, Transaction};

/// What the models of one design share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Design {
    /// That of this shape and its twins.
    Shape(ShapeId),
    /// That of a model which the user has marked as not a duplicate of its copies.
    Apart(ModelId),
}

/// Tells the design of each model.
pub(super) struct Designs<'a> {
    twins: &'a Twins,
    apart: HashSet<ModelId>,
}

impl<'a> Designs<'a> {
    pub fn load(tx: &Transaction, twins: &'a Twins) -> Result<Self> {
        let mut designs = Self { twins, apart: HashSet::new() };
        for mark in tx.marks()? {
            let [a, b] = mark.models.map(|(model, _)| model);
            if designs.of(a.id, a.shape) == designs.of(b.id, b.shape) {
                designs.apart.insert(b.id);
            }
        }
        Ok(designs)
    }

    pub fn of(&self, model: ModelId, shape: ShapeId) -> Design {
        match self.apart.contains(&model) {
            true => Design::Apart(model),
            false => Design::Shape(self.twins.get(&shape).copied().unwrap_or(shape)),
        }
    }
}
