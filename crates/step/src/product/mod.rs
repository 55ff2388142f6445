//! The product structure: which geometry each product has, and where it places other products.

mod component;
mod links;
mod placing;

use std::collections::{BTreeMap, HashSet};

pub use component::Component;
use links::{Links, items_of};
use stepmesh::p21::Exchange;

use crate::exchange::{self, Entity};
use crate::tally::Tally;
use crate::visibility::Hidden;
use crate::{Error, part, units};

const BODIES: [&str; 4] =
    ["MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP", "SHELL_BASED_SURFACE_MODEL"];

/// The components of a file, keyed by their product definition or their representation.
pub fn components<'a>(
    file: &'a Exchange,
    tally: &mut Tally,
) -> Result<BTreeMap<u64, Component<'a>>, Error> {
    let mut links = Links::gather(file);
    for tops in [|links: &Links<'a>| links.products.clone(), Links::separate_shapes] {
        let tops = tops(&links);
        links.hidden = Some(Hidden::of(file));
        let shown = without_unshown(under(tops.clone(), &mut links)?);
        let hidden = links.hidden.take();
        if has_shape(&shown) {
            tally.incomplete |= hidden.is_some_and(|it| it.is_undecided);
            return Ok(shown);
        }
        // A file that hides all it has is still worth finding.
        let all = under(tops, &mut links)?;
        if has_shape(&all) {
            tally.incomplete = true;
            return Ok(all);
        }
    }
    // Bodies that belong to no representation are in the units of the file's context.
    let contexts = exchange::select(file, |kind| kind == "GLOBAL_UNIT_ASSIGNED_CONTEXT");
    let units = units::assigned_by(contexts.first().copied())?;
    let bodies = exchange::select(file, |kind| BODIES.contains(&kind));
    let hidden = Hidden::of(file);
    let items =
        bodies.into_iter().filter(|&body| !hidden.covers(body)).map(|body| (body, units)).collect();
    Ok([(0, Component { items, ..Component::default() })].into())
}

/// Drops the components that only hidden instances and stock lead to.
fn without_unshown(mut all: BTreeMap<u64, Component>) -> BTreeMap<u64, Component> {
    let reached_from = |mut pending: Vec<u64>| {
        let mut reached = HashSet::new();
        while let Some(key) = pending.pop() {
            if let Some(component) = all.get(&key).filter(|_| reached.insert(key)) {
                pending.extend(component.children.iter().map(|&(child, _)| child));
            }
        }
        reached
    };
    let doubtful = reached_from(all.values().flat_map(|it| it.unshown.clone()).collect());
    let shown = reached_from(all.keys().copied().filter(|it| !doubtful.contains(it)).collect());
    all.retain(|key, _| shown.contains(key));
    all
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
