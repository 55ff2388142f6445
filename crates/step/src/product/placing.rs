//! The two ways in which a file says where one shape lies in another.

use glam::DAffine3;
use stepmesh::p21::Value;

use super::links::{Links, WITH_TRANSFORMATION, related};
use crate::exchange::Entity;
use crate::units::{self, Units};
use crate::{Error, placement};

impl Links<'_> {
    /// The map from the coordinates of `child` to those of `parent` that `link` states.
    pub fn place(&self, link: Entity, parent: Entity, child: Entity) -> Result<DAffine3, Error> {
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
pub fn mapping(mapped: Entity, units: Units) -> Result<(Entity, DAffine3), Error> {
    let map = mapped.entity(mapped.counted_back(2))?;
    let source = map.entity(1)?;
    let origin = placement::transform(map.entity(0)?, units::of(source)?)?;
    let target = placement::transform(mapped.entity(mapped.counted_back(1))?, units)?;
    Ok((source, target * origin.inverse()))
}
