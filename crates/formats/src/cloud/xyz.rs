//! XYZ: a point on each line, perhaps followed by its normal or colour.

use glam::DVec3;

use crate::{Error, text};

pub(super) fn read(bytes: &[u8]) -> Result<Vec<DVec3>, Error> {
    let text = text::decode(bytes);
    let mut points = Vec::new();
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    for (line, number) in text.split(ending).map(str::trim).zip(1..) {
        match point(line) {
            Some(point) => points.push(point),
            // Column names or a count may come first.
            None if points.is_empty() || line.is_empty() || line.starts_with(['#', '/']) => {}
            None => {
                return Err(Error::damaged(format!(
                    "line {number} does not start with x, y and z"
                )));
            }
        }
    }
    Ok(points)
}

fn point(line: &str) -> Option<DVec3> {
    // Commas are decimal marks where something else parts the numbers.
    let words = line.split([' ', '\t', ';']).map(|word| word.trim_end_matches(','));
    let decimal = |word: &str| word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
    let spaced = first_three(words.filter(|word| !word.is_empty()).map(decimal));
    spaced.or_else(|| first_three(line.split(',').map(|word| word.trim().parse().ok())))
}

fn first_three(mut numbers: impl Iterator<Item = Option<f64>>) -> Option<DVec3> {
    Some(DVec3::new(numbers.next()??, numbers.next()??, numbers.next()??))
}
