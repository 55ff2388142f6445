//! Following a folder or a drive to its new place.

use std::path::Path;

use serde::Serialize;

use crate::forget::recorded_place;
use crate::index::roots::Roots;
use crate::{Error, Library, ModelPath, Observer, Result, locate};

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
        let report = self.store.write(|records| {
            let from = recorded_place(records, from)?;
            if from.starts_with(&to) || to.starts_with(&from) {
                return Err(Error::NestedRelocation { from, to });
            }
            // Bytes, since an archive's members follow its name with `!/`.
            let moved = |path: &ModelPath| match path.as_bytes().strip_prefix(from.as_bytes()) {
                Some(rest) => ModelPath::from_bytes(&[to.as_bytes(), rest].concat()),
                None => path.clone(),
            };
            let files = records.files_under(&from)?;
            if !files.is_empty() && !files.iter().any(|file| moved(file).exists()) {
                return Err(Error::NothingMoved { from, to });
            }
            let relocated = records.count_models_under(&from)?;
            for file in &files {
                // The new place may have been indexed already.
                records.remove_file(&moved(file))?;
                records.rename_file(file, moved)?;
            }
            records.clear_unopened_under(&from)?;
            records.update_mounts(&[])?;

            let mut roots = Roots::load(records)?;
            let mut new_roots =
                Vec::from_iter(roots.under(&from).map(|it| (moved(&it.path), it.excludes.clone())));
            if !roots.contains(&from) && roots.above(&from).next().is_some() {
                new_roots.insert(0, (to.clone(), Vec::new()));
            }
            roots.under(&from).try_for_each(|root| records.remove_root(&root.path))?;
            for (path, excludes) in new_roots {
                roots.put(records, &path, [excludes, roots.excludes_of(&path)].concat())?;
            }
            Ok(RelocateReport { from, to, relocated })
        })?;
        self.settle(observer)?;
        Ok(report)
    }
}
