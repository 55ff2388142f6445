//! Taking in meshes that have no file. The library stores their bytes, to read them again later.

use std::collections::HashMap;

use akin3d_formats::{Format, NoSideFiles};
use akin3d_model::{ADDED_NAME, Error, Observer, Progress, Result, own_content};
use akin3d_store::{Content, ShapeId};
use rayon::prelude::*;

use crate::budget::Budget;
use crate::options::IndexReport;
use crate::pool::{Job, Loaded};
use crate::recipe;
use crate::scanner::Scanner;
use crate::writer::Writer;

/// How many stored meshes are in memory at once, for each thread.
const MESHES_PER_THREAD: usize = 16;

/// A mesh that is stored with all its data. It is removed again if no model gets its shape.
#[derive(Clone, Copy, Debug)]
pub struct Staged {
    /// Its shape.
    pub shape: ShapeId,
    /// Its stored length.
    pub bytes: u64,
}

impl Scanner<'_> {
    /// Records the descriptors that are asked for, as [`Scanner::admit`] does.
    pub fn admit_meshes(&self) -> Result<()> {
        self.store.write(|tx| recipe::extend(tx, &self.options.descriptors))
    }

    /// Stores meshes, given as PLY, with the data that they lack. Each gives its shape or the reason
    /// why it has none.
    pub fn stage(
        &self,
        meshes: &[Vec<u8>],
        report: &mut IndexReport,
    ) -> Result<Vec<Result<Staged, String>>> {
        let recipe = self.store.read(recipe::current)?;
        // The meshes are in memory already, so there is nothing to wait for.
        let (intake, budget) = (self.intake(&recipe), Budget::new(u64::MAX));
        let contents: Vec<Content> =
            meshes.par_iter().map(|bytes| own_content(Format::Ply, bytes)).collect();
        let distinct: HashMap<Content, &Vec<u8>> = contents.iter().copied().zip(meshes).collect();
        let refusal = |(&content, &bytes): (&Content, &&Vec<u8>)| {
            let (path, bytes) = (ADDED_NAME.as_ref(), bytes.clone());
            let loaded = Loaded { path, bytes, side_files: &mut NoSideFiles };
            Some((content, intake.run(loaded, &budget).err()?.to_string()))
        };
        let distinct = Vec::from_iter(&distinct).into_par_iter().with_max_len(1);
        let refusals: HashMap<Content, String> = distinct.filter_map(refusal).collect();

        let mut extractions = intake.take_finished();
        extractions.sort_by_key(|it| it.content);
        let mut writer = Writer::new(self.store, &recipe);
        writer.commit(extractions, Vec::new())?;
        report.described += writer.report.described;
        self.store.write(|tx| {
            let stage = |(content, bytes): (&Content, &Vec<u8>)| {
                if let Some(reason) = refusals.get(content) {
                    return Ok(Err(reason.clone()));
                }
                let overtaken = || Error::Overtaken(self.store.location().as_str().into());
                let shape = tx.shape_with(*content)?.ok_or_else(overtaken)?;
                tx.put_mesh(shape, bytes)?;
                Ok(Ok(Staged { shape, bytes: bytes.len() as u64 }))
            };
            contents.iter().zip(meshes).map(stage).collect()
        })
    }

    /// Gives the stored meshes what a new descriptor or reader has left them without.
    pub fn refresh_meshes(&self, report: &mut IndexReport, observer: Observer) -> Result<()> {
        let lacking = self.store.read(|tx| tx.meshes_lacking_vectors())?;
        let length = MESHES_PER_THREAD * rayon::current_num_threads();
        let mut progress = Progress::counting("Describing added meshes", observer);
        for (shapes, done) in lacking.chunks(length).zip((0..).step_by(length)) {
            progress(done, lacking.len())?;
            let meshes: Vec<_> = self.store.read(|tx| {
                shapes
                    .iter()
                    .filter_map(|&shape| tx.mesh(shape).transpose())
                    .collect::<Result<_, _>>()
            })?;
            self.stage(&meshes, report)?;
        }
        Ok(())
    }
}
