//! Following a folder or a drive to its new place.

use std::path::Path;

use akin3d_model::{Error, Observer, Result, locate};
use akin3d_scan::roots::{move_records, moved};
use akin3d_store::ModelPath;
use serde::Serialize;

use crate::forget::recorded_place;
use crate::library::Library;

/// What was relocated.
#[derive(Debug, Serialize)]
pub struct RelocateReport {
    /// Where the models were.
    pub from: ModelPath,
    /// Where they are now.
    pub to: ModelPath,
    /// How many they are.
    pub relocated: u64,
}

impl Library {
    /// Rewrites every path at or inside `from` to lie at `to`, without reading any model.
    pub fn relocate(&self, from: &Path, to: &Path, observer: Observer) -> Result<RelocateReport> {
        let _lock = self.lock_for_upkeep(observer)?;
        let to = locate::absolute(to)?;
        to.metadata().map_err(Error::io(&to))?;
        let report = self.store.write(|tx| {
            let from = recorded_place(tx, from)?;
            if from.starts_with(&to) || to.starts_with(&from) {
                return Err(Error::NestedRelocation { from, to });
            }
            let files = tx.files_under(&from)?;
            if !files.is_empty() && !files.iter().any(|file| moved(file, &from, &to).exists()) {
                return Err(Error::NothingMoved { from, to });
            }
            let relocated = tx.count_models_under(&from)?;
            move_records(tx, &from, &to)?;
            Ok(RelocateReport { from, to, relocated })
        })?;
        self.settle(observer)?;
        Ok(report)
    }
}
