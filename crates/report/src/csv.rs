//! A report's table.

use std::io::{self, Write};

use akin3d_exchange::guard_formula;

use crate::report::Report;

/// How a table with these headings starts. Without a byte order mark, Excel garbles names that are
/// not ASCII.
pub(crate) fn start(headings: &[&str]) -> String {
    format!("\u{feff}\"{}\"", headings.join("\",\""))
}

impl Report {
    /// Writes the table as CSV.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", start(self.headings))?;
        let mut table =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
        for row in &self.rows {
            table.write_record(row.iter().map(|cell| guard_formula(cell.0.clone())))?;
        }
        table.flush()
    }
}
