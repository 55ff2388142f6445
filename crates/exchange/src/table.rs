//! Tables as spreadsheets save and open them.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::Error;

/// Headings of a column that names objects, in order of preference.
pub const ID_HEADINGS: &[&str] = &[
    "path",
    "filepath",
    "file",
    "filename",
    "model",
    "modelid",
    "modelname",
    "object",
    "id",
    "name",
];

/// How many rows of titles may stand above the headings.
pub const MAX_TITLE_ROWS: usize = 20;

/// In order of preference: the rarer a character is in ordinary text, the likelier it is a delimiter.
const DELIMITERS: [u8; 4] = *b"\t;|,";
/// How many rows decide the delimiter.
const SAMPLE: usize = 50;
/// What makes a spreadsheet run a cell as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') { Err(Error::Encoding) } else { Ok(text) }
}

/// A row that is not empty.
pub struct Record {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Record {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The columns that hold something.
    pub fn filled(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&column| !self.cells[column].is_empty())
    }

    /// The column whose heading is earliest in `names`, whatever its case and word separators.
    pub fn heading(&self, names: &[&str]) -> Option<usize> {
        let plain = |cell: &String| cell.to_lowercase().replace([' ', '_', '-', '#'], "");
        let headings: Vec<String> = self.cells.iter().map(plain).collect();
        names.iter().find_map(|name| headings.iter().position(|heading| heading == name))
    }

    pub fn fault(&self, cause: impl Into<String>) -> Error {
        Error::Line { line: self.line, cause: cause.into() }
    }
}

/// The delimiter that splits most of the first rows; a comma if none splits any.
pub fn delimiter(text: &str) -> u8 {
    let split_rows = |&delimiter: &u8| {
        records(text, delimiter).take(SAMPLE).filter(|record| record.cells.len() > 1).count()
    };
    let best = DELIMITERS.into_iter().rev().max_by_key(split_rows);
    best.filter(|best| split_rows(best) > 0).unwrap_or(b',')
}

/// The rows that hold something, with their cells trimmed.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true);
    // Rows of any length, read from valid text in memory, cannot fail.
    let rows = format.from_reader(text.as_bytes()).into_records().flatten();
    rows.map(|row| {
        let position = row.position().expect("a row that was read has a position");
        // The reported position precedes any line ends and empty lines that the reader skipped.
        let ahead = text.bytes().skip(position.byte() as usize);
        let passed = ahead.take_while(|byte| b"\r\n".contains(byte)).filter(|&byte| byte == b'\n');
        Record {
            line: position.line() + passed.count() as u64,
            cells: row.iter().map(|cell| plain_cell(cell).to_owned()).collect(),
        }
    })
    .filter(|record| record.filled().next().is_some() && !record.cell(0).starts_with("sep="))
}

/// A cell without padding, or the apostrophe that kept it from being a formula.
fn plain_cell(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(FORMULA_STARTS) && cell.parse::<f64>().is_err()
}

/// `cell`, with an apostrophe in front if a spreadsheet would run it as a formula.
pub fn guard_formula(cell: String) -> String {
    if needs_guard(&cell) { format!("'{cell}") } else { cell }
}

/// Writes CSV in which no cell runs as a formula.
pub struct TableWriter<W: Write>(csv::Writer<W>);

impl<W: Write> TableWriter<W> {
    /// A table with no rows yet.
    pub fn new(out: W) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    /// Adds a row, as long as those before it.
    pub fn row(&mut self, cells: impl IntoIterator<Item: ToString>) -> io::Result<()> {
        Ok(self.0.write_record(cells.into_iter().map(|cell| guard_formula(cell.to_string())))?)
    }

    /// Writes out what is buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
