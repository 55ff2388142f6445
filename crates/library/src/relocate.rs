//! Following a folder or a drive to its new place.

use std::path::Path;

use akin3d_model::{Error, Observer, Result, locate};
use akin3d_scan::Places;
use akin3d_scan::roots::{move_records, moved};
use akin3d_store::ModelPath;
use serde::Serialize;

use crate::forget::recorded_place;
use crate::library::Library;

/// The setting that lists every relocation for running watches, with a zero after each path.
const LOG: &str = "relocations";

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
            let log = tx.setting(LOG)?.unwrap_or_default();
            tx.put_setting(LOG, &[&log, from.as_bytes(), b"\0", to.as_bytes(), b"\0"].concat())?;
            Ok(RelocateReport { from, to, relocated })
        })?;
        self.settle(observer)?;
        Ok(report)
    }

    /// Where each relocation was from and to, the oldest first.
    pub(crate) fn relocations(&self) -> Result<Vec<[ModelPath; 2]>> {
        let log = self.store.read(|tx| tx.setting(LOG))?.unwrap_or_default();
        let paths = Vec::from_iter(log.split(|&byte| byte == 0).map(ModelPath::from_bytes));
        Ok(paths.as_chunks().0.to_vec())
    }
}

/// Where the models of `places` are after a relocation.
pub(crate) fn relocated(places: Places, [from, to]: &[ModelPath; 2]) -> Places {
    let moved_out = places.cover(from).then(|| to.to_path_buf());
    places.iter().map(|place| moved(&place, from, to).to_path_buf()).chain(moved_out).collect()
}
