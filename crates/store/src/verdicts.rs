//! The verdicts on pairs of shapes, kept because aligning a pair is slow.

use crate::value::values;
use crate::{Content, Result, Scope, ShapeId, Transaction};

/// How verdicts were reached.
#[derive(Clone, Copy, Debug)]
pub struct Judging {
    /// The aligner's version.
    pub version: u32,
    /// Whether rescaled copies counted.
    pub any_scale: bool,
}

impl Transaction<'_> {
    /// Remembers how `shape` is related to `other`, unless it has gone meanwhile.
    pub fn put_verdict(
        &self,
        judging: Judging,
        shape: ShapeId,
        other: Content,
        relation: &[u8],
    ) -> Result<()> {
        self.execute(
            "INSERT INTO verdicts (shape, other, any_scale, version, relation)
             SELECT id, $2, $3, $4, $5 FROM shapes WHERE id = $1
             ON CONFLICT (shape, other, any_scale) DO UPDATE SET version = $4, relation = $5",
            values![shape, other, judging.any_scale, judging.version, relation],
        )
        .map(drop)
    }

    /// Visits the verdicts of some shapes that were reached in this way.
    pub fn each_verdict(
        &self,
        judging: Judging,
        scope: Scope,
        mut visit: impl FnMut(ShapeId, Content, &[u8]),
    ) -> Result<()> {
        let sql = format!(
            "SELECT shape, other, relation FROM verdicts WHERE {} AND any_scale = $1 AND version = $2",
            self.among(scope, "shape")
        );
        self.each(&sql, values![judging.any_scale, judging.version], |mut row| {
            visit(row.next()?, row.next()?, row.next()?);
            Ok(())
        })
    }
}
