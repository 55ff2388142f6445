//! PCD, the Point Cloud Library's format: text, binary, or compressed field by field.

use glam::DVec3;

use crate::scalar::Scalar;
use crate::text::{self, Cursor};
use crate::{Error, limits};

/// Three bytes of LZF stand for at most 264.
const MAX_EXPANSION: usize = 88;

/// The lines of the header that lay out the records. Each list has an entry for each field.
#[derive(Default)]
struct Header<'a> {
    names: Vec<&'a [u8]>,
    sizes: Vec<u32>,
    types: Vec<&'a [u8]>,
    counts: Vec<u32>,
    points: usize,
}

/// Where a coordinate is in a record.
struct Field {
    scalar: Scalar,
    column: usize,
    offset: usize,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<DVec3>, Error> {
    // Binary records must not go through a text decoder.
    let decoded = (!bytes.first().is_some_and(u8::is_ascii)).then(|| text::decode(bytes));
    let mut cursor = Cursor::new(decoded.as_ref().map_or(bytes, |text| text.as_bytes()));
    let header = Header::read(&mut cursor)?;
    let fields = [header.field(b"x")?, header.field(b"y")?, header.field(b"z")?];
    let encoding = cursor.next_word().to_ascii_lowercase();
    cursor.skip_line();
    let _ = cursor.take(b"\r\n") || cursor.take(b"\n");
    let (count, record) = (header.points, header.offset(header.names.len()));
    let length = count.saturating_mul(record);
    match &encoding[..] {
        b"ascii" => (0..count).map(|_| text_record(&mut cursor, &fields)).collect(),
        b"binary" => {
            let data = cursor.rest().get(..length).ok_or_else(cut_off)?;
            gather(data, count, &fields, |point, field| point * record + field.offset)
        }
        b"binary_compressed" => {
            let data = decompress(cursor.rest(), length)?;
            let place = |point, field: &Field| count * field.offset + point * field.scalar.size();
            gather(&data, count, &fields, place)
        }
        _ => Err(Error::damaged("its DATA line names no known encoding")),
    }
}

impl<'a> Header<'a> {
    /// Leaves `cursor` after the word DATA.
    fn read(cursor: &mut Cursor<'a>) -> Result<Self, Error> {
        let (mut header, mut width, mut height, mut points) = (Self::default(), 0, 1, None);
        loop {
            if !cursor.more() {
                return Err(Error::cut_off("it ends inside its header"));
            }
            match &cursor.word().to_ascii_uppercase()[..] {
                b"FIELDS" | b"COLUMNS" => header.names = rest_of_line(cursor, |it| Ok(it.word()))?,
                b"TYPE" => header.types = rest_of_line(cursor, |it| Ok(it.word()))?,
                b"SIZE" => header.sizes = rest_of_line(cursor, Cursor::index)?,
                b"COUNT" => header.counts = rest_of_line(cursor, Cursor::index)?,
                b"WIDTH" => width = cursor.count()?,
                b"HEIGHT" => height = cursor.count()?,
                b"POINTS" => points = Some(cursor.count()?),
                b"DATA" => break,
                _ => {}
            }
            cursor.skip_line();
        }
        header.points = points.unwrap_or(width.saturating_mul(height)) as usize;
        let fields = header.names.len();
        header.counts.resize(fields, 1);
        if header.sizes.len() != fields || header.types.len() != fields {
            return Err(Error::damaged("its header does not give each field a SIZE and a TYPE"));
        }
        Ok(header)
    }

    fn offset(&self, field: usize) -> usize {
        let sizes = self.sizes.iter().zip(&self.counts).take(field);
        sizes.fold(0, |sum: usize, (&size, &count)| {
            sum.saturating_add((size as usize).saturating_mul(count as usize))
        })
    }

    fn field(&self, name: &[u8]) -> Result<Field, Error> {
        let at = self.names.iter().position(|it| it.eq_ignore_ascii_case(name));
        let at = at.filter(|&at| self.counts[at] == 1);
        let at = at.ok_or_else(|| Error::damaged("its points have no x, y and z"))?;
        let scalar = match (self.types[at], self.sizes[at]) {
            (b"F", 4) => Scalar::F32,
            (b"F", 8) => Scalar::F64,
            (b"I", 2) => Scalar::I16,
            (b"I", 4) => Scalar::I32,
            (b"U", 2) => Scalar::U16,
            (b"U", 4) => Scalar::U32,
            _ => return Err(Error::damaged("a coordinate has an unknown TYPE or SIZE")),
        };
        let column = self.counts[..at].iter().map(|&count| count as usize).sum();
        Ok(Field { scalar, column, offset: self.offset(at) })
    }
}

fn rest_of_line<'a, T>(
    cursor: &mut Cursor<'a>,
    read: impl Fn(&mut Cursor<'a>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    std::iter::from_fn(|| cursor.more_on_line().then(|| read(cursor))).collect()
}

fn text_record(cursor: &mut Cursor, fields: &[Field; 3]) -> Result<DVec3, Error> {
    if !cursor.more() {
        return Err(cut_off());
    }
    let mut point = DVec3::ZERO;
    for column in 0..=fields.iter().map(|field| field.column).fold(0, usize::max) {
        match fields.iter().position(|field| field.column == column) {
            Some(axis) => point[axis] = cursor.number()?,
            None if cursor.more_on_line() => _ = cursor.word(),
            None => return Err(cursor.clone().expected("a number")),
        }
    }
    cursor.skip_line();
    Ok(point)
}

/// `place` says where in `data` a point's field starts.
fn gather(
    data: &[u8],
    count: usize,
    fields: &[Field; 3],
    place: impl Fn(usize, &Field) -> usize,
) -> Result<Vec<DVec3>, Error> {
    let point = |point| {
        let number =
            |field: &Field| field.scalar.take(&mut data.get(place(point, field)..)?, false);
        Some(DVec3::new(number(&fields[0])?, number(&fields[1])?, number(&fields[2])?))
    };
    (0..count).map(|index| point(index).ok_or_else(cut_off)).collect()
}

fn decompress(mut data: &[u8], length: usize) -> Result<Vec<u8>, Error> {
    let mut size = || Scalar::U32.take(&mut data, false).ok_or_else(cut_off);
    let (packed, unpacked) = (size()? as usize, size()? as usize);
    let packed = data.get(..packed).ok_or_else(cut_off)?;
    let corrupt = || Error::damaged("its compressed data does not hold the points that it counts");
    if unpacked != length || length > MAX_EXPANSION * packed.len() {
        return Err(corrupt());
    }
    limits::check_bytes(length as u64)?;
    let mut data = vec![0; length];
    let filled = lzf_rust::decompress(packed, &mut data).map_err(|_| corrupt())?;
    if filled == length { Ok(data) } else { Err(corrupt()) }
}

fn cut_off() -> Error {
    Error::cut_off("it holds fewer points than its header counts")
}
