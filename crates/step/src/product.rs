//! The product structure: which geometry each product has, and where it places other products.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::DAffine3;
use stepmesh::p21::{Exchange, Value};

use crate::exchange::{self, Entity};
use crate::units::{self, Units};
use crate::{Error, part, placement};

const BODIES: [&str; 4] =
    ["MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP", "SHELL_BASED_SURFACE_MODEL"];

/// A product, or a shape that belongs to no product.
#[derive(Default)]
pub struct Component<'a> {
    pub name: &'a str,
    /// Its own geometry, each item with the units of its representation.
    pub items: Vec<(Entity<'a>, Units)>,
    /// The components that it places, by key.
    pub children: Vec<(u64, DAffine3)>,
    /// The files that are said to describe it.
    pub documents: Vec<&'a str>,
}

/// The components of a file, keyed by their product definition or their representation.
pub fn components(file: &Exchange) -> Result<BTreeMap<u64, Component<'_>>, Error> {
    let mut links = Links::gather(file);
    let of_products = under(links.products.clone(), &mut links)?;
    if has_shape(&of_products) {
        return Ok(of_products);
    }
    let of_shapes = under(links.separate_shapes(), &mut links)?;
    if has_shape(&of_shapes) {
        return Ok(of_shapes);
    }
    // Bodies that belong to no representation are in the units of the file's context.
    let contexts = exchange::select(file, |kind| kind == "GLOBAL_UNIT_ASSIGNED_CONTEXT");
    let units = units::assigned_by(contexts.first().copied())?;
    let bodies = exchange::select(file, |kind| BODIES.contains(&kind));
    let items = bodies.into_iter().map(|body| (body, units)).collect();
    Ok([(0, Component { items, ..Component::default() })].into())
}

fn has_shape(components: &BTreeMap<u64, Component>) -> bool {
    components.values().any(|component| {
        let mut items = component.items.iter();
        !component.documents.is_empty() || items.any(|&(item, _)| part::has_surface(item))
    })
}

/// The `pending` products or shapes as components, with all that they place.
fn under<'a>(
    mut pending: Vec<Entity<'a>>,
    links: &mut Links<'a>,
) -> Result<BTreeMap<u64, Component<'a>>, Error> {
    links.owners.clear();
    let mut components = BTreeMap::new();
    for &top in &pending {
        for representation in links.representations(top) {
            for owned in items_of(representation)?.into_iter().chain([representation]) {
                links.owners.entry(owned.id).or_insert(top);
            }
        }
    }
    while let Some(entity) = pending.pop() {
        if components.contains_key(&entity.id) {
            continue;
        }
        let (mut component, children) = links.component(entity)?;
        component.children = children.iter().map(|&(child, place)| (child.id, place)).collect();
        pending.extend(children.iter().map(|&(child, _)| child));
        components.insert(entity.id, component);
    }
    Ok(components)
}

type Lookup<T> = HashMap<u64, Vec<T>>;

fn look_up<T: Copy>(lookup: &Lookup<T>, entity: Entity) -> impl Iterator<Item = T> {
    lookup.get(&entity.id).into_iter().flatten().copied()
}

/// The relationships of a file, indexed so that they can be followed from the top down.
#[derive(Default)]
struct Links<'a> {
    products: Vec<Entity<'a>>,
    all_shapes: Vec<Entity<'a>>,
    /// The representations of each product definition or usage.
    shapes: Lookup<Entity<'a>>,
    /// The representations of each product definition's aspects.
    aspects: Lookup<Entity<'a>>,
    /// The product definition whose own shape each representation is.
    shown: HashMap<u64, Entity<'a>>,
    /// The representations that share a representation's coordinates.
    joined: Lookup<Entity<'a>>,
    /// The relationships that place another representation in this one, outside any usage.
    nested: Lookup<Entity<'a>>,
    /// The usages within each product definition.
    usages: Lookup<Entity<'a>>,
    /// The relationships that place each usage.
    placements: Lookup<Entity<'a>>,
    /// The documents of each product definition or representation.
    documents: Lookup<Entity<'a>>,
    /// The names given to each document.
    file_names: Lookup<&'a str>,
    /// The first product that has each representation or item.
    owners: HashMap<u64, Entity<'a>>,
}

const WITH_TRANSFORMATION: &str = "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION";

fn is_product(kind: &str) -> bool {
    matches!(kind, "PRODUCT_DEFINITION" | "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS")
}

fn is_usage(kind: &str) -> bool {
    matches!(kind, "NEXT_ASSEMBLY_USAGE_OCCURRENCE" | "QUANTIFIED_ASSEMBLY_COMPONENT_USAGE")
}

/// The two representations of a relationship.
fn related(relationship: Entity) -> Result<[Entity; 2], Error> {
    let relationship = relationship.as_supertype("REPRESENTATION_RELATIONSHIP");
    Ok([relationship.entity(2)?, relationship.entity(3)?])
}

fn items_of(representation: Entity) -> Result<Vec<Entity>, Error> {
    let representation = representation.as_supertype("REPRESENTATION");
    let items = representation.list(1).unwrap_or(&[]).iter();
    items.filter(|item| **item != Value::Unset).map(|item| representation.follow(item)).collect()
}

impl<'a> Links<'a> {
    fn gather(file: &'a Exchange) -> Self {
        let structural = |kind: &str| {
            ["_REPRESENTATION", "_RELATIONSHIP", "_REFERENCE", "_IDENTIFICATION_ASSIGNMENT"]
                .iter()
                .any(|ending| kind.ends_with(ending) && kind != "DEFINITIONAL_REPRESENTATION")
                || kind == WITH_TRANSFORMATION
                || is_product(kind)
                || is_usage(kind)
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
    fn separate_shapes(&self) -> Vec<Entity<'a>> {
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
    fn representations(&self, entity: Entity<'a>) -> Vec<Entity<'a>> {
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
    fn owner(&self, representation: Entity<'a>, parent: Entity) -> Entity<'a> {
        let owner = self.owners.get(&representation.id).filter(|owner| owner.id != parent.id);
        owner.copied().unwrap_or(representation)
    }

    fn component(
        &self,
        entity: Entity<'a>,
    ) -> Result<(Component<'a>, Vec<(Entity<'a>, DAffine3)>), Error> {
        let representations = self.representations(entity);
        let (mut children, mut unplaced) = (Vec::new(), Vec::new());
        let mut with_items = representations.clone();
        for usage in look_up(&self.usages, entity) {
            let child = usage.entity(4)?;
            match look_up(&self.placements, usage).next() {
                Some(link) => children.push((child, self.place(link, entity, child)?)),
                None => {
                    unplaced.push(child);
                    with_items.extend(look_up(&self.shapes, usage));
                }
            }
        }
        // Some writers state a placement twice: as a usage and as a mapped item.
        let placed: HashSet<u64> = children.iter().map(|(child, _)| child.id).collect();
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for representation in with_items {
            let units = units::of(representation)?;
            for item in items_of(representation)?.into_iter().filter(|item| seen.insert(item.id)) {
                let Some(mapped) = item.as_type("MAPPED_ITEM") else {
                    items.push((item, units));
                    continue;
                };
                let (source, place) = mapping(mapped, units)?;
                let child = self.owner(source, entity);
                if !placed.contains(&child.id) {
                    children.push((child, place));
                }
            }
            for link in look_up(&self.nested, representation) {
                let child = self.owner(related(link)?[0], entity);
                children.push((child, self.place(link, entity, child)?));
            }
        }
        // A hybrid model has its further bodies as aspects. Most aspects only point into a shape.
        for aspect in look_up(&self.aspects, entity) {
            for item in items_of(aspect).unwrap_or_default() {
                let is_body = item.kinds().any(|kind| BODIES.contains(&kind));
                if is_body && !self.owners.contains_key(&item.id) {
                    items.push((item, units::of(aspect)?));
                }
            }
        }
        let placed: HashSet<u64> = children.iter().map(|(child, _)| child.id).collect();
        unplaced.retain(|child| !placed.contains(&child.id));
        children.extend(unplaced.into_iter().map(|child| (child, DAffine3::IDENTITY)));

        let documents = (representations.into_iter().chain([entity]))
            .flat_map(|subject| look_up(&self.documents, subject))
            .flat_map(|document| look_up(&self.file_names, document).chain(document.text(0)))
            .collect();
        Ok((Component { name: name(entity), items, children: Vec::new(), documents }, children))
    }

    /// The map from the coordinates of `child` to those of `parent` that `link` states.
    fn place(&self, link: Entity, parent: Entity, child: Entity) -> Result<DAffine3, Error> {
        let Some(placed) = link.as_type(WITH_TRANSFORMATION) else { return Ok(DAffine3::IDENTITY) };
        let [from, to] = related(link)?;
        let operation = placed.entity(placed.counted_back(1))?;
        let forward = if operation.is("ITEM_DEFINED_TRANSFORMATION") {
            let (mut source, mut target) = (operation.entity(2)?, operation.entity(3)?);
            if !holds(from, source) && holds(from, target) && holds(to, source) {
                (source, target) = (target, source);
            }
            placement::transform(target, units::of(to)?)?
                * placement::transform(source, units::of(from)?)?.inverse()
        } else {
            placement::transform(operation, units::of(to)?)?
        };
        // The child should come first, but some writers put the parent there.
        let owned_by = |shape: Entity, product: Entity| {
            self.owners.get(&shape.id).is_some_and(|owner| owner.id == product.id)
        };
        Ok(if owned_by(from, parent) && owned_by(to, child) { forward.inverse() } else { forward })
    }
}

fn holds(representation: Entity, item: Entity) -> bool {
    let items = representation.as_supertype("REPRESENTATION").list(1);
    items.is_ok_and(|items| items.contains(&Value::Ref(item.id)))
}

/// The representation that a mapped item shows, and where.
fn mapping(mapped: Entity, units: Units) -> Result<(Entity, DAffine3), Error> {
    let map = mapped.entity(mapped.counted_back(2))?;
    let source = map.entity(1)?;
    let origin = placement::transform(map.entity(0)?, units::of(source)?)?;
    let target = placement::transform(mapped.entity(mapped.counted_back(1))?, units)?;
    Ok((source, target * origin.inverse()))
}

fn name(entity: Entity<'_>) -> &str {
    let name = if is_product(entity.kind()) {
        let product = entity.entity(2).and_then(|formation| formation.entity(2));
        product.ok().and_then(|product| product.text(1).or(product.text(0)))
    } else {
        entity.as_supertype("REPRESENTATION").text(0)
    };
    name.unwrap_or("")
}
