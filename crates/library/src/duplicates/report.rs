//! The copies and variants that were found.

use std::io;
use std::path::Path;

use akin3d_align::Verdict;
use akin3d_files::{Earlier, Outputs};
use akin3d_model::{Error, Result};
use akin3d_store::{ModelPath, Skipped};
use serde::Serialize;

/// Without a byte order mark, Excel garbles names that are not ASCII.
const CSV_HEADINGS: &str =
    "\u{feff}\"group\",\"path\",\"verdict\",\"matches\",\"scale\",\"deviation\",\"bytes\"\n";

/// The copies and variants in a library.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Duplicates {
    /// The most wasteful first.
    pub groups: Vec<Group>,
    /// Closest verdicts first. A family of n variants has n - 1 links.
    pub variants: Vec<Variant>,
    /// What all groups waste.
    pub wasted_bytes: u64,
    /// How many pairs this call aligned; the other verdicts were remembered.
    pub checked: u64,
    /// Models that could not be checked.
    pub skipped: Vec<Skipped>,
}

/// One shape at one size.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// The length of all members but the first. Links to one file count once.
    pub wasted_bytes: u64,
    /// At least two.
    pub members: Vec<Member>,
}

/// One model of a group.
#[derive(Clone, Debug, Serialize)]
pub struct Member {
    /// Where it is.
    pub path: ModelPath,
    /// The earlier member that it matches best; `None` for the first.
    pub copy_of: Option<ModelPath>,
    /// `identical` or `same`; `None` for the first.
    pub verdict: Option<Verdict>,
    /// Its length.
    pub bytes: u64,
    /// Whether it is of the other library.
    pub other_library: bool,
}

/// Two groups or lone models that are scaled, mirrored or near.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    /// The first; of the other library, if there is one.
    pub a: ModelPath,
    /// The second.
    pub b: ModelPath,
    /// How they are related.
    pub verdict: Verdict,
    /// B's size over A's.
    pub scale: f64,
    /// The largest distance between them, as a share of B's diameter.
    pub deviation: f64,
}

impl Duplicates {
    /// Writes a row for each member of a group and for each variant. With `force` it replaces any
    /// file but a model or a library, and otherwise only an earlier list.
    pub fn write_csv(&self, path: &Path, force: bool) -> Result<()> {
        let outputs = Outputs::new(Earlier::StartsWith(CSV_HEADINGS.as_bytes()), force);
        outputs.write(path, |out| self.write_rows(out)).map_err(Error::Output)
    }

    fn write_rows(&self, out: &mut dyn io::Write) -> io::Result<()> {
        out.write_all(CSV_HEADINGS.as_bytes())?;
        let mut table = csv::WriterBuilder::new()
            .has_headers(false)
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(out);
        // A path is absolute and quoted, so no spreadsheet takes any of it for a formula.
        let none = None::<f64>;
        for (group, number) in self.groups.iter().zip(1..) {
            for Member { path, copy_of, verdict, bytes, .. } in &group.members {
                table.serialize((number, path, verdict, copy_of, none, none, bytes))?;
            }
        }
        for Variant { a, b, verdict, scale, deviation } in &self.variants {
            table.serialize((none, b, verdict, a, scale, deviation, none))?;
        }
        table.flush()
    }
}
