//! The text at the start of a PLY file, which lays out its records.

use crate::scalar::Scalar;
use crate::text::Cursor;
use crate::{Error, limits};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    Binary { big_endian: bool },
}

/// What a property means for the shape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Coordinate(usize),
    Polygon,
    Strips,
    Other,
}

pub(super) struct Property {
    pub role: Role,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
    pub scalar: Scalar,
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

/// Leaves `cursor` on the first byte of the records.
pub(super) fn read(
    cursor: &mut Cursor,
    textures: &mut Vec<String>,
) -> Result<(Encoding, Vec<Element>), Error> {
    cursor.more();
    if !cursor.word().eq_ignore_ascii_case(b"ply") {
        return Err(Error::damaged("it does not start with \"ply\""));
    }
    cursor.skip_line();
    let lone_cr = cursor.peek() == b'\r' && !cursor.rest().starts_with(b"\r\n");
    let mut encoding = None;
    let mut elements = Vec::<Element>::new();
    loop {
        if !cursor.more() {
            return Err(Error::cut_off("it ends inside its header"));
        }
        match &cursor.word().to_ascii_lowercase()[..] {
            b"format" => encoding = read_encoding(cursor),
            b"element" => {
                let name = String::from_utf8_lossy(cursor.next_word()).to_ascii_lowercase();
                let count = cursor.count()?;
                if name == "face" {
                    limits::check_triangles(count)?;
                }
                elements.push(Element { name, count, properties: Vec::new() });
            }
            b"property" => {
                let orphan = || Error::damaged("a property comes before any element");
                let element = elements.last_mut().ok_or_else(orphan)?;
                element.properties.push(read_property(cursor, &element.name)?);
            }
            b"comment" if cursor.more_on_line() && cursor.take(b"TextureFile") => {
                textures.push(cursor.line());
            }
            b"end_header" => break,
            _ => {}
        }
        cursor.skip_line();
    }
    // Binary records may start with a byte that looks like the second half of CRLF.
    cursor.skip_line();
    let _ = !lone_cr && cursor.take(b"\r\n") || cursor.take(b"\n") || cursor.take(b"\r");
    Ok((encoding.ok_or_else(|| Error::damaged("its header names no known format"))?, elements))
}

fn read_encoding(cursor: &mut Cursor) -> Option<Encoding> {
    match &cursor.next_word().to_ascii_lowercase()[..] {
        b"ascii" => Some(Encoding::Text),
        b"binary_little_endian" => Some(Encoding::Binary { big_endian: false }),
        b"binary_big_endian" => Some(Encoding::Binary { big_endian: true }),
        _ => None,
    }
}

fn read_property(cursor: &mut Cursor, element: &str) -> Result<Property, Error> {
    cursor.more_on_line();
    let is_list = cursor.take(b"list") || cursor.take(b"LIST");
    let length = is_list.then(|| read_scalar(cursor)).transpose()?;
    let scalar = read_scalar(cursor)?;
    let role = match (element, length, &cursor.next_word().to_ascii_lowercase()[..]) {
        ("vertex", None, &[axis @ b'x'..=b'z']) => Role::Coordinate((axis - b'x').into()),
        ("face", Some(_), b"vertex_indices" | b"vertex_index") => Role::Polygon,
        ("tristrips", Some(_), b"vertex_indices" | b"vertex_index") => Role::Strips,
        _ => Role::Other,
    };
    Ok(Property { role, length, scalar })
}

fn read_scalar(cursor: &mut Cursor) -> Result<Scalar, Error> {
    cursor.more_on_line();
    let start = cursor.clone();
    Ok(match &cursor.next_word().to_ascii_lowercase()[..] {
        b"char" | b"int8" => Scalar::I8,
        b"uchar" | b"uint8" => Scalar::U8,
        b"short" | b"int16" => Scalar::I16,
        b"ushort" | b"uint16" => Scalar::U16,
        b"int" | b"int32" => Scalar::I32,
        b"uint" | b"uint32" => Scalar::U32,
        b"int64" => Scalar::I64,
        b"uint64" => Scalar::U64,
        b"float" | b"float32" => Scalar::F32,
        b"double" | b"float64" => Scalar::F64,
        _ => return Err(start.expected("a property's type")),
    })
}
