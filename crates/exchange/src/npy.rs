//! NumPy's array files.

use std::io::{self, Write};

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar, WriterBuilder};

use crate::Error;

pub const MAGIC: &[u8] = b"\x93NUMPY";

fn damaged(cause: io::Error) -> Error {
    Error::File(format!("this .npy file is damaged or cut short ({cause}); save it again"))
}

/// Opens an array whose stated size the file really holds.
fn open(bytes: &[u8]) -> Result<(NpyFile<&[u8]>, TypeChar, u64), Error> {
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let kind = match file.dtype() {
        DType::Plain(kind) if !kind.uses_pickled_array() => kind,
        _ => {
            let advice = "convert it with .astype(\"float32\"), or .astype(str) for ids";
            return Err(Error::File(format!("this array holds records or objects; {advice}")));
        }
    };
    let width = kind.size_field();
    let stated = file.shape().iter().try_fold(width.max(1), |size, &side| size.checked_mul(side));
    if stated.is_none_or(|stated| stated > bytes.len() as u64) {
        return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
    }
    Ok((file, kind.type_char(), width))
}

fn values<T: Deserialize, U>(file: NpyFile<&[u8]>, convert: fn(T) -> U) -> Result<Vec<U>, Error> {
    Ok(file.into_vec().map_err(damaged)?.into_iter().map(convert).collect())
}

/// Applies `$convert` to an array of any type of integer, or evaluates `$otherwise`.
macro_rules! integers {
    ($file:expr, $kind:expr, $convert:expr, $otherwise:expr) => {
        match $kind {
            (TypeChar::Int, 1) => values::<i8, _>($file, $convert),
            (TypeChar::Int, 2) => values::<i16, _>($file, $convert),
            (TypeChar::Int, 4) => values::<i32, _>($file, $convert),
            (TypeChar::Int, 8) => values::<i64, _>($file, $convert),
            (TypeChar::Uint, 1) => values::<u8, _>($file, $convert),
            (TypeChar::Uint, 2) => values::<u16, _>($file, $convert),
            (TypeChar::Uint, 4) => values::<u32, _>($file, $convert),
            (TypeChar::Uint, 8) => values::<u64, _>($file, $convert),
            _ => Err(Error::File($otherwise.into())),
        }
    };
}

/// The size of a vector, and the vectors one after another. The first axis counts the objects,
/// and the others are flattened.
pub fn read_vectors(bytes: &[u8]) -> Result<(usize, Vec<f32>), Error> {
    let (file, kind, width) = open(bytes)?;
    let shape: Vec<usize> = file.shape().iter().map(|&side| side as usize).collect();
    let strides = file.strides().to_vec();
    let order = file.order();
    let mut numbers: Vec<f32> = match (kind, width) {
        (TypeChar::Float, 2) => values(file, f16::to_f32),
        (TypeChar::Float, 4) => values(file, |number: f32| number),
        (TypeChar::Float, 8) => values(file, |number: f64| number as f32),
        (TypeChar::Bool, _) => values(file, |bit: bool| u8::from(bit).into()),
        other => integers!(file, other, |n| n as f32, "this array does not hold real numbers"),
    }?;
    if shape.is_empty() || numbers.is_empty() {
        return Err(Error::File("this array holds no vectors; give one row an object".into()));
    }
    if order == Order::Fortran {
        let stored_place = |place: usize| {
            let step = |(rest, stored), (&side, &stride): (&usize, &u64)| {
                (rest / side, stored + rest % side * stride as usize)
            };
            shape.iter().zip(&strides).rfold((place, 0), step).1
        };
        numbers = (0..numbers.len()).map(|place| numbers[stored_place(place)]).collect();
    }
    let size = numbers.len() / shape[0];
    match numbers.iter().position(|number| !number.is_finite()) {
        Some(at) => Err(Error::File(format!(
            "row {} (from 0) holds {}; every number must be finite as a 32-bit float",
            at / size,
            numbers[at]
        ))),
        None => Ok((size, numbers)),
    }
}

pub fn read_ids(bytes: &[u8]) -> Result<Vec<String>, Error> {
    match open(bytes)? {
        (file, TypeChar::UnicodeStr | TypeChar::ByteStr, _) => values(file, |id: String| id),
        (file, kind, width) => {
            integers!(file, (kind, width), |n| n.to_string(), "ids must be strings or integers")
        }
    }
}

pub fn write(out: impl Write, size: usize, numbers: &[f32]) -> io::Result<()> {
    let shape = [numbers.len() / size, size].map(|side| side as u64);
    let options = npyz::WriteOptions::<f32>::new().default_dtype().shape(&shape);
    let mut writer = options.writer(out).begin_nd()?;
    writer.extend(numbers.iter().copied())?;
    writer.finish()
}
