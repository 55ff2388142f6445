//! Taking folders and files out of the library. The files themselves are never touched.

use std::path::PathBuf;

use akin3d_store::Transaction;
use serde::Serialize;

use crate::index::roots::Roots;
use crate::{Error, Library, ModelPath, Observer, Result, locate};

/// What was forgotten.
#[derive(Debug, Default, Serialize)]
pub struct ForgetReport {
    /// How many models left the library.
    pub removed: u64,
    /// The paths that lie inside a root, whose next scan will add them again.
    pub still_in_a_root: Vec<ModelPath>,
}

impl Library {
    /// Removes the models and roots at or inside `paths`, or the imported rows with those ids.
    /// Labels stay, and apply again to a model that comes back.
    pub fn forget(&self, paths: &[PathBuf], observer: Observer) -> Result<ForgetReport> {
        let _lock = self.lock_for_upkeep(observer)?;
        let report = self.store.write(|records| {
            let mut report = ForgetReport::default();
            // All paths are looked up first, since one may lie inside another.
            let places: Vec<_> =
                paths.iter().map(|typed| recorded_place(records, typed)).collect::<Result<_>>()?;
            let roots = Roots::load(records)?;
            for place in &places {
                for file in records.files_under(place)? {
                    report.removed += records.remove_file(&file)?;
                }
                if let Some(imported) = records.model_at(place)? {
                    records.remove_model(&imported)?;
                    report.removed += 1;
                }
                records.clear_unopened_under(place)?;
                roots.under(place).try_for_each(|root| records.remove_root(&root.path))?;
            }
            records.update_mounts(&[])?;
            let roots = Roots::load(records)?;
            let returns = |place: &ModelPath| place.exists() && roots.above(place).next().is_some();
            report.still_in_a_root.extend(places.into_iter().filter(returns));
            Ok::<_, Error>(report)
        })?;
        self.settle(observer)?;
        Ok(report)
    }
}

/// The form of `typed` under which the library holds something.
pub(crate) fn recorded_place(records: &Transaction, typed: &std::path::Path) -> Result<ModelPath> {
    let roots = Roots::load(records)?;
    // A link may since have taken the place of the folder that was indexed.
    let as_typed = std::path::absolute(typed).map_err(Error::io(typed))?;
    let resolved = locate::absolute(typed)?;
    for place in [PathBuf::from_iter(&as_typed).into(), resolved.clone()] {
        if roots.under(&place).next().is_some() || records.has_files_under(&place)? {
            return Ok(place);
        }
    }
    match locate::model(records, typed)? {
        Some(model) if model.file.is_none() => Ok(model.path),
        Some(model) if !model.path.exists() => Err(Error::ArchiveMember(model.path)),
        Some(model) => Ok(model.path),
        None => Err(Error::NotIndexed(resolved)),
    }
}
