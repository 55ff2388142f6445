//! One self-contained page with the paper's figures, each also as SVG and CSV.

mod chart;
mod figures;
mod page;
mod rankings;

use akin3d_exchange::TableWriter;

use crate::{Benchmark, Contender, Outcome, Protocol, Study};

/// The name of the page among a report's files.
pub const PAGE: &str = "index.html";

/// All that a report shows.
pub struct Report<'a> {
    /// One sentence on what was measured.
    pub summary: String,
    /// What was searched.
    pub benchmark: Benchmark<'a>,
    /// How.
    pub protocol: &'a Protocol,
    /// What ran.
    pub contenders: &'a Study<Contender<'a>>,
    /// How it did.
    pub outcomes: &'a Study<Outcome>,
    /// The name of each class.
    pub classes: Vec<String>,
    /// The name of each item.
    pub names: Vec<String>,
    /// A PNG of an item, where there is one.
    pub picture: &'a dyn Fn(usize) -> Option<Vec<u8>>,
}

/// A figure or a table.
struct Exhibit {
    /// The name of its files, without an extension.
    file: &'static str,
    title: &'static str,
    caption: String,
    /// Without a drawing, the page shows the table.
    svg: Option<String>,
    /// The first row holds the headings.
    table: Vec<Vec<String>>,
}

impl Report<'_> {
    /// The name and content of each file.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let exhibits = [
            Some(self.measures()),
            self.example(),
            self.by_k(),
            Some(self.descriptor_bars()),
            Some(self.descriptor_curves()),
            Some(self.combination_curves()),
            Some(self.method_bars()),
            self.by_descriptor_count(),
            self.by_size(),
            self.tiers(),
            Some(self.by_class()),
        ];
        let exhibits: Vec<Exhibit> = exhibits.into_iter().flatten().collect();
        let mut files = vec![(PAGE.to_owned(), page::page(&self.summary, &exhibits).into_bytes())];
        for Exhibit { file, svg, table, .. } in exhibits {
            files.extend(svg.map(|svg| (format!("{file}.svg"), svg.into_bytes())));
            files.push((
                format!("{file}.csv"),
                csv(&table).expect("rows of one length fit in memory"),
            ));
        }
        files
    }
}

fn csv(rows: &[Vec<String>]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut table = TableWriter::new(&mut bytes);
    rows.iter().try_for_each(|row| table.row(row))?;
    table.finish()?;
    Ok(bytes)
}

/// A row of a table, from anything that can be shown.
macro_rules! row {
    ($($cell:expr),*) => { vec![$($cell.to_string()),*] };
}
use row;

/// `text` as it may stand in HTML or SVG, between tags or in a quoted attribute.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write a control character.
    text.replace('"', "&quot;").replace(char::is_control, "\u{fffd}")
}
