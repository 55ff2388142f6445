//! The index of a file's relationships between products and their shapes.

use std::collections::{HashMap, HashSet};

use stepmesh::p21::{Exchange, Value};

use crate::Error;
use crate::exchange::{self, Entity};
use crate::visibility::Hidden;

type Lookup<T> = HashMap<u64, Vec<T>>;

pub fn look_up<T: Copy>(lookup: &Lookup<T>, entity: Entity) -> impl Iterator<Item = T> {
    lookup.get(&entity.id).into_iter().flatten().copied()
}

/// The relationships of a file, indexed so that they can be followed from the top down.
#[derive(Default)]
pub struct Links<'a> {
    pub products: Vec<Entity<'a>>,
    all_shapes: Vec<Entity<'a>>,
    /// The representations of each product definition or usage.
    pub shapes: Lookup<Entity<'a>>,
    /// The representations of each product definition's aspects.
    pub aspects: Lookup<Entity<'a>>,
    /// The product definition whose own shape each representation is.
    shown: HashMap<u64, Entity<'a>>,
    /// The representations that share a representation's coordinates.
    joined: Lookup<Entity<'a>>,
    /// The relationships that place another representation in this one, outside any usage.
    pub nested: Lookup<Entity<'a>>,
    /// The usages within each product definition.
    pub usages: Lookup<Entity<'a>>,
    /// The relationships that place each usage.
    pub placements: Lookup<Entity<'a>>,
    /// The documents of each product definition or representation.
    pub documents: Lookup<Entity<'a>>,
    /// The names given to each document.
    pub file_names: Lookup<&'a str>,
    /// The products that each product definition is made from.
    pub stock: Lookup<Entity<'a>>,
    /// `None` while everything is to be read, stock included.
    pub hidden: Option<Hidden>,
    /// The first product that has each representation or item.
    pub owners: HashMap<u64, Entity<'a>>,
}

pub const WITH_TRANSFORMATION: &str = "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION";
const MADE_FROM: &str = "MAKE_FROM_USAGE_OPTION";

pub fn is_product(kind: &str) -> bool {
    matches!(kind, "PRODUCT_DEFINITION" | "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS")
}

fn is_usage(kind: &str) -> bool {
    matches!(kind, "NEXT_ASSEMBLY_USAGE_OCCURRENCE" | "QUANTIFIED_ASSEMBLY_COMPONENT_USAGE")
}

/// The two representations of a relationship.
pub fn related(relationship: Entity) -> Result<[Entity; 2], Error> {
    let relationship = relationship.as_supertype("REPRESENTATION_RELATIONSHIP");
    Ok([relationship.entity(2)?, relationship.entity(3)?])
}

pub fn items_of(representation: Entity) -> Result<Vec<Entity>, Error> {
    let representation = representation.as_supertype("REPRESENTATION");
    let items = representation.list(1).unwrap_or(&[]).iter();
    items.filter(|item| **item != Value::Unset).map(|item| representation.follow(item)).collect()
}

impl<'a> Links<'a> {
    pub fn gather(file: &'a Exchange) -> Self {
        let structural = |kind: &str| {
            ["_REPRESENTATION", "_RELATIONSHIP", "_REFERENCE", "_IDENTIFICATION_ASSIGNMENT"]
                .iter()
                .any(|ending| kind.ends_with(ending) && kind != "DEFINITIONAL_REPRESENTATION")
                || kind == WITH_TRANSFORMATION
                || is_product(kind)
                || is_usage(kind)
                || kind == MADE_FROM
        };
        let entities = exchange::select(file, structural);
        let mut links = Self::default();
        for &entity in &entities {
            // Writers leave dangling references in product data that has no bearing on shape.
            let _ = links.note(entity);
        }
        let of_usages: HashSet<u64> = links.placements.values().flatten().map(|it| it.id).collect();
        for entity in entities.into_iter().filter(|entity| !of_usages.contains(&entity.id)) {
            let placed = entity.is(WITH_TRANSFORMATION);
            if (placed || entity.is("SHAPE_REPRESENTATION_RELATIONSHIP"))
                && let Ok([first, second]) = related(entity)
            {
                if placed {
                    links.nested.entry(second.id).or_default().push(entity);
                } else {
                    links.joined.entry(first.id).or_default().push(second);
                    links.joined.entry(second.id).or_default().push(first);
                }
            }
        }
        links
    }

    fn note(&mut self, entity: Entity<'a>) -> Result<(), Error> {
        let add = |lookup: &mut Lookup<_>, key: Entity, value| {
            lookup.entry(key.id).or_default().push(value);
        };
        match entity.kind() {
            "SHAPE_DEFINITION_REPRESENTATION" | "PROPERTY_DEFINITION_REPRESENTATION" => {
                let (property, representation) = (entity.entity(0)?, entity.entity(1)?);
                let subject = property.entity(2)?;
                if subject.is("DOCUMENT_FILE") {
                    add(&mut self.documents, representation, subject);
                } else if property.is("PRODUCT_DEFINITION_SHAPE") {
                    add(&mut self.shapes, subject, representation);
                    self.shown.insert(representation.id, subject);
                } else if subject.is("SHAPE_ASPECT") {
                    add(&mut self.aspects, subject.entity(2)?.entity(2)?, representation);
                }
            }
            "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION" => {
                add(&mut self.placements, entity.entity(1)?.entity(2)?, entity.entity(0)?);
            }
            "APPLIED_DOCUMENT_REFERENCE" => {
                for subject in entity.entities(2)? {
                    add(&mut self.documents, subject, entity.entity(0)?);
                }
            }
            "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT" => {
                for document in entity.entities(3)? {
                    self.file_names.entry(document.id).or_default().extend(entity.text(0));
                }
            }
            MADE_FROM => add(&mut self.stock, entity.entity(3)?, entity.entity(4)?),
            kind if is_product(kind) => {
                self.products.push(entity);
                for document in entity.entities(4).unwrap_or_default() {
                    add(&mut self.documents, entity, document);
                }
            }
            _ if entity.kinds().any(is_usage) => {
                let usage = entity.as_supertype("PRODUCT_DEFINITION_RELATIONSHIP");
                add(&mut self.usages, usage.entity(3)?, usage);
            }
            _ if entity.kinds().any(|kind| kind.ends_with("SHAPE_REPRESENTATION")) => {
                self.all_shapes.push(entity);
            }
            _ => {}
        }
        Ok(())
    }

    /// One of each joined set of shapes.
    pub fn separate_shapes(&self) -> Vec<Entity<'a>> {
        let mut seen = HashSet::new();
        let mut tops = self.all_shapes.clone();
        tops.retain(|&shape| {
            let new = !seen.contains(&shape.id);
            if new {
                seen.extend(self.representations(shape).iter().map(|joined| joined.id));
            }
            new
        });
        tops
    }

    /// The representations that make up a product's shape, or that are joined to a shape.
    pub fn representations(&self, entity: Entity<'a>) -> Vec<Entity<'a>> {
        let mut found = match is_product(entity.kind()) {
            true => look_up(&self.shapes, entity).collect(),
            false => vec![entity],
        };
        let mut seen: HashSet<u64> = found.iter().map(|representation| representation.id).collect();
        // An assembly may join its shape to those of its components, which stay apart all the same.
        let is_assembly = |product: Entity| self.usages.contains_key(&product.id);
        let foreign = |shape: Entity| {
            let product = self.shown.get(&shape.id).filter(|it| is_product(it.kind()));
            product.is_some_and(|&product| is_assembly(product) || is_assembly(entity))
        };
        let mut next = 0;
        while let Some(&representation) = found.get(next) {
            found.extend(
                look_up(&self.joined, representation)
                    .filter(|&it| !foreign(it) && seen.insert(it.id)),
            );
            next += 1;
        }
        found
    }

    /// The component that stands for `representation` when `parent` places it.
    pub fn owner(&self, representation: Entity<'a>, parent: Entity) -> Entity<'a> {
        let owner = self.owners.get(&representation.id).filter(|owner| owner.id != parent.id);
        owner.copied().unwrap_or(representation)
    }
}
