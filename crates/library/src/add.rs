//! Adding meshes that have no file.

use std::time::Duration;

use akin3d_formats::{Format, write_ply};
use akin3d_mesh::Mesh;
use akin3d_model::{Error, Observer, Result};
use akin3d_scan::{IndexOptions, IndexReport, Staged};
use akin3d_store::{ModelPath, NewModel, Transaction, UpkeepLock};
use rayon::prelude::*;

use crate::library::Library;
use crate::rows::{fault_of_ids, further_ids};

/// Meshes on their way into a library. They are staged in batches, so that few are in memory at
/// once, and become models all together. If it is dropped instead, the library has none of them.
pub struct Addition {
    lock: UpkeepLock,
    options: IndexOptions,
    ids: Option<Vec<String>>,
    /// Each with its place among all that were given.
    staged: Vec<(usize, Staged)>,
    report: IndexReport,
}

impl Library {
    /// Starts to add meshes under `ids`, or under numbers that go on from the last row. A mesh
    /// replaces one that was added under its id, and takes its row.
    pub fn begin_adding(
        &self,
        ids: Option<Vec<String>>,
        options: IndexOptions,
        observer: Observer,
    ) -> Result<Addition> {
        if let Some(ids) = &ids {
            fault_of_ids(ids).map_or(Ok(()), |cause| Err(Error::BadOption(cause)))?;
            self.store.read(|tx| refuse_ids_of_files(tx, ids))?;
        }
        self.prepare_for(&options, observer)?;
        let lock = self.lock_for_scan(observer)?;
        self.scanner(&options, &lock).admit_meshes()?;
        Ok(Addition { lock, options, ids, staged: Vec::new(), report: IndexReport::default() })
    }

    /// Describes and stores some meshes, in millimetres, each with its place among all that are
    /// given. Returns the places of those that give no model, with the reasons.
    pub fn stage(
        &self,
        addition: &mut Addition,
        meshes: Vec<(usize, Mesh)>,
    ) -> Result<Vec<(usize, String)>> {
        let (places, files): (Vec<_>, Vec<_>) =
            meshes.into_par_iter().map(|(place, mesh)| (place, write_ply(&mesh))).unzip();
        let scanner = self.scanner(&addition.options, &addition.lock);
        let mut refused = Vec::new();
        for (place, outcome) in places.into_iter().zip(scanner.stage(&files, &mut addition.report)?)
        {
            match outcome {
                Ok(staged) => addition.staged.push((place, staged)),
                Err(reason) => refused.push((place, reason)),
            }
        }
        Ok(refused)
    }

    /// Makes the staged meshes models, in the order in which they were staged.
    pub fn finish_adding(&self, addition: Addition, observer: Observer) -> Result<IndexReport> {
        let Addition { lock, options, ids, staged, mut report } = addition;
        self.store.write(|tx| {
            let count = staged.last().map_or(0, |(place, _)| place + 1);
            let ids = match ids {
                Some(ids) => ids,
                None => further_ids(&tx.models()?).take(count).collect(),
            };
            for &(place, Staged { shape, bytes }) in &staged {
                let too_few = || Error::BadOption("there are more meshes than ids".into());
                let path = &ModelPath::from(ids.get(place).ok_or_else(too_few)?.as_str());
                *match tx.model_at(path)? {
                    Some(old) if old.shape == shape => &mut report.unchanged,
                    Some(_) => &mut report.updated,
                    None => &mut report.added,
                } += 1;
                let format = Format::Ply.name();
                tx.put_model(NewModel { path, file: None, shape, format, bytes })?;
            }
            Ok::<_, Error>(())
        })?;
        self.scanner(&options, &lock).refresh_meshes(&mut report, observer)?;
        self.end_scan(lock, Duration::ZERO, observer)?;
        if options.embed {
            report.embedded = self.embed(observer)?;
        }
        Ok(report)
    }
}

fn refuse_ids_of_files(tx: &Transaction, ids: &[String]) -> Result<()> {
    for (place, id) in ids.iter().enumerate() {
        if tx.model_at(&id.as_str().into())?.is_some_and(|model| model.file.is_some()) {
            let cause =
                format!("ids[{place}], \"{id}\", is the path of an indexed file; give another");
            return Err(Error::BadOption(cause));
        }
    }
    Ok(())
}
