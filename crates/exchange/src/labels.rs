//! Which class each object is in.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::table::{self, Record};
use crate::{Error, cla};

/// Headings of a column that names objects, most telling first.
pub(crate) const ID_HEADINGS: &[&str] = &[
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
const CLASS_HEADINGS: &[&str] = &["class", "classname", "label", "category", "type", "group"];
/// How many rows of titles may stand above the headings.
pub(crate) const MOST_TITLE_ROWS: usize = 20;

/// One object's class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The object, as the source names it.
    pub id: String,
    /// Its class; empty for an object that is listed without one.
    pub class: String,
    /// Where the source says so; 0 if the source is no file.
    pub line: u64,
}

/// Labels in their source's order, and the hierarchy of their classes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// The labels.
    pub labels: Vec<Label>,
    /// The parent of each class that has one. No class is its own ancestor.
    pub(crate) parents: HashMap<String, String>,
}

impl Labels {
    /// Reads a Princeton Shape Benchmark `.cla` file or a CSV table, whichever the bytes are.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let text = table::text(bytes)?;
        if cla::is_cla(&text) { cla::read(&text) } else { read_table(&text) }
    }

    /// Labels `id` with the last class of `lineage`, which is named `outer/inner`.
    pub fn add_nested<'a>(&mut self, id: String, lineage: impl IntoIterator<Item = &'a str>) {
        let child = |parent: String, name: String| {
            let child = format!("{parent}/{name}");
            self.parents.insert(child.clone(), parent);
            child
        };
        if let Some(class) = lineage.into_iter().map(str::to_owned).reduce(child) {
            self.labels.push(Label { id, class, line: 0 });
        }
    }

    /// `class` and the classes above it, the topmost first.
    pub fn lineage<'a>(&'a self, class: &'a str) -> Vec<&'a str> {
        let parent = |class: &&str| self.parents.get(*class).map(String::as_str);
        let mut lineage: Vec<_> = std::iter::successors(Some(class), parent).collect();
        lineage.reverse();
        lineage
    }

    /// Merges the classes below `level` of the hierarchy, where 1 is the top, into their ancestors.
    pub fn coarsen(&mut self, level: usize) {
        for index in 0..self.labels.len() {
            let lineage = self.lineage(&self.labels[index].class);
            self.labels[index].class = lineage[level.clamp(1, lineage.len()) - 1].to_owned();
        }
    }
}

/// From ids and their classes.
impl FromIterator<(String, String)> for Labels {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let labels = (1..).zip(pairs).map(|(line, (id, class))| Label { id, class, line });
        Self { labels: labels.collect(), parents: HashMap::new() }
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
    if let Some(layout) = records.iter().enumerate().take(MOST_TITLE_ROWS).find_map(headed) {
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
