//! Each column's R-precision on the library's labels, kept because it is slow to measure.

use crate::value::values;
use crate::{Result, Transaction};

impl Transaction<'_> {
    /// The merit that was measured under `name` on the present generation.
    pub fn merit(&self, name: &str) -> Result<Option<f64>> {
        let sql = "SELECT r_precision FROM merits JOIN library USING (generation) WHERE name = $1";
        self.optional(sql, values![name], |mut row| row.next())
    }

    /// Keeps a merit that was measured on `generation`. It starts no new one.
    pub fn put_merit(&self, name: &str, generation: u64, r_precision: f64) -> Result<()> {
        self.execute(
            "INSERT INTO merits (name, generation, r_precision) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET generation = $2, r_precision = $3",
            values![name, generation, r_precision],
        )
        .map(drop)
    }
}
