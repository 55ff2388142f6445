//! Verifying a library, and making again whatever can be derived.

use akin3d_model::{Observer, Progress, Result};
use akin3d_scan::{IndexOptions, Places, renew};
use akin3d_store::{Fault, Origin, Transaction};
use serde::Serialize;

use crate::library::Library;

/// What a check found.
#[derive(Debug, Default, Serialize)]
pub struct CheckReport {
    /// Whether the library is now sound: there are no problems.
    pub ok: bool,
    /// The faults that were found, and mended as far as the models' files allow.
    pub repaired: Vec<String>,
    /// The faults that remain, each with the way out.
    pub problems: Vec<String>,
}

impl Library {
    /// Verifies the records, reads again the files whose records are faulty or incomplete, and
    /// rebuilds what is derived. A database that is itself damaged is left untouched.
    pub fn check(&self, observer: Observer) -> Result<CheckReport> {
        let lock = self.lock_for_upkeep(observer)?;
        Progress { stage: "Checking", done: 0, total: None }.report(observer)?;
        let mut report = CheckReport::default();
        let damage = match self.store.read(|tx| tx.damage()) {
            Err(akin3d_store::Error { fault: Fault::Damaged(cause), .. }) => vec![cause],
            damage => damage?,
        };
        if !damage.is_empty() {
            report.problems.push(format!(
                "the database is damaged ({}); restore a backup, or index into a new library",
                damage.join("; ")
            ));
            return Ok(report);
        }

        let faulty = self.store.write(|tx| mark_faults(tx, &mut report))?;
        self.store.write(renew)?;
        self.scanner(&IndexOptions::default(), &lock).scan(&faulty, observer, &mut |_| ())?;
        self.settle(observer)?;
        let incomplete = self.store.read(|tx| tx.count_shapes_lacking_vectors())?;
        if incomplete > 0 {
            report.problems.push(format!(
                "shapes that lack vectors because their files are out of reach: {incomplete}; \
                 plug their drive in and run \"akin3d index\", or use \"akin3d forget\""
            ));
        }
        report.ok = report.problems.is_empty();
        Ok(report)
    }
}

/// Marks what has to be made again, and returns the files to read besides.
fn mark_faults(tx: &Transaction, report: &mut CheckReport) -> Result<Places> {
    for column in tx.columns()? {
        let (malformed, name) = (tx.remove_malformed_vectors(&column)?, &column.name);
        match (malformed, column.origin) {
            (0, _) => {}
            (_, Origin::Computed(_)) => {
                report.repaired.push(format!("malformed {name} vectors: {malformed}"))
            }
            (_, Origin::Imported) => report.problems.push(format!(
                "malformed {name} vectors, now removed: {malformed}; import them again"
            )),
        }
    }
    // The scan that follows makes all that is derived anew.
    tx.request_rebuild()?;
    tx.drop_sheets()?;
    tx.forget_root_counts()?;
    tx.mark_incomplete_shapes()?;
    tx.mark_unused_shapes()?;
    let incomplete = tx.count_shapes_lacking_vectors()?;
    if incomplete > 0 {
        report.repaired.push(format!("shapes that lacked vectors: {incomplete}"));
    }
    let miscounted = tx.mark_miscounted_files()?;
    if !miscounted.is_empty() {
        report.repaired.push(format!("files that had lost models: {}", miscounted.len()));
    }
    Ok(miscounted.iter().map(|path| path.to_path_buf()).collect())
}
