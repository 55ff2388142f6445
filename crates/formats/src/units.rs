//! The units of length that files declare.

use akin3d_mesh::Unit;

use crate::Error;

/// The length of `unit` in millimetres, which 3MF and AMF mean when they name none.
pub(crate) fn millimetres(unit: Option<String>) -> Result<f64, Error> {
    let name = unit.unwrap_or_default().trim().to_lowercase().replace("metre", "meter");
    Ok(match name.trim_end_matches('s') {
        "micron" | "micrometer" => 0.001,
        "" | "millimeter" | "mm" => 1.0,
        "centimeter" => 10.0,
        "inch" => 25.4,
        "foot" | "feet" => 304.8,
        "meter" => 1000.0,
        _ => return Err(Error::damaged(format!("its unit {name:?} is unknown"))),
    })
}

/// The unit that is `metres` long, if that is a length.
pub(crate) fn of_metres(metres: f64) -> Unit {
    let plausible = (1e-18..1e18).contains(&metres);
    if plausible { Unit::Millimetres(1000.0 * metres) } else { Unit::Undeclared }
}
