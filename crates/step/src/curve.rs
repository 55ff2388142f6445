//! Curves, with those that `stepmesh` lacks restated exactly as B-splines.

use glam::{DAffine3, DVec3};
use stepmesh::internals::{Curve, Nurbs1, decode_curve};

use crate::exchange::Entity;
use crate::units::Units;
use crate::{Error, placement};

/// How many trimmed or surface curves may wrap a curve; more is a cycle.
const MAX_WRAPPERS: usize = 8;

/// The curve, and whether it runs in the entity's direction. `ends` are those of the edge that
/// uses it; a hyperbola or a parabola cannot be read without them.
pub fn read(
    mut entity: Entity,
    ends: Option<[DVec3; 2]>,
    units: Units,
) -> Result<(Curve, bool), Error> {
    let mut forward = true;
    for _ in 0..MAX_WRAPPERS {
        let curve = match (entity.kind(), ends) {
            ("TRIMMED_CURVE", _) => {
                forward ^= !entity.flag(4);
                entity = entity.entity(1)?;
                continue;
            }
            ("POLYLINE", _) => polyline(entity, units)?,
            ("HYPERBOLA", Some(ends)) => hyperbola(entity, ends, units)?,
            ("PARABOLA", Some(ends)) => parabola(entity, ends, units)?,
            _ => {
                if let Some(wrapper) = on_surface(entity) {
                    entity = wrapper.entity(wrapper.counted_back(3))?;
                    continue;
                }
                decode_curve(entity.file, entity.id, units)
                    .map_err(|error| Error::in_entity(entity.id, error))?
            }
        };
        return Ok((curve, forward));
    }
    Err(entity.invalid("a curve is defined by itself"))
}

/// The entity as a curve on a surface, whose curve in space is all that is read.
pub fn on_surface(entity: Entity) -> Option<Entity> {
    ["SURFACE_CURVE", "SEAM_CURVE", "INTERSECTION_CURVE", "BOUNDED_SURFACE_CURVE"]
        .into_iter()
        .find_map(|kind| entity.as_type(kind))
}

fn polyline(entity: Entity, units: Units) -> Result<Curve, Error> {
    let corner = |point| Ok(placement::point(point, units)?.extend(1.0).to_array());
    let ctrl = entity.entities(1)?.into_iter().map(corner).collect::<Result<Vec<_>, Error>>()?;
    if ctrl.len() < 2 {
        return Err(entity.invalid("a polyline needs two points"));
    }
    let last = ctrl.len() - 1;
    let knots = [0].into_iter().chain(0..=last).chain([last]).map(|knot| knot as f64).collect();
    Ok(Curve::Nurbs(Nurbs1 { degree: 1, knots, ctrl }))
}

/// A conic's axes, and how far `ends` lie along its second axis, lower first.
fn conic(entity: Entity, ends: [DVec3; 2], units: Units) -> Result<(DAffine3, [f64; 2]), Error> {
    let axes = placement::transform(entity.entity(1)?, units)?;
    let [a, b] = ends.map(|end| (end - axes.translation).dot(axes.y_axis));
    Ok((axes, [a.min(b), a.max(b)]))
}

fn hyperbola(entity: Entity, ends: [DVec3; 2], units: Units) -> Result<Curve, Error> {
    let (axes, heights) = conic(entity, ends, units)?;
    let (a, b) = (entity.number(2)? * units.length_mm, entity.number(3)? * units.length_mm);
    let [from, to] = heights.map(|height| (height / b).asinh());
    let at = |t: f64| DVec3::new(a * t.cosh(), b * t.sinh(), 0.0);
    let weight = ((to - from) / 2.0).cosh();
    conic_arc(entity, axes, [at(from), at(from.midpoint(to)) / weight, at(to)], weight)
}

fn parabola(entity: Entity, ends: [DVec3; 2], units: Units) -> Result<Curve, Error> {
    let (axes, heights) = conic(entity, ends, units)?;
    let focal = entity.number(2)? * units.length_mm;
    let [from, to] = heights.map(|height| height / (2.0 * focal));
    let blossom = |s: f64, t: f64| focal * DVec3::new(s * t, s + t, 0.0);
    conic_arc(entity, axes, [blossom(from, from), blossom(from, to), blossom(to, to)], 1.0)
}

/// The rational quadratic Bézier curve whose middle control point has `weight`.
fn conic_arc(
    entity: Entity,
    axes: DAffine3,
    control: [DVec3; 3],
    weight: f64,
) -> Result<Curve, Error> {
    let ctrl: Vec<_> = (control.into_iter().zip([1.0, weight, 1.0]))
        .map(|(point, weight)| (axes.transform_point3(point).extend(1.0) * weight).to_array())
        .collect();
    if !ctrl.as_flattened().iter().all(|number| number.is_finite()) {
        return Err(entity.invalid("a conic without a size"));
    }
    Ok(Curve::Nurbs(Nurbs1 { degree: 2, knots: vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0], ctrl }))
}
