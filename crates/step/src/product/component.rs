//! One product's own geometry, and the products that it places.

use std::collections::HashSet;

use glam::DAffine3;

use super::BODIES;
use super::links::{Links, is_product, items_of, look_up, related};
use super::placing::mapping;
use crate::Error;
use crate::exchange::Entity;
use crate::units::{self, Units};

/// A product, or a shape that belongs to no product.
#[derive(Default)]
pub struct Component<'a> {
    pub name: &'a str,
    /// Its own geometry, each item with the units of its representation.
    pub items: Vec<(Entity<'a>, Units)>,
    /// The components that it places, by key.
    pub children: Vec<(u64, DAffine3)>,
    /// The components that it names but does not show: hidden instances, and its stock.
    pub(super) unshown: Vec<u64>,
    /// The files that are said to describe it.
    pub documents: Vec<&'a str>,
}

impl<'a> Links<'a> {
    /// What a product or shape holds itself, and what it places where.
    pub fn component(
        &self,
        entity: Entity<'a>,
    ) -> Result<(Component<'a>, Vec<(Entity<'a>, DAffine3)>), Error> {
        let representations = self.representations(entity);
        let (mut children, mut unplaced) = (Vec::new(), Vec::new());
        let is_hidden = |entity| self.is_hidden(entity);
        let stock = look_up(&self.stock, entity).filter(|_| self.hidden.is_some());
        let mut unshown = Vec::from_iter(stock.map(|it| it.id));
        let mut hidden_instances = HashSet::new();
        let mut with_items = representations.clone();
        for usage in look_up(&self.usages, entity) {
            let child = usage.entity(4)?;
            let link = look_up(&self.placements, usage).next();
            if look_up(&self.shapes, usage).chain(link).chain([usage]).any(is_hidden) {
                hidden_instances.insert(child.id);
                continue;
            }
            match link {
                Some(link) => children.push((child, self.place(link, entity, child)?)),
                None => {
                    unplaced.push(child);
                    with_items.extend(look_up(&self.shapes, usage));
                }
            }
        }
        // Some writers state a placement twice: as a usage and as a mapped item.
        let mut placed: HashSet<u64> = children.iter().map(|(child, _)| child.id).collect();
        placed.extend(&hidden_instances);
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for representation in with_items {
            let units = units::of(representation)?;
            for item in items_of(representation)?.into_iter().filter(|item| seen.insert(item.id)) {
                let is_shown = !is_hidden(representation) && !is_hidden(item);
                let Some(mapped) = item.as_type("MAPPED_ITEM") else {
                    items.extend(is_shown.then_some((item, units)));
                    continue;
                };
                let (source, place) = mapping(mapped, units)?;
                let child = self.owner(source, entity);
                if !is_shown {
                    hidden_instances.insert(child.id);
                } else if !placed.contains(&child.id) {
                    children.push((child, place));
                }
            }
            for link in look_up(&self.nested, representation) {
                let child = self.owner(related(link)?[0], entity);
                if is_hidden(link) {
                    hidden_instances.insert(child.id);
                } else {
                    children.push((child, self.place(link, entity, child)?));
                }
            }
        }
        items.extend(self.bodies_in_aspects(entity)?);
        let placed: HashSet<u64> = children.iter().map(|(child, _)| child.id).collect();
        unplaced
            .retain(|child| !placed.contains(&child.id) && !hidden_instances.contains(&child.id));
        unshown.extend(hidden_instances);
        children.extend(unplaced.into_iter().map(|child| (child, DAffine3::IDENTITY)));

        let documents = (representations.into_iter().chain([entity]))
            .flat_map(|subject| look_up(&self.documents, subject))
            .flat_map(|document| look_up(&self.file_names, document).chain(document.text(0)))
            .collect();
        Ok((
            Component { name: name(entity), items, children: Vec::new(), unshown, documents },
            children,
        ))
    }

    /// A hybrid model has its further bodies as aspects. Most aspects only point into a shape.
    fn bodies_in_aspects(&self, entity: Entity) -> Result<Vec<(Entity<'a>, Units)>, Error> {
        let mut items = Vec::new();
        for aspect in look_up(&self.aspects, entity) {
            for item in items_of(aspect).unwrap_or_default() {
                let is_body = item.kinds().any(|kind| BODIES.contains(&kind));
                if is_body && !self.is_hidden(item) && !self.owners.contains_key(&item.id) {
                    items.push((item, units::of(aspect)?));
                }
            }
        }
        Ok(items)
    }

    fn is_hidden(&self, entity: Entity) -> bool {
        self.hidden.as_ref().is_some_and(|it| it.covers(entity))
    }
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
