//! PLY, the Stanford polygon format, as text and in both byte orders.

mod binary;
mod header;
mod values;

use std::borrow::Cow;

use akin3d_mesh::Scene;
use glam::DVec3;

use self::binary::Binary;
use self::header::{Element, Encoding, Role};
use self::values::{RESTART, Values};
use crate::Error;
use crate::error::POINT_CLOUD;
use crate::huge_pages::vec_for;
use crate::surface::{Faces, Points};
use crate::text::{self, Cursor};

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    // Binary records must not go through a text decoder.
    let raw = bytes.trim_ascii_start().first().is_some_and(u8::is_ascii);
    let text = if raw { Cow::from("") } else { text::decode(bytes) };
    let mut cursor = Cursor::new(if raw { bytes } else { text.as_bytes() });
    let mut textures = Vec::new();
    let (encoding, elements) = header::read(&mut cursor, &mut textures)?;
    require_mesh(&elements)?;
    let scene = match encoding {
        Encoding::Text => read_elements(cursor, &elements),
        Encoding::Binary { .. } if !raw => Err(Error::damaged("binary PLY was saved as text")),
        Encoding::Binary { big_endian: true } => {
            read_elements(Binary::<true>(cursor.rest()), &elements)
        }
        Encoding::Binary { big_endian: false } => {
            read_elements(Binary::<false>(cursor.rest()), &elements)
        }
    }?;
    Ok(Scene { textures, ..scene })
}

fn require_mesh(elements: &[Element]) -> Result<(), Error> {
    let filled = || elements.iter().filter(|element| element.count > 0);
    let has = |role| filled().flat_map(|element| &element.properties).any(|p| p.role == role);
    if elements.iter().filter(|element| element.name == "vertex").count() > 1 {
        Err(Error::damaged("it has two lists of vertices"))
    } else if has(Role::Polygon) || has(Role::Strips) {
        let placed = (0..3).all(|axis| has(Role::Coordinate(axis)));
        placed.then_some(()).ok_or_else(|| Error::damaged("it has no vertices with x, y and z"))
    } else if filled().any(|element| element.name == "face") {
        Err(Error::damaged("its faces have no list named vertex_indices"))
    } else {
        Err(POINT_CLOUD)
    }
}

fn read_elements(mut values: impl Values, elements: &[Element]) -> Result<Scene, Error> {
    let room = |name| {
        let count = elements.iter().find(|element| element.name == name).map_or(0, |e| e.count);
        count.min(values.bytes_left() as u64 / 6) as usize
    };
    let (vertex_room, mut faces) = (room("vertex"), Faces::with_capacity(room("face")));
    let (mut points, mut f32_points, mut corners) = (Vec::new(), None, Vec::new());
    // What follows the last vertex and face is not needed, so it may be missing or wrong.
    let needed = |element: &Element| element.properties.iter().any(|p| p.role != Role::Other);
    let last = elements.iter().rposition(needed).unwrap_or_default();
    for element in elements[..=last].iter().filter(|element| !element.properties.is_empty()) {
        let is_vertex = element.name == "vertex";
        if is_vertex {
            f32_points = values.usual_vertices(element);
            if f32_points.is_some() {
                continue;
            }
            points = vec_for(vertex_room);
        }
        let done = values.usual_faces(element, &mut faces.triangles);
        for _ in done.unwrap_or_default()..element.count {
            let mut point = [0.0; 3];
            for property in &element.properties {
                let scalar = property.scalar;
                let length = property.length.map_or(Ok(1), |length| values.index(length))?;
                match property.role {
                    Role::Coordinate(axis) => point[axis] = values.number(scalar)?,
                    Role::Other => values.skip(scalar, length)?,
                    Role::Polygon if length == 3 => {
                        let mut index = || values.index(scalar);
                        faces.triangles.push([index()?, index()?, index()?]);
                    }
                    Role::Polygon | Role::Strips => {
                        corners.clear();
                        for _ in 0..length {
                            corners.push(values.index(scalar)?);
                        }
                        if property.role == Role::Polygon {
                            faces.polygon(&corners);
                        } else {
                            corners.split(|&i| i == RESTART).for_each(|strip| faces.strip(strip));
                        }
                    }
                }
            }
            values.end_record();
            if is_vertex {
                points.push(DVec3::from(point));
            }
        }
    }
    let (mesh, partial) =
        faces.into_mesh(f32_points.map_or(Points::Shared(&points), Points::Own))?;
    Ok(Scene { rounding: values.precision().rounding(&mesh), partial, ..mesh.into() })
}
