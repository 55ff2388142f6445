//! The dimensions of a library's shapes.

use akin3d_mesh::Calipers;
use akin3d_mesh::glam::DVec3;

/// A shape's stored widths or, until an upgraded library is scanned, those of its box. An imported
/// row has neither.
pub(crate) fn calipers(widths: [f32; 3], extents: [f64; 3]) -> Option<Calipers> {
    let of_box = || Calipers::of_box(DVec3::from(extents).as_vec3());
    Some(if widths[0] > 0.0 { Calipers(widths) } else { of_box() }).filter(|it| it.0[0] > 0.0)
}
