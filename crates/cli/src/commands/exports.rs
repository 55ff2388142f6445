//! The options of the commands whose results can also be written to files.

use std::path::PathBuf;

use akin3d_library::{Exports, Library, Observer, Reportable, with_exports};

use crate::context::Replacing;
use crate::failure::Outcome;
use crate::progress::with_progress;

#[derive(clap::Args)]
#[group(skip)]
pub struct Files {
    /// Also write the results to this file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write them as one web page with pictures, which can be passed on
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    replacing: Replacing,
}

impl Files {
    /// Runs `work` with its progress shown, and writes its result to the files that are asked for.
    pub fn of<T: Reportable>(
        self,
        library: Option<&Library>,
        work: impl FnOnce(Observer) -> akin3d_library::Result<T>,
    ) -> Outcome<T> {
        let exports = Exports { csv: self.csv, report: self.report, force: self.replacing.force };
        let work = || with_progress(work);
        Ok(match library {
            Some(library) => library.with_exports(exports, work)?,
            None => with_exports(exports, work)?,
        })
    }
}
