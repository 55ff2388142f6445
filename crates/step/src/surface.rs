//! Surfaces, with those that `stepmesh` lacks restated as ones that it has.

use std::f64::consts::FRAC_PI_2;

use stepmesh::internals::{Surface, decode_surface};

use crate::exchange::Entity;
use crate::units::Units;
use crate::{Error, curve, placement};

/// How many trimmed or offset surfaces may wrap a surface; more is a cycle.
const MAX_WRAPPERS: usize = 4;

/// The surface, and whether its normal is the entity's.
pub fn read(entity: Entity, units: Units) -> Result<(Surface, bool), Error> {
    unwrap(entity, units, MAX_WRAPPERS)
}

fn unwrap(entity: Entity, units: Units, wrappers: usize) -> Result<(Surface, bool), Error> {
    let basis = || match wrappers.checked_sub(1) {
        Some(left) => unwrap(entity.entity(1)?, units, left),
        None => Err(entity.invalid("a surface is defined by itself")),
    };
    let length = |at| entity.number(at).map(|number| number * units.length_mm);
    Ok(match entity.kind() {
        // A face's own edges trim it.
        "RECTANGULAR_TRIMMED_SURFACE" => {
            let (surface, agrees) = basis()?;
            (surface, agrees == (entity.flag(6) == entity.flag(7)))
        }
        "CURVE_BOUNDED_SURFACE" => basis()?,
        "OFFSET_SURFACE" => {
            let (surface, agrees) = basis()?;
            let distance = if agrees { length(2)? } else { -length(2)? };
            (Surface::Offset { basis: Box::new(surface), distance }, agrees)
        }
        "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => {
            let frame = placement::frame(placement::transform(entity.entity(1)?, units)?);
            // A negative major radius turns the normal of the inner, lemon-shaped sheet outwards.
            let (major, minor) = (length(2)?, length(3)?);
            let major = if entity.flag(4) { major } else { -major };
            match major < -minor {
                true => (Surface::Torus { frame, major: -major, minor }, false),
                false => (Surface::Torus { frame, major, minor }, true),
            }
        }
        "CONICAL_SURFACE" => {
            let mut axes = placement::transform(entity.entity(1)?, units)?;
            let mut half_angle = entity.number(3)? * units.angle_rad;
            if half_angle.abs() > FRAC_PI_2 {
                // No cone opens so far: the writer meant degrees and did not say so.
                half_angle = half_angle.to_radians();
            }
            if half_angle < 0.0 {
                (axes.y_axis, axes.z_axis) = (-axes.y_axis, -axes.z_axis);
            }
            let (frame, half_angle) = (placement::frame(axes), half_angle.abs());
            (Surface::Cone { frame, r: length(2)?, half_angle }, true)
        }
        "SURFACE_OF_LINEAR_EXTRUSION" => {
            let (curve, forward) = curve::read(entity.entity(1)?, None, units)?;
            let dir = placement::direction(entity.entity(2)?.entity(1)?)?.to_array();
            (Surface::Extrusion { curve, dir }, forward)
        }
        "SURFACE_OF_REVOLUTION" => {
            let (curve, forward) = curve::read(entity.entity(1)?, None, units)?;
            let axis = placement::frame(placement::transform(entity.entity(2)?, units)?);
            (Surface::Revolution { curve, axis_origin: axis.origin, axis_dir: axis.z }, forward)
        }
        _ => {
            let surface = decode_surface(entity.file, entity.id, units);
            (surface.map_err(|error| Error::in_entity(entity.id, error))?, true)
        }
    })
}
