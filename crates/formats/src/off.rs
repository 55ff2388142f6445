//! OFF, Geomview's object file format, text and binary.

use akin3d_mesh::Scene;
use glam::DVec3;

use crate::precision::Precision;
use crate::scalar::Scalar;
use crate::surface::{self, Faces};
use crate::text::{self, Cursor};
use crate::{Error, huge_pages, limits};

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    if let Some(body) = bytes.strip_prefix(b"OFF BINARY") {
        let body = body.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
        return read_binary(body, true).or_else(|_| read_binary(body, false));
    }
    let text = text::decode(bytes);
    let mut cursor = Cursor::new(text.as_bytes());
    read_keyword(&mut cursor)?;
    cursor.more();
    let vertex_count = cursor.count()?;
    cursor.more();
    let face_count = cursor.count()?;
    limits::check_triangles(face_count)?;
    cursor.skip_line();

    // The shortest vertex or face takes six bytes, which bounds what the counts can reserve.
    let room = |count: u64| count.min(text.len() as u64 / 6) as usize;
    let mut points = huge_pages::vec_for(room(vertex_count));
    for _ in 0..vertex_count {
        cursor.more();
        points.push(cursor.point()?);
        cursor.skip_line();
    }
    let mut faces = Faces::with_capacity(room(face_count));
    let mut corners = Vec::new();
    for _ in 0..face_count {
        cursor.more();
        if cursor.take(b"3 ") {
            faces.triangles.push(cursor.triangle()?);
        } else {
            corners.clear();
            for _ in 0..cursor.count()? {
                cursor.more();
                corners.push(cursor.index()?);
            }
            faces.polygon(&corners);
        }
        cursor.skip_line();
    }
    surface::scene(&points, [(String::new(), faces)], cursor.precision())
}

/// Steps over `[ST][C][N][4][n]OFF`, which is optional and may have the first count glued to it.
fn read_keyword(cursor: &mut Cursor) -> Result<(), Error> {
    cursor.more();
    let word = cursor.clone().word();
    let Some(start) = word.windows(3).position(|three| three.eq_ignore_ascii_case(b"OFF")) else {
        return match cursor.peek() {
            b'0'..=b'9' => Ok(()),
            _ => Err(cursor.clone().expected("the keyword OFF")),
        };
    };
    let keyword = &word[..start + 3];
    cursor.take(keyword);
    let name = String::from_utf8_lossy(&keyword[start.saturating_sub(6)..]);
    let prefix = &keyword[..start];
    if prefix.contains(&b'4') || prefix.ends_with(b"n") && cursor.more() && cursor.count()? != 3 {
        return Err(Error::Unsupported(format!("{name}, which is not three-dimensional,")));
    }
    if cursor.clone().next_word() == b"BINARY" {
        return Err(Error::Unsupported(format!("binary {name}")));
    }
    Ok(())
}

/// Geomview writes big-endian numbers and a list of colours after each face. PMP and OpenMesh
/// write little-endian numbers and no list.
fn read_binary(mut body: &[u8], geomview: bool) -> Result<Scene, Error> {
    let mut take = |scalar: Scalar| {
        scalar
            .take(&mut body, geomview)
            .ok_or_else(|| Error::cut_off("it ends before its last face"))
    };
    let [vertex_count, face_count, _] =
        [take(Scalar::U32)?, take(Scalar::U32)?, take(Scalar::U32)?];
    limits::check_triangles(face_count as u64)?;
    let mut points = Vec::new();
    for _ in 0..vertex_count as u32 {
        points.push(DVec3::new(take(Scalar::F32)?, take(Scalar::F32)?, take(Scalar::F32)?));
    }
    let (mut faces, mut corners) = (Faces::default(), Vec::new());
    for _ in 0..face_count as u32 {
        corners.clear();
        for _ in 0..take(Scalar::U32)? as u32 {
            corners.push(take(Scalar::U32)? as u32);
        }
        faces.polygon(&corners);
        if geomview {
            for _ in 0..take(Scalar::U32)? as u32 {
                take(Scalar::F32)?;
            }
        }
    }
    if !body.trim_ascii().is_empty() {
        return Err(Error::Unsupported("this layout of binary OFF".into()));
    }
    surface::scene(&points, [(String::new(), faces)], Precision::Float)
}
