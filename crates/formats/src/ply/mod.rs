//! PLY, the Stanford polygon format, as text and in both byte orders.

mod header;

use std::borrow::Cow;

use akin3d_mesh::Scene;
use glam::DVec3;

use self::header::{Element, Encoding, Role};
use crate::{
    Error,
    error::POINT_CLOUD,
    precision::Precision,
    scalar::Scalar,
    surface::{self, Faces},
    text::{self, Cursor},
};

/// What a negative or oversized index becomes. In a strip it starts the next strip.
const RESTART: u32 = u32::MAX;

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    // Binary records must not go through a text decoder.
    let raw = bytes.trim_ascii_start().first().is_some_and(u8::is_ascii);
    let text = if raw { Cow::from("") } else { text::decode(bytes) };
    let mut cursor = Cursor::new(if raw { bytes } else { text.as_bytes() });
    let (encoding, elements) = header::read(&mut cursor)?;
    require_mesh(&elements)?;
    match encoding {
        Encoding::Text => read_elements(cursor, &elements),
        Encoding::Binary { .. } if !raw => Err(Error::damaged("binary PLY was saved as text")),
        Encoding::Binary { big_endian: true } => {
            read_elements(Binary::<true>(cursor.rest()), &elements)
        }
        Encoding::Binary { big_endian: false } => {
            read_elements(Binary::<false>(cursor.rest()), &elements)
        }
    }
}

fn require_mesh(elements: &[Element]) -> Result<(), Error> {
    let filled = || elements.iter().filter(|element| element.count > 0);
    let has = |role| filled().flat_map(|element| &element.properties).any(|p| p.role == role);
    if has(Role::Polygon) || has(Role::Strips) {
        let placed = (0..3).all(|axis| has(Role::Coordinate(axis)));
        placed.then_some(()).ok_or_else(|| Error::damaged("it has no vertices with x, y and z"))
    } else if filled().any(|element| element.name == "face") {
        Err(Error::damaged("its faces have no list named vertex_indices"))
    } else {
        Err(POINT_CLOUD)
    }
}

fn read_elements(mut values: impl Values, elements: &[Element]) -> Result<Scene, Error> {
    let (mut points, mut faces, mut corners) = (Vec::new(), Faces::default(), Vec::new());
    // What follows the last vertex and face is not needed, so it may be missing or wrong.
    let needed = |element: &Element| element.properties.iter().any(|p| p.role != Role::Other);
    let last = elements.iter().rposition(needed).unwrap_or_default();
    for element in elements[..=last].iter().filter(|element| !element.properties.is_empty()) {
        let is_vertex = element.name == "vertex";
        let room = element.count.min(values.bytes_left() as u64 / 6) as usize;
        if is_vertex {
            points.reserve(room);
        } else if element.name == "face" {
            faces.triangles.reserve(room);
        }
        for _ in 0..element.count {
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
    surface::scene(&points, [(String::new(), faces)], values.precision())
}

/// The numbers after the header.
trait Values {
    fn number(&mut self, scalar: Scalar) -> Result<f64, Error>;
    fn index(&mut self, scalar: Scalar) -> Result<u32, Error>;
    fn skip(&mut self, scalar: Scalar, count: u32) -> Result<(), Error>;
    fn end_record(&mut self) {}
    fn bytes_left(&self) -> usize;
    fn precision(&self) -> Precision;
}

impl Values for Cursor<'_> {
    #[inline(always)]
    fn number(&mut self, _: Scalar) -> Result<f64, Error> {
        self.more();
        Cursor::number(self)
    }

    #[inline(always)]
    fn index(&mut self, scalar: Scalar) -> Result<u32, Error> {
        self.more();
        if self.peek() == b'-' || matches!(scalar, Scalar::F32 | Scalar::F64) {
            return Cursor::number(self).map(to_index);
        }
        Cursor::index(self)
    }

    #[inline(always)]
    fn skip(&mut self, _: Scalar, count: u32) -> Result<(), Error> {
        for _ in 0..count {
            if !self.more() {
                return Err(cut_off());
            }
            self.word();
        }
        Ok(())
    }

    #[inline(always)]
    fn end_record(&mut self) {
        self.skip_line();
    }

    fn bytes_left(&self) -> usize {
        self.rest().len()
    }

    fn precision(&self) -> Precision {
        Cursor::precision(self)
    }
}

struct Binary<'a, const BIG_ENDIAN: bool>(&'a [u8]);

impl<const BIG_ENDIAN: bool> Values for Binary<'_, BIG_ENDIAN> {
    #[inline(always)]
    fn number(&mut self, scalar: Scalar) -> Result<f64, Error> {
        scalar.take(&mut self.0, BIG_ENDIAN).ok_or_else(cut_off)
    }

    #[inline(always)]
    fn index(&mut self, scalar: Scalar) -> Result<u32, Error> {
        self.number(scalar).map(to_index)
    }

    #[inline(always)]
    fn skip(&mut self, scalar: Scalar, count: u32) -> Result<(), Error> {
        self.0 = self.0.get(scalar.size().saturating_mul(count as usize)..).ok_or_else(cut_off)?;
        Ok(())
    }

    fn bytes_left(&self) -> usize {
        self.0.len()
    }

    fn precision(&self) -> Precision {
        Precision::Float
    }
}

#[inline(always)]
fn to_index(number: f64) -> u32 {
    if number >= 0.0 { number as u32 } else { RESTART }
}

#[cold]
fn cut_off() -> Error {
    Error::cut_off("it holds fewer records than its header counts")
}
