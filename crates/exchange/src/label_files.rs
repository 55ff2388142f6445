//! Reads labels from a file: a CSV table here, and the `.cla` format through `cla`.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::table::{self, ID_HEADINGS, MAX_TITLE_ROWS, Record};
use crate::{Error, Label, Labels, cla};

const CLASS_HEADINGS: &[&str] = &["class", "classname", "label", "category", "type", "group"];

impl Labels {
    /// Reads a Princeton Shape Benchmark `.cla` file or a CSV table, whichever the bytes are.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let text = table::text(bytes)?;
        if cla::is_cla(&text) { cla::read(&text) } else { read_table(&text) }
    }
}

fn read_table(text: &str) -> Result<Labels, Error> {
    let records: Vec<Record> = table::records(text, table::delimiter(text)).collect();
    let (first, [id, class]) = layout(&records)?;
    let width = records.iter().take(first.max(1)).map(|record| record.cells.len()).max();
    let width = width.unwrap_or(0).max(class + 1);
    let mut labels = Labels::default();
    let mut spellings: HashMap<String, &str> = HashMap::new();
    for record in &records[first..] {
        if record.filled().any(|column| column >= width) {
            return Err(record.fault(
                "this row has more cells than the first; put names that hold the separator in quotes",
            ));
        }
        // Classes that look the same are one, however their accents and spaces are encoded.
        let class = record.cell(class);
        let class = *spellings.entry(class.nfkc().collect()).or_insert(class);
        let (id, class) = (record.cell(id).to_owned(), class.to_owned());
        labels.labels.push(Label { id, class, line: record.line });
    }
    Ok(labels)
}

/// The first row of labels, and the columns of ids and of classes.
fn layout(records: &[Record]) -> Result<(usize, [usize; 2]), Error> {
    let headed = |(index, record): (usize, &Record)| {
        Some((index + 1, [record.heading(ID_HEADINGS)?, record.heading(CLASS_HEADINGS)?]))
    };
    if let Some(layout) = records.iter().enumerate().take(MAX_TITLE_ROWS).find_map(headed) {
        return Ok(layout);
    }
    let advice =
        "give two columns, the model and its class, or head two of them \"path\" and \"class\"";
    let Some(first) = records.iter().position(|record| record.filled().count() > 1) else {
        return Err(Error::File(format!("no labels found; {advice}")));
    };
    if let Some(wide) = records.iter().find(|record| record.filled().count() > 2) {
        return Err(wide.fault(format!("cannot tell which cells are the label; {advice}")));
    }
    let mut filled = records[first].filled();
    Ok((first, [(); 2].map(|()| filled.next().expect("two cells are filled"))))
}
