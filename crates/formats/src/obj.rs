//! Wavefront OBJ. Each `o` statement starts a part.

use std::collections::BTreeSet;

use akin3d_mesh::Scene;

use crate::surface::{self, Faces};
use crate::text::{self, Cursor};
use crate::{Error, SideFiles, huge_pages, mtl};

pub(crate) fn read(bytes: &[u8], side_files: &mut dyn SideFiles) -> Result<Scene, Error> {
    let text = text::decode(bytes);
    if text.as_bytes().ends_with(&[0; 512]) && !text[..text.floor_char_boundary(16)].contains('\0')
    {
        return Err(Error::ends_in_zeros());
    }
    let mut cursor = Cursor::new(text.as_bytes());
    // A vertex and its two faces take about 64 bytes.
    let mut points = huge_pages::vec_for(text.len() / 64);
    let mut objects = Vec::new();
    let mut object = (String::new(), Faces::default());
    let mut corners = Vec::new();
    let mut material_files = BTreeSet::new();
    let (mut has_lines, mut has_free_form, mut ends_in_a_face) = (false, false, false);
    while cursor.more() {
        match cursor.word() {
            b"v" | b"V" => points.push(cursor.point()?),
            b"f" | b"F" | b"fo" => {
                corners.clear();
                while cursor.more_on_line() {
                    corners.push(read_corner(&mut cursor, points.len())?);
                }
                ends_in_a_face = cursor.rest().is_empty();
                if corners.len() < 3 && ends_in_a_face {
                    return Err(Error::cut_off("it ends inside a face"));
                }
                object.1.polygon(&corners);
            }
            b"o" => objects.push(std::mem::replace(&mut object, (cursor.line(), Faces::default()))),
            b"mtllib" => drop(material_files.insert(cursor.line())),
            b"l" | b"curv" => has_lines = true,
            b"surf" => has_free_form = true,
            // Passing over a vertex would shift all later indices.
            word if !word.is_ascii() && has_invisible_mark(word) => {
                return Err(Error::damaged("a keyword has a no-break space or byte order mark"));
            }
            _ => {}
        }
        cursor.skip_line();
    }
    objects.push(object);
    if objects.iter().all(|(_, faces)| faces.is_empty()) {
        if has_free_form {
            return Err(Error::Unsupported("OBJ with only free-form surfaces".into()));
        } else if has_lines {
            return Err(Error::NoSurface("it has only lines and points"));
        } else if text.contains('\0') {
            return Err(Error::damaged("it is binary, like a compiler's .obj, not Wavefront text"));
        }
    }
    let textures = material_files.iter().flat_map(|it| mtl::textures(it, side_files)).collect();
    let scene = surface::scene(&points, objects, cursor.precision())?;
    // OBJ has no counts and no end marker. The only sign of truncation is a last face without a
    // line end, together with many unused vertices.
    let used: usize = scene.parts.iter().map(|part| part.mesh.vertices.len()).sum();
    let is_cut = ends_in_a_face && used + 2 + points.len() / 100 < points.len();
    Ok(Scene { partial: scene.partial || has_free_form || is_cut, textures, ..scene })
}

fn has_invisible_mark(word: &[u8]) -> bool {
    let word = String::from_utf8_lossy(word);
    word.contains(['\u{a0}', '\u{feff}'])
        && word.trim_start_matches(['\u{a0}', '\u{feff}']).starts_with(['v', 'f'])
}

/// The vertex of `v`, `v/t`, `v//n` or `v/t/n`, counted from 1 or back from the latest.
#[inline(always)]
fn read_corner(cursor: &mut Cursor, known: usize) -> Result<u32, Error> {
    let backwards = cursor.take(b"-");
    let number = match (cursor.digits(), cursor.peek()) {
        (Some(number), ..=b' ' | b'#' | b'\\') => number,
        (Some(number), b'/') => {
            cursor.word();
            number
        }
        _ => return Err(cursor.clone().expected("a vertex number")),
    };
    let index = if backwards { (known as u64).checked_sub(number) } else { number.checked_sub(1) };
    Ok(index.and_then(|index| index.try_into().ok()).unwrap_or(u32::MAX))
}
