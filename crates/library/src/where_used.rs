//! Finds a part inside plates, assemblies and files of several shells.

use std::collections::HashSet;
use std::path::Path;

use akin3d_align::{Occurrence, Signature, VERSION, Verdict, Wanted, split};
use akin3d_mesh::Scene;
use serde::Serialize;

use crate::compare::incomparable;
use crate::reread::{Copies, read_all};
use crate::{Library, ModelPath, Observer, ReadModel, Result, Skipped, locate, read_model};

/// The kind of record that holds the signatures of a shape's pieces, end to end.
const SIGNATURES: &str = "signatures";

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
        let own = self.store.read(|records| locate::model(records, &part.path))?.map(|it| it.id);
        let wanted = Wanted::new(part.scene).map_err(incomparable(part.path))?;
        let recipe = VERSION.to_string();
        let mut skipped = self.record_pieces((SIGNATURES, &recipe), observer, signatures)?;
        let (mut likely, mut undivided) = (Vec::new(), HashSet::new());
        let likely = self.store.read(|records| {
            records.each_pieces(SIGNATURES, &recipe, |shape, record| {
                let mut pieces = record.chunks(Signature::BYTES).filter_map(Signature::from_bytes);
                if pieces.any(|piece| wanted.may_be(&piece)) {
                    likely.push(shape);
                    undivided.extend((record.len() == Signature::BYTES).then_some(shape));
                }
            })?;
            Copies::of(records, likely)
        })?;

        let mut results = Vec::new();
        let find = |copies: &Copies, scene: Scene| {
            let mut found = wanted.find_in(&scene);
            // A file that is nothing but the next size up does not use the part.
            if found.len() == 1 && undivided.contains(&copies.shape.id) {
                found.retain(|occurrence| occurrence.comparison.verdict.is_duplicate());
            }
            found
        };
        let likely: Vec<&Copies> = likely.iter().collect();
        skipped.extend(read_all(&likely, ("Checking files", observer), find, |batch| {
            for (copies, found) in batch {
                for alike in found.chunk_by(|a, b| a.comparison.verdict == b.comparison.verdict) {
                    let others = copies.models.iter().filter(|model| Some(model.id) != own);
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

    /// Makes the record of one kind and recipe for each shape that lacks it.
    pub(crate) fn record_pieces(
        &self,
        (kind, recipe): (&str, &str),
        observer: Observer,
        record: impl Fn(&Scene) -> Vec<u8> + Sync,
    ) -> Result<Vec<Skipped>> {
        let lacking = self
            .store
            .read(|records| Copies::of(records, records.shapes_lacking_pieces(kind, recipe)?))?;
        let lacking: Vec<&Copies> = lacking.iter().collect();
        let record = |_: &Copies, scene: Scene| record(&scene);
        read_all(&lacking, ("Splitting into parts", observer), record, |batch| {
            self.store.write(|records| {
                batch.iter().try_for_each(|(copies, record)| {
                    Ok(records.put_pieces(copies.shape.id, kind, recipe, record)?)
                })
            })
        })
    }
}

fn signatures(scene: &Scene) -> Vec<u8> {
    split(scene).iter().flat_map(|piece| piece.signature.to_bytes()).collect()
}
