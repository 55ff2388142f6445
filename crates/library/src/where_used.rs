//! Finds a part inside plates, assemblies and files of several shells.

use std::collections::HashSet;
use std::path::Path;

use akin3d_align::{Occurrence, Signature, VERSION, Verdict, Wanted, split};
use akin3d_mesh::Scene;
use akin3d_model::{
    Copies, Error, Extractor, Observer, ReadError, ReadModel, Result, Subject, locate, read_model,
};
use akin3d_scan::{backfill, with_scenes};
use akin3d_store::{ModelPath, Skipped};
use serde::Serialize;

use crate::library::Library;

/// Extracts the signatures of a shape's parts and shells, end to end.
struct Pieces;

impl Extractor for Pieces {
    fn name(&self) -> String {
        "pieces".into()
    }

    fn version(&self) -> u32 {
        VERSION
    }

    fn extract(&self, subject: &Subject) -> Result<Vec<u8>, ReadError> {
        Ok(split(subject.scene).iter().flat_map(|piece| piece.signature.to_bytes()).collect())
    }
}

/// Where a part is used.
#[derive(Clone, Debug, Default, Serialize)]
pub struct WhereUsed {
    /// Closest verdicts first, and then the highest counts.
    pub results: Vec<Usage>,
    /// Models that could not be looked into.
    pub skipped: Vec<Skipped>,
}

/// The places in one file that match a part with one verdict.
#[derive(Clone, Debug, Serialize)]
pub struct Usage {
    /// The file.
    pub path: ModelPath,
    /// How they are related to the part.
    pub verdict: Verdict,
    /// How many there are.
    pub count: usize,
    /// Each of them.
    pub placements: Vec<Occurrence>,
}

impl Library {
    /// The files that hold the model at `part`, its own left out.
    ///
    /// The first call splits every model of the library, and later ones only what is new.
    pub fn where_used(&self, part: &Path, observer: Observer) -> Result<WhereUsed> {
        self.where_model_is_used(read_model(part)?, observer)
    }

    /// Like [`Library::where_used`], for a model that has been read.
    pub fn where_model_is_used(&self, part: ReadModel, observer: Observer) -> Result<WhereUsed> {
        let own = self.store.read(|tx| locate::model(tx, &part.path))?.map(|it| it.id);
        let wanted = Wanted::new(part.scene).map_err(Error::incomparable(part.path))?;
        let mut skipped = backfill(&self.store, &Pieces, ("Splitting into parts", observer))?;
        let (mut likely, mut undivided) = (Vec::new(), HashSet::new());
        let likely = self.store.read(|tx| {
            tx.each_extract(&Pieces.name(), VERSION, |shape, record| {
                let mut pieces = record.chunks(Signature::BYTES).filter_map(Signature::from_bytes);
                if pieces.any(|piece| wanted.may_be(&piece)) {
                    likely.push(shape);
                    undivided.extend((record.len() == Signature::BYTES).then_some(shape));
                }
            })?;
            Copies::of(tx, likely)
        })?;

        let mut results = Vec::new();
        let find = |copies: &Copies, scene: Scene| {
            let mut found = wanted.find_in(&scene);
            // A file that is nothing but the next size up does not use the part.
            if found.len() == 1 && undivided.contains(&copies.shape.id) {
                found.retain(|occurrence| occurrence.comparison.verdict.is_duplicate());
            }
            Ok(found)
        };
        let likely: Vec<&Copies> = likely.iter().collect();
        skipped.extend(with_scenes(&likely, ("Checking files", observer), find, |batch| {
            for (place, found) in batch {
                for alike in found.chunk_by(|a, b| a.comparison.verdict == b.comparison.verdict) {
                    let others = likely[place].models.iter().filter(|model| Some(model.id) != own);
                    results.extend(others.map(|model| Usage {
                        path: model.path.clone(),
                        verdict: alike[0].comparison.verdict,
                        count: alike.len(),
                        placements: alike.to_vec(),
                    }));
                }
            }
            Ok(())
        })?);
        results.sort_by(|a, b| (a.verdict, b.count, &a.path).cmp(&(b.verdict, a.count, &b.path)));
        Ok(WhereUsed { results, skipped })
    }
}
