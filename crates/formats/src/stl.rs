//! STL, binary and text.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use akin3d_mesh::{Mesh, Part, Scene};
use glam::{DVec3, Vec3};

use crate::precision::Precision;
use crate::surface::{self, Faces, MAX_COORDINATE, Points};
use crate::text::{self, Cursor};
use crate::{Error, huge_pages, limits};

const HEADER: usize = 84;
/// Enough facets in a row to rule out chance.
const SAMPLE: usize = 16;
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
        _ => read_text(text::decode(bytes).as_bytes(), &[]),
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
    coordinates.fold(true, |finite, coordinate| finite & (coordinate.abs() < MAX_COORDINATE as f32))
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
    let blank = facets.iter().rev().take_while(|&facet| facet == &[0; 50]).count();
    let ends_blank = blank >= SAMPLE;
    if ends_blank {
        facets = &facets[..facets.len() - blank];
    }
    // Line ends that were converted add bytes, and shift every facet after them.
    let shifted = body.len() > 50 * facets.len()
        && !are_facets(&facets[facets.len().saturating_sub(SAMPLE)..]);

    let first = facets.iter().find(|facet| is_finite(facet)).map_or(Vec3::ZERO, |f| vectors(f)[1]);
    let triangle = |index: usize| [1, 2, 3].map(|corner| vectors(&facets[index])[corner].into());
    let origin = akin3d_mesh::steady_origin(first.into(), facets.len(), triangle).as_vec3();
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
    if (held < count || ends_blank || shifted && count > 0) && !is_closed(&mesh) {
        return Err(match (held < count, ends_blank) {
            (true, _) => cut_off(),
            (_, true) => Error::ends_in_zeros(),
            _ => {
                Error::damaged("its size does not fit its facets, as if it had been copied as text")
            }
        });
    }
    Ok(Scene { rounding: Precision::Float.rounding(&mesh), partial, ..mesh.into() })
}

/// Whether most of `records` are facets, rather than padding, a trailer or noise.
fn are_facets(records: &[Facet]) -> bool {
    let plausible = records.iter().filter(|facet| {
        let [normal, a, b, c] = vectors(facet).map(|vector| vector.as_dvec3());
        if vectors(facet).iter().any(|vector| vector.to_array().iter().any(|x| x.is_subnormal())) {
            return false;
        }
        let Some(true_normal) = (b - a).cross(c - a).try_normalize() else { return false };
        let stated = normal.try_normalize().unwrap_or(true_normal);
        let sized = normal == DVec3::ZERO || normal.is_normalized();
        let along = stated.dot(true_normal).abs() > 0.9999;
        (sized || along && !facet.is_ascii()) && is_finite(facet)
    });
    2 * plausible.count() > records.len()
}

/// Whether the surface is closed, which tells a complete model with a wrong count or no last line
/// from a truncated one. Every edge of a closed surface occurs twice, so the XOR of hashes is 0.
fn is_closed(mesh: &Mesh) -> bool {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let edges = mesh.corners().flat_map(|corners| {
        // Adding zero makes -0 and 0 the same bits.
        let [a, b, c] = corners.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        [(a, b), (b, c), (c, a)]
    });
    let hashes = edges.filter(|(a, b)| a != b).map(|(a, b)| hasher.hash_one((a.min(b), a.max(b))));
    hashes.reduce(|all, hash| all ^ hash) == Some(0)
}

/// One `solid` of a text file. Its corners are stored as `f32` at once, which halves the memory.
#[derive(Default)]
struct Solid {
    name: String,
    origin: Option<DVec3>,
    vertices: Vec<Vec3>,
    faces: Faces,
}

impl Solid {
    #[inline(always)]
    fn add_corner(&mut self, point: DVec3) -> u32 {
        if self.origin.is_none() && point.abs().cmplt(DVec3::splat(MAX_COORDINATE)).all() {
            self.origin = Some(point);
        }
        self.vertices.push((point - self.origin.unwrap_or_default()).as_vec3());
        self.vertices.len() as u32 - 1
    }

    /// A better origin, if the first corner has turned out to be an outlier.
    fn better_origin(&self) -> Option<DVec3> {
        let corners = self.vertices.as_chunks::<3>().0;
        let triangle = |index: usize| corners[index].map(DVec3::from);
        let translation = akin3d_mesh::steady_origin(DVec3::ZERO, corners.len(), triangle);
        (translation != DVec3::ZERO).then_some(self.origin? + translation)
    }

    fn into_part(mut self) -> Result<(Part, bool), Error> {
        self.vertices.shrink_to_fit();
        let (mut mesh, partial) = self.faces.into_mesh(Points::Own(self.vertices))?;
        mesh.origin += self.origin.unwrap_or_default();
        Ok((Part { name: self.name, mesh }, partial))
    }
}

/// `origins` is empty at first. If a solid starts with an outlier, the text is parsed again with a
/// better origin for each solid.
fn read_text(text: &[u8], origins: &[Option<DVec3>]) -> Result<Scene, Error> {
    let origin_of = |solid: usize| origins.get(solid).copied().flatten();
    let mut cursor = Cursor::new(text);
    let mut solids = Vec::new();
    // A facet takes about 200 bytes.
    let (vertices, faces) =
        (huge_pages::vec_for(text.len() / 64), Faces::with_capacity(text.len() / 192));
    let mut solid = Solid { vertices, faces, origin: origin_of(0), ..Solid::default() };
    let mut corners = Vec::new();
    let (mut started, mut ended) = (false, false);
    while cursor.more() {
        let word = cursor.word();
        let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
        if is(b"vertex") {
            corners.push(solid.add_corner(cursor.point()?));
            ended = false;
        } else if is(b"endloop") || is(b"endfacet") || is(b"facet") {
            if matches!(corners.len(), 1 | 2) {
                return Err(cursor.expected("a facet's third vertex"));
            }
            solid.faces.polygon(&corners);
            corners.clear();
            if is(b"facet") {
                cursor.skip_to([b'v', b'V', b'#']);
            }
        } else if is(b"solid") {
            // Some writers close with "end solid".
            ended = started;
            started = true;
            if !corners.is_empty() {
                return Err(Error::damaged("a solid starts inside a facet"));
            } else if !solid.vertices.is_empty() {
                solids.push(std::mem::take(&mut solid));
                solid.origin = origin_of(solids.len());
            }
            solid.name = cursor.line();
        } else if is(b"endsolid") {
            cursor.skip_line();
            ended = true;
        }
    }
    if !started && solid.vertices.is_empty() {
        return Err(Error::damaged("it is cut off in its header, or is text with no STL keywords"));
    }
    if !corners.is_empty() {
        return Err(Error::cut_off("it ends inside a facet"));
    }
    solids.push(solid);
    let better: Vec<_> = solids.iter().map(Solid::better_origin).collect();
    if origins.is_empty() && better.iter().any(Option::is_some) {
        drop(solids);
        return read_text(text, &better);
    }
    let scene =
        surface::side_by_side(solids.into_iter().map(Solid::into_part), cursor.precision())?;
    if !ended && !scene.parts.last().is_some_and(|last| is_closed(&last.mesh)) {
        return Err(Error::cut_off("it has no \"endsolid\" and its surface is open"));
    }
    Ok(scene)
}
