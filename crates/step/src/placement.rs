//! Points, directions and coordinate systems (ISO 10303-42), in millimetres.

use glam::{DAffine3, DVec3};
use stepmesh::internals::Frame;
use stepmesh::p21::Value;

use crate::Error;
use crate::exchange::{Entity, as_number};
use crate::units::Units;

/// Two or three numbers as a vector.
pub fn coordinates(values: &[Value]) -> Option<DVec3> {
    match values {
        [x, y] => Some(DVec3::new(as_number(x)?, as_number(y)?, 0.0)),
        [x, y, z] => Some(DVec3::new(as_number(x)?, as_number(y)?, as_number(z)?)),
        _ => None,
    }
}

fn vector(entity: Entity, kind: &str) -> Result<DVec3, Error> {
    let typed = entity.as_type(kind).ok_or_else(|| entity.invalid(&format!("expected {kind}")))?;
    coordinates(typed.list(typed.counted_back(1))?)
        .ok_or_else(|| entity.invalid("expected three finite numbers"))
}

pub fn point(entity: Entity, units: Units) -> Result<DVec3, Error> {
    Ok(vector(entity, "CARTESIAN_POINT")? * units.length_mm)
}

pub fn direction(entity: Entity) -> Result<DVec3, Error> {
    vector(entity, "DIRECTION")?.try_normalize().ok_or_else(|| entity.invalid("a zero direction"))
}

fn optional_direction(entity: Entity, at: usize) -> Result<Option<DVec3>, Error> {
    entity.optional(at)?.map(direction).transpose()
}

fn right_handed(origin: DVec3, z: Option<DVec3>, x: Option<DVec3>) -> DAffine3 {
    let z = z.unwrap_or(DVec3::Z);
    let across = |axis: DVec3| Some(axis.reject_from_normalized(z)).filter(|x| x.length() > 1e-9);
    let x = x.and_then(across).or_else(|| across(DVec3::X)).unwrap_or(DVec3::Y).normalize();
    DAffine3::from_cols(x, z.cross(x), z, origin)
}

/// The map from the coordinates of an axis placement or a transformation operator to those of
/// the representation that holds it. Only an operator can scale or mirror.
pub fn transform(entity: Entity, units: Units) -> Result<DAffine3, Error> {
    match entity.kind() {
        "AXIS2_PLACEMENT_3D" | "AXIS1_PLACEMENT" => Ok(right_handed(
            point(entity.entity(1)?, units)?,
            optional_direction(entity, 2)?,
            optional_direction(entity, 3)?,
        )),
        "CARTESIAN_TRANSFORMATION_OPERATOR_3D" => {
            // Writers disagree on how many names come first.
            let [x, y, origin, scale, z] = [5, 4, 3, 2, 1].map(|back| entity.counted_back(back));
            let mut axes = right_handed(
                point(entity.entity(origin)?, units)?,
                optional_direction(entity, z)?,
                optional_direction(entity, x)?,
            );
            if optional_direction(entity, y)?.is_some_and(|y| y.dot(axes.y_axis) < 0.0) {
                axes.y_axis = -axes.y_axis;
            }
            axes.matrix3 *= entity.number(scale).unwrap_or(1.0);
            Ok(axes)
        }
        _ => Err(entity.unsupported()),
    }
}

/// An axis placement as `stepmesh` takes it.
pub fn frame(axes: DAffine3) -> Frame {
    let [x, y, z, origin] = axes.to_cols_array_2d();
    Frame { origin, x, y, z }
}
