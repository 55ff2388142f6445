//! One vector for each of some objects, in a .npy file or a table.

use std::collections::HashSet;
use std::io::{self, Write};

use crate::table::{self, ID_HEADINGS, MAX_TITLE_ROWS, Record};
use crate::{Error, TableWriter, npy};

/// Vectors of one size.
#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    /// Each row's id, if the file gives them.
    pub ids: Option<Vec<String>>,
    /// How many numbers a vector has; at least 1.
    pub size: usize,
    /// The vectors one after another. Every number is finite.
    pub numbers: Vec<f32>,
}

impl Vectors {
    /// Reads a .npy file or a CSV table, whichever the bytes are.
    ///
    /// A table's ids are in the column that is headed so, or else in a first column of text.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.starts_with(npy::MAGIC) {
            return npy::read_vectors(bytes).map(|(size, numbers)| Self {
                ids: None,
                size,
                numbers,
            });
        }
        let text = table::text(bytes)?;
        read_table(&text, table::delimiter(&text))
    }

    /// Each vector.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.numbers.chunks_exact(self.size)
    }

    /// Writes a .npy file of 32-bit floats, which has no place for ids.
    pub fn write_npy(&self, out: impl Write) -> io::Result<()> {
        npy::write(out, self.size, &self.numbers)
    }

    /// Writes a table with headings. Rows without ids are numbered from 0.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table = TableWriter::new(out);
        table.row(
            ["id".into()].into_iter().chain((0..self.size).map(|index| format!("x{index}"))),
        )?;
        for (row, vector) in self.rows().enumerate() {
            let id = self.ids.as_ref().map_or_else(|| row.to_string(), |ids| ids[row].clone());
            table.row([id].into_iter().chain(vector.iter().map(f32::to_string)))?;
        }
        table.finish()
    }
}

fn read_table(text: &str, delimiter: u8) -> Result<Vectors, Error> {
    // A spreadsheet that uses another delimiter usually has the comma as its decimal mark.
    let number = |cell: &str| {
        let decimal = || (delimiter != b',').then(|| cell.replacen(',', ".", 1).parse().ok())?;
        cell.parse::<f32>().ok().or_else(decimal)
    };
    let width = |record: &Record| record.filled().last().map_or(0, |last| last + 1);
    let numeric = |record: &Record, from: usize| {
        width(record) > from && (from..width(record)).all(|c| number(record.cell(c)).is_some())
    };
    // pandas leaves the heading of its index empty, and numbers the other columns from 0.
    let heads_ids =
        |record: &Record| record.heading(ID_HEADINGS) == Some(0) || record.cell(0).is_empty();
    let counts_columns = |record: &Record| {
        width(record) > 2 && (0..width(record)).all(|c| record.cell(c) == c.to_string())
    };
    let is_data =
        |record: &Record| !heads_ids(record) && (numeric(record, 1) || numeric(record, 0));

    let mut records: Vec<Record> = table::records(text, delimiter).collect();
    put_ids_first(&mut records);
    let Some(first) = records.iter().position(is_data) else {
        return Err(Error::File(
            "no vectors found; give one row an object: its id, then only numbers".into(),
        ));
    };
    let columns = width(&records[first]);
    let mut headings = records[..first].iter().filter(|record| width(record) == columns);
    let heading = headings.next();
    let is_mixed = |row: &&Record| !heads_ids(row) && row.cells.iter().any(|c| number(c).is_some());
    if let Some(row) = heading.filter(is_mixed).or(headings.next()) {
        return Err(row.fault("this row is neither headings nor all numbers; correct or remove it"));
    }
    if heading.is_none() && counts_columns(&records[first]) {
        let cause =
            "0, 1, 2 and so on could be headings or a vector; add a first column headed \"id\"";
        return Err(records[first].fault(cause));
    }
    let rows = &records[first..];
    let has_ids = heading.is_some_and(heads_ids) || !numeric(&rows[0], 0);
    let whole = |cell: &String| cell.parse::<u64>().is_ok();
    let firsts: HashSet<&String> =
        rows.iter().map(|row| &row.cells[0]).filter(|it| whole(it)).collect();
    let has_fractions = rows.iter().any(|row| row.cells.iter().any(|it| it.contains(['.', ','])));
    if !has_ids && rows.len() > 2 && firsts.len() == rows.len() && has_fractions {
        let cause = "the first column could be ids or numbers; head a column of ids \"id\"";
        return Err(rows[0].fault(cause));
    }
    let skipped = usize::from(has_ids);
    let mut numbers = Vec::with_capacity(rows.len() * columns);
    for record in rows {
        if width(record) != columns {
            let found = width(record);
            return Err(
                record.fault(format!("this row has {found} cells, but the first has {columns}"))
            );
        }
        for cell in &record.cells[skipped..columns] {
            let fault = || record.fault(format!("\"{cell}\" is not a finite number"));
            numbers.push(number(cell).filter(|number| number.is_finite()).ok_or_else(fault)?);
        }
    }
    let ids = has_ids.then(|| rows.iter().map(|record| record.cell(0).to_owned()).collect());
    Ok(Vectors { ids, size: columns - skipped, numbers })
}

fn put_ids_first(records: &mut [Record]) {
    let headed = records.iter().take(MAX_TITLE_ROWS).find_map(|row| row.heading(ID_HEADINGS));
    let Some(column) = headed else { return };
    records
        .iter_mut()
        .flat_map(|row| row.cells.get_mut(..=column))
        .for_each(|it| it.rotate_right(1));
}

/// Reads ids from a .npy file, from the column of a table headed `id` or `path`, or one a line.
pub fn read_ids(bytes: &[u8]) -> Result<Vec<String>, Error> {
    if bytes.starts_with(npy::MAGIC) {
        return npy::read_ids(bytes);
    }
    let text = table::text(bytes)?;
    let first_line = text.lines().next().unwrap_or_default();
    let mut records = table::records(&text, table::delimiter(first_line));
    Ok(match records.next().and_then(|record| record.heading(ID_HEADINGS)) {
        Some(column) => records.map(|record| record.cell(column).to_owned()).collect(),
        None => text.lines().map(str::trim).filter(|id| !id.is_empty()).map(Into::into).collect(),
    })
}
