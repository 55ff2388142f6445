//! Taking folders and files out of the library. The files themselves are never touched.

use std::path::PathBuf;

use akin3d_model::{Error, Observer, Result, locate};
use akin3d_scan::roots::Roots;
use akin3d_store::{ModelPath, Transaction};
use serde::Serialize;

use crate::library::Library;

/// What was forgotten.
#[derive(Debug, Default, Serialize)]
pub struct ForgetReport {
    /// How many models left the library.
    pub removed: u64,
    /// The paths that lie inside a root, whose next scan will add them again.
    pub still_in_a_root: Vec<ModelPath>,
}

impl Library {
    /// Removes the models and roots at or inside `paths`, or the added meshes and imported rows with
    /// those ids.
    /// Labels stay, and apply again to a model that comes back.
    pub fn forget(&self, paths: &[PathBuf], observer: Observer) -> Result<ForgetReport> {
        let _lock = self.lock_for_upkeep(observer)?;
        let report = self.store.write(|tx| {
            let mut report = ForgetReport::default();
            // All paths are looked up first, since one may lie inside another.
            let places: Vec<_> =
                paths.iter().map(|typed| recorded_place(tx, typed)).collect::<Result<_>>()?;
            let roots = Roots::load(tx)?;
            for place in &places {
                for file in tx.files_under(place)? {
                    report.removed += tx.remove_file(&file)?;
                }
                if let Some(imported) = tx.model_at(place)? {
                    tx.remove_model(&imported)?;
                    report.removed += 1;
                }
                tx.clear_unopened_under(place)?;
                roots.under(place).try_for_each(|root| tx.remove_root(&root.path))?;
            }
            tx.update_mounts(&[])?;
            let roots = Roots::load(tx)?;
            let returns = |place: &ModelPath| place.exists() && roots.above(place).next().is_some();
            report.still_in_a_root.extend(places.into_iter().filter(returns));
            Ok::<_, Error>(report)
        })?;
        self.settle(observer)?;
        Ok(report)
    }
}

/// The form of `typed` under which the library holds something.
pub(crate) fn recorded_place(tx: &Transaction, typed: &std::path::Path) -> Result<ModelPath> {
    let roots = Roots::load(tx)?;
    // A link may since have taken the place of the folder that was indexed.
    let as_typed = std::path::absolute(typed).map_err(Error::io(typed))?;
    let resolved = locate::absolute(typed)?;
    for place in [PathBuf::from_iter(&as_typed).into(), resolved.clone()] {
        if roots.under(&place).next().is_some() || tx.has_files_under(&place)? {
            return Ok(place);
        }
    }
    match locate::model(tx, typed)? {
        Some(model) if model.file.is_none() => Ok(model.path),
        Some(model) if !model.path.exists() => Err(Error::ArchiveMember(model.path)),
        Some(model) => Ok(model.path),
        None => Err(Error::NotIndexed(resolved)),
    }
}
