//! The verdicts on pairs of shapes, kept because aligning a pair is slow.

use crate::value::values;
use crate::{Content, Result, ShapeId, Transaction};

/// How a shape is related to another, which may be of another library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoredVerdict<'a> {
    /// The shape.
    pub shape: ShapeId,
    /// The shape that it was compared with.
    pub other: Content,
    /// The verdict's name.
    pub verdict: &'a str,
    /// The shape's size over the other's.
    pub scale: f64,
    /// The largest distance between them, as a share of the shape's diameter.
    pub deviation: f64,
}

impl Transaction<'_> {
    /// Remembers a verdict, unless its shape has gone meanwhile.
    pub fn put_verdict(&self, version: u32, stored: StoredVerdict) -> Result<()> {
        let StoredVerdict { shape, other, verdict, scale, deviation } = stored;
        self.execute(
            "INSERT INTO verdicts (shape, other, version, verdict, scale, deviation)
             SELECT id, $2, $3, $4, $5, $6 FROM shapes WHERE id = $1
             ON CONFLICT (shape, other)
             DO UPDATE SET version = $3, verdict = $4, scale = $5, deviation = $6",
            values![shape, other, version, verdict, scale, deviation],
        )
        .map(drop)
    }

    /// Visits every verdict of this version.
    pub fn each_verdict(&self, version: u32, mut visit: impl FnMut(StoredVerdict)) -> Result<()> {
        let sql = "SELECT shape, other, verdict, scale, deviation FROM verdicts WHERE version = $1";
        self.each(sql, values![version], |mut row| {
            visit(StoredVerdict {
                shape: row.next()?,
                other: row.next()?,
                verdict: row.next()?,
                scale: row.next()?,
                deviation: row.next()?,
            });
            Ok(())
        })
    }
}
