//! One self-contained page with the paper's figures, each also as SVG and CSV.

mod chart;
mod exhibit;
mod figures;
mod input;
mod page;
mod rankings;
mod settings;

use akin3d_exchange::TableWriter;
use exhibit::Exhibit;
pub use exhibit::escaped;
pub use input::Report;

/// The name of the page among a report's files.
pub const PAGE: &str = "index.html";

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
        let mut files = vec![(PAGE.to_owned(), page::page(&self.header(), &exhibits).into_bytes())];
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
