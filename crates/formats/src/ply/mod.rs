//! PLY, the Stanford polygon format, as text and in both byte orders.

mod binary;
mod header;
mod values;

use std::borrow::Cow;

use akin3d_mesh::Scene;
use glam::{DVec3, Vec3};

use self::binary::Binary;
use self::header::{Element, Encoding, Role};
use self::values::{RESTART, Values};
use crate::Error;
use crate::huge_pages::vec_for;
use crate::precision::Precision;
use crate::surface::{Faces, Points};
use crate::text::{self, Cursor};

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    let Contents { vertices, f32_vertices, faces, precision, textures } =
        parse(bytes, require_mesh)?;
    let points = f32_vertices.map_or(Points::Shared(&vertices), Points::Own);
    let (mesh, partial) = faces.into_mesh(points)?;
    Ok(Scene { rounding: precision.rounding(&mesh), partial, textures, ..mesh.into() })
}

/// Whether the header lists no faces.
pub(crate) fn is_point_cloud(bytes: &[u8]) -> bool {
    let stop_at_header = |elements: &[Element]| require_mesh(elements).and(Err(Error::Empty));
    matches!(parse(bytes, stop_at_header), Err(Error::PointCloud))
}

pub(crate) fn read_points(bytes: &[u8]) -> Result<Vec<DVec3>, Error> {
    let Contents { vertices, f32_vertices, .. } = parse(bytes, require_coordinates)?;
    Ok(f32_vertices.map_or(vertices, |it| it.into_iter().map(DVec3::from).collect()))
}

/// What the records hold. Vertices of the usual layout are in `f32_vertices`.
struct Contents {
    vertices: Vec<DVec3>,
    f32_vertices: Option<Vec<Vec3>>,
    faces: Faces,
    precision: Precision,
    textures: Vec<String>,
}

/// Reads the records, if `check` accepts the header.
fn parse(bytes: &[u8], check: impl Fn(&[Element]) -> Result<(), Error>) -> Result<Contents, Error> {
    // Binary records must not go through a text decoder.
    let raw = bytes.trim_ascii_start().first().is_some_and(u8::is_ascii);
    let text = if raw { Cow::from("") } else { text::decode(bytes) };
    let mut cursor = Cursor::new(if raw { bytes } else { text.as_bytes() });
    let mut textures = Vec::new();
    let (encoding, elements) = header::read(&mut cursor, &mut textures)?;
    check(&elements)?;
    let contents = match encoding {
        Encoding::Text => read_elements(cursor, &elements),
        Encoding::Binary { .. } if !raw => Err(Error::damaged("binary PLY was saved as text")),
        Encoding::Binary { big_endian: true } => {
            read_elements(Binary::<true>(cursor.rest()), &elements)
        }
        Encoding::Binary { big_endian: false } => {
            read_elements(Binary::<false>(cursor.rest()), &elements)
        }
    }?;
    Ok(Contents { textures, ..contents })
}

fn has(elements: &[Element], role: Role) -> bool {
    let filled = elements.iter().filter(|element| element.count > 0);
    filled.flat_map(|element| &element.properties).any(|property| property.role == role)
}

fn require_coordinates(elements: &[Element]) -> Result<(), Error> {
    let placed = (0..3).all(|axis| has(elements, Role::Coordinate(axis)));
    placed.then_some(()).ok_or_else(|| Error::damaged("it has no vertices with x, y and z"))
}

fn require_mesh(elements: &[Element]) -> Result<(), Error> {
    if elements.iter().filter(|element| element.name == "vertex").count() > 1 {
        Err(Error::damaged("it has two lists of vertices"))
    } else if has(elements, Role::Polygon) || has(elements, Role::Strips) {
        require_coordinates(elements)
    } else if elements.iter().any(|element| element.count > 0 && element.name == "face") {
        Err(Error::damaged("its faces have no list named vertex_indices"))
    } else {
        Err(Error::PointCloud)
    }
}

fn read_elements(mut values: impl Values, elements: &[Element]) -> Result<Contents, Error> {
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
    let (precision, textures) = (values.precision(), Vec::new());
    Ok(Contents { vertices: points, f32_vertices: f32_points, faces, precision, textures })
}
