//! Point clouds. They can be searched for, but have no surface to index.

mod pcd;
mod xyz;

use std::path::Path;

use glam::DVec3;

use crate::kind::has_extension;
use crate::placeholder::refuse_placeholders;
use crate::surface::MAX_COORDINATE;
use crate::{Error, Format, ply};

/// The points in an XYZ or PCD file, or in a PLY file that has no faces; `None` for any other file.
///
/// There is at least one, and all are finite. A scanner marks the pixels that saw nothing with NaN.
pub fn read_points(bytes: &[u8], name: &Path) -> Result<Option<Vec<DVec3>>, Error> {
    let read = match Format::of(name) {
        Ok(Format::Ply) if ply::is_point_cloud(bytes) => ply::read_points,
        _ if has_extension(name, "xyz") => xyz::read,
        _ if has_extension(name, "pcd") => pcd::read,
        _ => return Ok(None),
    };
    refuse_placeholders(bytes)?;
    let mut points = read(bytes)?;
    points.retain(|point| point.abs().cmplt(DVec3::splat(MAX_COORDINATE)).all());
    if points.is_empty() {
        return Err(Error::NoSurface("it holds no points"));
    }
    Ok(Some(points))
}
