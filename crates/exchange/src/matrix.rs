//! The distance matrices of the Princeton Shape Benchmark: N × N little-endian 32-bit floats, row
//! by row, with no header. The rows are in the order in which the `.cla` file lists its models.

use std::io::{self, Write};

use crate::Error;

/// The side of a matrix of this many bytes, if it is square.
fn side(bytes: usize) -> Option<usize> {
    let side = (bytes / 4).isqrt();
    (side * side * 4 == bytes).then_some(side)
}

/// Reads a matrix of `models` rows.
pub fn read(bytes: &[u8], models: usize) -> Result<Vec<f32>, Error> {
    if side(bytes.len()) != Some(models) {
        let found = side(bytes.len()).map_or("no square of".into(), |n| format!("{n} × {n}"));
        return Err(Error::File(format!(
            "this holds {found} 32-bit floats, but the labels list {models} models; \
             give the label file whose order the matrix follows"
        )));
    }
    let distances: Vec<f32> = bytes.as_chunks().0.iter().map(|&d| f32::from_le_bytes(d)).collect();
    match distances.iter().position(|distance| distance.is_nan()) {
        Some(at) => Err(Error::File(format!(
            "the distance in row {}, column {} is not a number",
            at / models + 1,
            at % models + 1
        ))),
        None => Ok(distances),
    }
}

/// Writes the next row.
pub fn write_row(out: &mut impl Write, distances: &[f32]) -> io::Result<()> {
    out.write_all(&distances.iter().flat_map(|distance| distance.to_le_bytes()).collect::<Vec<_>>())
}
