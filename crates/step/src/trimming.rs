//! Bounded curves and surfaces that stand alone, as surface models without topology have them.

use glam::DVec3;
use stepmesh::internals::{Curve, Surface};

use crate::exchange::{Entity, as_number};
use crate::units::Units;
use crate::{Error, curve, placement};

/// A curve from one end to the other.
pub struct Arc {
    pub curve: Curve,
    pub ends: [DVec3; 2],
    /// Whether the curve's parameter grows on the way.
    pub forward: bool,
}

/// A trimmed curve, or the whole of a curve that has ends or is closed.
pub fn arc(mut entity: Entity, units: Units) -> Result<Arc, Error> {
    if let Some(wrapper) = curve::on_surface(entity) {
        entity = wrapper.entity(wrapper.counted_back(3))?;
    }
    let (curve, forward) = curve::read(entity, None, units)?;
    let at = |parameter| DVec3::from(curve.point(parameter));
    let end = |trim| -> Result<DVec3, Error> {
        let choices = entity.list(trim)?;
        if let Some(point) = choices.iter().find_map(|choice| entity.follow(choice).ok()) {
            return placement::point(point, units);
        }
        let parameter =
            choices.iter().find_map(as_number).ok_or_else(|| entity.invalid("no trim"))?;
        Ok(at(parameter * parameter_unit(&curve, entity.entity(1)?, units)?))
    };
    let ends = match entity.kind() {
        "TRIMMED_CURVE" => [end(2)?, end(3)?],
        _ => <[f64; 2]>::from(curve.param_range()).map(at),
    };
    match ends.iter().all(|end| end.is_finite()) {
        true => Ok(Arc { curve, ends, forward }),
        false => Err(entity.invalid("a boundary curve without ends")),
    }
}

/// What one unit of the file's parameter is in that of `curve`, which was read from `entity`.
fn parameter_unit(curve: &Curve, entity: Entity, units: Units) -> Result<f64, Error> {
    Ok(match curve {
        Curve::Line { .. } => vector_length(entity.entity(2)?, units)?,
        Curve::Circle { .. } | Curve::Ellipse { .. } => units.angle_rad,
        Curve::Nurbs(_) => 1.0,
    })
}

fn vector_length(vector: Entity, units: Units) -> Result<f64, Error> {
    Ok(vector.number(2)? * units.length_mm)
}

/// The range of each parameter of `surface`, which was read from a rectangular trimmed surface.
pub fn rectangle(entity: Entity, surface: &Surface, units: Units) -> Result<[[f64; 2]; 2], Error> {
    let (basis, length, angle) = (entity.entity(1)?, units.length_mm, units.angle_rad);
    let scales = match surface {
        Surface::Plane(_) => [length, length],
        Surface::Cylinder { .. } | Surface::Cone { .. } => [angle, length],
        Surface::Sphere { .. } | Surface::Torus { .. } => [angle, angle],
        Surface::Nurbs(_) => [1.0, 1.0],
        Surface::Extrusion { curve, .. } => [
            parameter_unit(curve, basis.entity(1)?, units)?,
            vector_length(basis.entity(2)?, units)?,
        ],
        Surface::Revolution { curve, .. } => {
            [angle, parameter_unit(curve, basis.entity(1)?, units)?]
        }
        Surface::Offset { .. } => return Err(basis.unsupported()),
    };
    let periods = <[_; 2]>::from(surface.period());
    let range = |axis: usize| -> Result<[f64; 2], Error> {
        let mut range = [entity.number(2 + 2 * axis)?, entity.number(3 + 2 * axis)?];
        if !entity.flag(6 + axis) {
            range.reverse();
        }
        let [from, to] = range.map(|value| value * scales[axis]);
        Ok(match periods[axis] {
            Some(period) if to <= from => [from, to + period],
            Some(period) => [from, to.min(from + period)],
            None => [from.min(to), from.max(to)],
        })
    };
    Ok([range(0)?, range(1)?])
}
