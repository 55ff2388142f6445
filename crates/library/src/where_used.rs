//! Finds a part inside plates, assemblies and files of several shells, and where it is fused with more.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use akin3d_align::{Occurrence, Signature, VERSION, Verdict, Wanted, split};
use akin3d_index::sharers;
use akin3d_mesh::Scene;
use akin3d_model::{
    Copies, Error, Extractor, Observer, ReadError, ReadModel, Result, Subject, locate, read_added,
    read_model,
};
use akin3d_scan::{backfill, with_scenes};
use akin3d_store::{ModelPath, ShapeId, Skipped};
use serde::Serialize;

use crate::library::Library;

/// At most this many models are searched for the part's triangles.
const MAX_SHARERS: usize = 1024;
/// A piece's record is the key of its shape, and then its signature.
const RECORD: usize = KEY + Signature::BYTES;
const KEY: usize = size_of::<i64>();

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
        let read = match self.find_model(part)? {
            Some(model) if model.is_added() => read_added(&self.store, &model),
            _ => read_model(part),
        };
        self.where_model_is_used(read?, observer)
    }

    /// Like [`Library::where_used`], for a model that has been read.
    pub fn where_model_is_used(&self, part: ReadModel, observer: Observer) -> Result<WhereUsed> {
        let own = self.store.read(|tx| locate::model(tx, &part.path))?.map(|it| it.id);
        let wanted = Wanted::new(part.scene).map_err(Error::incomparable(part.path))?;
        let found = self.store.read(|tx| sharers(tx, wanted.hashes(), MAX_SHARERS, Ok))?;
        // A model that holds the part has a good share of its hinges.
        let holders =
            found.shapes.iter().filter(|(_, it)| it.strength >= 0.2 || it.containment >= 0.4);
        let sharing: HashSet<ShapeId> = holders.map(|(shape, _)| *shape).collect();
        let count_pieces = |records: &[u8]| {
            let shapes = records.as_chunks().0.chunk_by(|a, b| shape_of(a) == shape_of(b));
            let likely = shapes.filter(|own| {
                let mut pieces = own.iter().filter_map(|it| Signature::from_bytes(&it[KEY..]));
                sharing.contains(&shape_of(&own[0])) || pieces.any(|piece| wanted.may_be(&piece))
            });
            BTreeMap::from_iter(likely.map(|own| (shape_of(&own[0]), own.len())))
        };
        let (pieces, mut skipped) = self.with_pieces(count_pieces, observer)?;
        let likely = self.store.read(|tx| Copies::of(tx, pieces.keys().copied().collect()))?;

        let mut results = Vec::new();
        let find = |copies: &Copies, scene: Scene| {
            let mut found = wanted.find_in(&scene, sharing.contains(&copies.shape.id));
            // A file that is nothing but the next size up does not use the part.
            if found.len() == 1 && pieces[&copies.shape.id] == 1 {
                let is_use =
                    |verdict: Verdict| verdict.is_duplicate() || verdict == Verdict::Within;
                found.retain(|occurrence| is_use(occurrence.comparison.verdict));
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

    /// What `read` makes of a record for each piece of each shape, and the models that could not be split.
    fn with_pieces<T>(
        &self,
        read: impl Fn(&[u8]) -> T,
        observer: Observer,
    ) -> Result<(T, Vec<Skipped>)> {
        let name = format!("{} {VERSION}", Pieces.name());
        let work_out = || {
            let skipped = backfill(&self.store, &Pieces, ("Splitting into parts", observer))?;
            let mut records = Vec::new();
            self.store.read(|tx| {
                tx.each_extract(&Pieces.name(), VERSION, |shape, signatures| {
                    for signature in signatures.as_chunks::<{ Signature::BYTES }>().0 {
                        records.extend(shape.0.to_le_bytes());
                        records.extend(signature);
                    }
                })
            })?;
            let is_whole = skipped.is_empty();
            Ok(((read(&records), skipped), is_whole.then_some(records)))
        };
        self.store.memoised(&name, |records| Some((read(records), Vec::new())), work_out)
    }
}

fn shape_of(record: &[u8; RECORD]) -> ShapeId {
    ShapeId(i64::from_le_bytes(std::array::from_fn(|byte| record[byte])))
}
