//! The binary codes that pgvector indexes, so that a search fetches only the shapes near its query.
//!
//! These queries are for PostgreSQL alone. A library in a file scans its snapshot's codes.

use akin3d_vector::Code;

use crate::{Result, Scope, ShapeId, Transaction};

const CODES_PER_STATEMENT: usize = 500;

fn literal(code: &Code) -> String {
    format!("x'{}'", String::from_iter(code.map(|word| format!("{word:016x}"))))
}

impl Transaction<'_> {
    /// Gives each shape its code, unless it has one.
    pub fn put_codes(&self, codes: &[(ShapeId, Code)]) -> Result<()> {
        for batch in codes.chunks(CODES_PER_STATEMENT) {
            let rows =
                batch.iter().map(|(shape, code)| format!("({}, {})", shape.0, literal(code)));
            let rows = Vec::from_iter(rows).join(", ");
            self.execute(
                &format!(
                    "INSERT INTO codes (shape, code)
                 VALUES {rows} ON CONFLICT DO NOTHING"
                ),
                &[],
            )?;
        }
        Ok(())
    }

    /// The shapes that have no code, in the order of their keys.
    pub fn shapes_without_codes(&self, scope: Scope) -> Result<Vec<ShapeId>> {
        let sql = format!(
            "SELECT id FROM shapes WHERE {} AND NOT EXISTS (SELECT 1 FROM codes WHERE shape = id)
             ORDER BY id",
            self.among(scope, "id")
        );
        self.all(&sql, &[], |mut row| row.next())
    }

    /// About the `count` shapes whose codes are nearest to `code`, roughly nearest first.
    pub fn nearest_by_code(&self, code: &Code, count: usize, scope: Scope) -> Result<Vec<ShapeId>> {
        // Adding 0 keeps the index out, which would give up before it found enough of a few shapes.
        let exactly = if matches!(scope, Scope::All) { "" } else { "+ 0" };
        let (among, code) = (self.among(scope, "shape"), literal(code));
        let sql = format!(
            "SELECT shape FROM codes WHERE {among} ORDER BY (code <~> {code}) {exactly} LIMIT {count}"
        );
        self.all(&sql, &[], |mut row| row.next())
    }
}
