//! STL, binary and text.

use akin3d_mesh::{Mesh, Scene};
use glam::{DVec3, Vec3};

use crate::{
    Error, huge_pages, limits,
    precision::Precision,
    surface::{self, Faces, LARGEST},
    text::{self, Cursor},
};

const HEADER: usize = 84;
/// A normal, three corners and a colour word.
type Facet = [u8; 50];

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    let binary = bytes
        .split_first_chunk::<HEADER>()
        .map(|(&[.., a, b, c, d], body)| (u32::from_le_bytes([a, b, c, d]) as usize, body));
    match binary {
        Some((count, body)) if body.len() as u64 == count as u64 * 50 || !is_text(bytes) => {
            read_binary(count, body)
        }
        None if !is_text(bytes) => Err(Error::cut_off("it is shorter than an STL header")),
        _ => read_text(text::decode(bytes).as_bytes()),
    }
}

/// The word `solid` proves nothing: binary headers start with it, and some text lacks it.
fn is_text(bytes: &[u8]) -> bool {
    let head = text::decode(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    let past_header = head.as_bytes().get(HEADER..).unwrap_or_default();
    !head.contains('\0') || memchr::memmem::find(past_header, b"vertex").is_some()
}

/// The normal and the three corners.
#[inline(always)]
fn vectors(facet: &Facet) -> [Vec3; 4] {
    let numbers = facet.as_chunks::<4>().0;
    let number = |index: usize| f32::from_le_bytes(numbers[index]);
    let vector = |x: usize| Vec3::new(number(x), number(x + 1), number(x + 2));
    [vector(0), vector(3), vector(6), vector(9)]
}

#[inline(always)]
fn is_finite(facet: &Facet) -> bool {
    let coordinates = facet[12..48].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    coordinates.fold(true, |finite, coordinate| finite & (coordinate.abs() < LARGEST as f32))
}

fn read_binary(count: usize, body: &[u8]) -> Result<Scene, Error> {
    limits::check_triangles(count as u64)?;
    let (mut facets, spare) = body.as_chunks();
    let held = facets.len();
    let cut_off =
        || Error::cut_off(format!("its header counts {count} triangles but it holds {held}"));
    if held < count && !spare.is_empty() {
        return Err(cut_off());
    }
    if held > count && !are_facets(&facets[count..]) {
        facets = &facets[..count];
    }
    limits::check_triangles(facets.len() as u64)?;

    let origin = facets.iter().find(|facet| is_finite(facet)).map_or(Vec3::ZERO, |f| vectors(f)[1]);
    let mut corners = huge_pages::vec_for(facets.len());
    for facet in facets {
        if is_finite(facet) {
            let [_, a, b, c] = vectors(facet);
            corners.push([a - origin, b - origin, c - origin]);
        }
    }
    let triangles = (0..corners.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    let triangles = huge_pages::collect(triangles);
    let partial = corners.len() < facets.len();
    let mesh = Mesh { origin: origin.as_dvec3(), vertices: corners.into_flattened(), triangles };
    if held < count && !is_closed(&mesh) {
        return Err(cut_off());
    }
    Ok(Scene { rounding: Precision::Float.rounding(&mesh), partial, ..mesh.into() })
}

/// Whether the bytes past the header's count are more facets, rather than padding or a trailer.
fn are_facets(records: &[Facet]) -> bool {
    let plausible = records.iter().filter(|facet| {
        let [normal, a, b, c] = vectors(facet).map(|vector| vector.as_dvec3());
        let Some(true_normal) = (b - a).cross(c - a).try_normalize() else { return false };
        let stated = normal.try_normalize().unwrap_or(true_normal);
        let sized = normal == DVec3::ZERO || normal.is_normalized();
        let along = stated.dot(true_normal).abs() > 0.9999;
        (sized || along && !facet.is_ascii()) && is_finite(facet)
    });
    2 * plausible.count() > records.len()
}

/// Tells a whole model with a wrong count or no last line from one that was cut between facets:
/// the area vectors of a closed surface cancel.
fn is_closed(mesh: &Mesh) -> bool {
    let (sum, area) = mesh.corners().fold((DVec3::ZERO, 0.0), |(sum, area), corners| {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        (sum + normal, area + normal.length())
    });
    area > 0.0 && sum.length() < 1e-9 * area
}

fn read_text(text: &[u8]) -> Result<Scene, Error> {
    let mut cursor = Cursor::new(text);
    // A facet takes about 200 bytes.
    let mut points = huge_pages::vec_for(text.len() / 64);
    let mut solids = Vec::new();
    let mut solid = (String::new(), Faces::default());
    let mut corners = Vec::new();
    let (mut started, mut ended) = (false, false);
    while cursor.more() {
        let word = cursor.word();
        let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
        if is(b"vertex") {
            corners.push(points.len() as u32);
            points.push(cursor.point()?);
            ended = false;
        } else if is(b"endloop") || is(b"endfacet") || is(b"facet") {
            if matches!(corners.len(), 1 | 2) {
                return Err(cursor.expected("a facet's third vertex"));
            }
            solid.1.polygon(&corners);
            corners.clear();
            if is(b"facet") {
                cursor.skip_to([b'v', b'V', b'#']);
            }
        } else if is(b"solid") {
            // Some writers close with "end solid".
            ended = started;
            started = true;
            solids.push(std::mem::replace(&mut solid, (cursor.line(), Faces::default())));
        } else if is(b"endsolid") {
            cursor.skip_line();
            ended = true;
        }
    }
    if !started && points.is_empty() {
        return Err(Error::damaged("it is cut off in its header, or is text with no STL keywords"));
    }
    if !corners.is_empty() {
        return Err(Error::cut_off("it ends inside a facet"));
    }
    solids.push(solid);
    let scene = surface::scene(&points, solids, cursor.precision())?;
    if !ended && !scene.parts.last().is_some_and(|last| is_closed(&last.mesh)) {
        return Err(Error::cut_off("it has no \"endsolid\" and its surface is open"));
    }
    Ok(scene)
}
