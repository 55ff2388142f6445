//! Each column's R-precision on the library's labels, kept because it is slow to measure.

use crate::value::values;
use crate::{Result, Transaction};

impl Transaction<'_> {
    /// The merit that was measured under `name` on the present revision.
    pub fn merit(&self, name: &str) -> Result<Option<f64>> {
        let sql = "SELECT r_precision FROM merits CROSS JOIN library
                   WHERE name = $1 AND merits.generation = library.generation + label_generation";
        self.optional(sql, values![name], |mut row| row.next())
    }

    /// Keeps a merit that was measured on `revision`.
    pub fn put_merit(&self, name: &str, revision: u64, r_precision: f64) -> Result<()> {
        self.execute(
            "INSERT INTO merits (name, generation, r_precision) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET generation = $2, r_precision = $3",
            values![name, revision, r_precision],
        )
        .map(drop)
    }
}
