//! The units of a representation's numbers.

pub use stepmesh::internals::Units;

use crate::Error;
use crate::exchange::Entity;

/// Real chains are short (foot, inch, millimetre); a longer one is a cycle.
const MAX_CONVERSIONS: usize = 8;

/// The units of the context of `representation`.
pub fn of(representation: Entity) -> Result<Units, Error> {
    assigned_by(representation.as_supertype("REPRESENTATION").optional(2)?)
}

/// The units that `context` assigns; millimetres and radians where it is silent.
pub fn assigned_by(context: Option<Entity>) -> Result<Units, Error> {
    let mut units = Units { length_mm: 1.0, angle_rad: 1.0 };
    let Some(context) = context.and_then(|it| it.as_type("GLOBAL_UNIT_ASSIGNED_CONTEXT")) else {
        return Ok(units);
    };
    for unit in context.entities(context.counted_back(1))? {
        match in_si(unit) {
            Ok((size, "METRE")) => units.length_mm = 1000.0 * size,
            Ok((size, "RADIAN")) => units.angle_rad = size,
            Err(error) if unit.is("LENGTH_UNIT") || unit.is("PLANE_ANGLE_UNIT") => {
                return Err(error);
            }
            _ => {}
        }
    }
    Ok(units)
}

/// The size of `unit` in an SI unit, and the name of that.
fn in_si(mut unit: Entity<'_>) -> Result<(f64, &str), Error> {
    let mut size = 1.0;
    for _ in 0..MAX_CONVERSIONS {
        if let Some(si) = unit.as_type("SI_UNIT") {
            let prefix = si.word(si.counted_back(2)).map_or(Some(0), power_of_ten);
            size *= 10f64.powi(prefix.ok_or_else(|| si.invalid("unknown SI prefix"))?);
            let name = si.word(si.counted_back(1)).filter(|_| size > 0.0 && size.is_finite());
            return Ok((size, name.ok_or_else(|| si.invalid("a unit without a size"))?));
        }
        let converted = unit.as_type("CONVERSION_BASED_UNIT").ok_or_else(|| unit.unsupported())?;
        let measure =
            converted.entity(converted.counted_back(1))?.as_supertype("MEASURE_WITH_UNIT");
        size *= measure.number(0)?;
        unit = measure.entity(1)?;
    }
    Err(unit.invalid("a unit is defined by itself"))
}

fn power_of_ten(prefix: &str) -> Option<i32> {
    Some(match prefix {
        "MEGA" => 6,
        "KILO" => 3,
        "HECTO" => 2,
        "DECA" => 1,
        "DECI" => -1,
        "CENTI" => -2,
        "MILLI" => -3,
        "MICRO" => -6,
        "NANO" => -9,
        "PICO" => -12,
        _ => return None,
    })
}
