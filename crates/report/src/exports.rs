//! Where a report goes.

use std::path::PathBuf;

use akin3d_files::{Earlier, Outputs};
use akin3d_model::{Error, Result};

use crate::report::Report;
use crate::{csv, html};

/// A table may gain columns in later versions, so only its first headings identify it.
const IDENTIFYING_HEADINGS: usize = 6;

/// The files to write, besides the result itself.
#[derive(Clone, Debug, Default)]
pub struct Exports {
    /// For the table.
    pub csv: Option<PathBuf>,
    /// For the page.
    pub report: Option<PathBuf>,
    /// Whether they may replace any file but a model or a library, and not only their own kind.
    pub force: bool,
}

impl Exports {
    /// Runs `work`, and writes its result. A file that may not be written fails it before it starts.
    pub fn of<T>(
        &self,
        headings: &[&str],
        work: impl FnOnce() -> Result<T>,
        report: fn(&T) -> Report,
        meshes: html::Meshes,
    ) -> Result<T> {
        if self.csv == self.report {
            let twice = || Err(Error::BadOption("the table and the report need two files".into()));
            return if self.csv.is_none() { work() } else { twice() };
        }
        let start = csv::start(&headings[..headings.len().min(IDENTIFYING_HEADINGS)]);
        let (mut table, mut page) = (self.outputs(&start), self.outputs(html::START));
        let checked = self
            .csv
            .iter()
            .map(|it| table.check(it))
            .chain(self.report.iter().map(|it| page.check(it)));
        checked.collect::<std::io::Result<()>>().map_err(Error::Output)?;

        let result = work()?;
        let report = report(&result);
        let write = || {
            self.csv.iter().try_for_each(|path| table.add(path, |out| report.write_csv(out)))?;
            self.report
                .iter()
                .try_for_each(|path| page.add(path, |out| report.write_html(out, meshes)))?;
            table.commit().and_then(|()| page.commit())
        };
        write().map_err(Error::Output).map(|()| result)
    }

    fn outputs<'a>(&self, start: &'a str) -> Outputs<'a> {
        Outputs::new(Earlier::StartsWith(start.as_bytes()), self.force)
    }
}
