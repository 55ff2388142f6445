//! The retriever of the parts and shells inside models, and the extractor that it rests on.

use std::cmp::Reverse;
use std::collections::HashSet;

use akin3d_align::{Piece, VERSION, split};
use akin3d_describe::Descriptor;
use akin3d_mesh::Scene;
use akin3d_model::{Error, Extractor, ReadError, Result, Subject, columns};
use akin3d_rank::Similarity;
use akin3d_store::{StoredColumn, Transaction};
use akin3d_vector::Column;

use crate::plan::Plan;
use crate::results::{FoundPart, Hit, Score};

/// Only this many of a model's distinct pieces are described, the largest first.
const MAX_PIECES: usize = 64;

/// Describes the distinct parts and shells of a model.
pub struct Parts(Vec<Descriptor>);

impl Parts {
    pub(crate) fn of(stored: &[StoredColumn]) -> Result<Self> {
        // Embedding every part would take too long.
        let geometric = stored.iter().filter(|column| !columns::is_vision(column));
        let set = geometric.map(columns::comparable_with).collect::<Result<Option<_>>>()?;
        let refusal = || Error::BadOption("imported vectors and embeddings have no parts".into());
        set.filter(|set: &Vec<_>| !set.is_empty()).map(Self).ok_or_else(refusal)
    }
}

impl Extractor for Parts {
    fn name(&self) -> String {
        self.0.iter().fold("parts by".into(), |name, descriptor| format!("{name} {descriptor}"))
    }

    /// Versions only grow, so their sum changes whenever one does.
    fn version(&self) -> u32 {
        VERSION + self.0.iter().map(Extractor::version).sum::<u32>()
    }

    fn extract(&self, subject: &Subject) -> Result<Vec<u8>, ReadError> {
        Ok(record(subject.scene, &self.0))
    }
}

/// Scores each shape by its whole or by its best part, whichever is more similar.
pub(crate) fn merge(tx: &Transaction, plan: &Plan, mut hits: Vec<Hit>) -> Result<Vec<Hit>> {
    let parts = Parts::of(&plan.columns)?;
    tx.each_extract(&parts.name(), parts.version(), |shape, record| {
        hits.extend(best_part(plan, &parts.0, record).map(|score| (shape, score)));
    })?;
    hits.sort_by(|(_, a), (_, b)| b.similarity.total_cmp(&a.similarity));
    let mut seen = HashSet::new();
    hits.retain(|(shape, _)| seen.insert(*shape));
    hits.iter_mut().for_each(|(_, score)| score.distance = 1.0 - score.similarity);
    Ok(hits)
}

/// A JSON list of parts and then their vectors, end to end; empty for a scene of one piece.
fn record(scene: &Scene, set: &[Descriptor]) -> Vec<u8> {
    let mut pieces = split(scene);
    if scene.placements.len() == 1 && !pieces.is_empty() {
        pieces.remove(0);
    }
    pieces.sort_by_cached_key(|piece| Reverse(piece.mesh.area().to_bits()));
    let mut distinct: Vec<(&Piece, usize)> = Vec::new();
    for piece in &pieces {
        let twin =
            distinct.iter().position(|(other, _)| other.signature.may_be_same(&piece.signature));
        match twin {
            Some(twin) => distinct[twin].1 += piece.placements.len(),
            None if distinct.len() < MAX_PIECES => distinct.push((piece, piece.placements.len())),
            None => {}
        }
    }
    let described = distinct.into_iter().filter_map(|(piece, count)| {
        let extents = (piece.mesh.bounds().size().as_dvec3() * scene.unit.in_millimetres()).into();
        let vectors = akin3d_describe::describe(&piece.mesh, set).ok()?;
        Some((FoundPart { name: piece.name.clone(), count, extents }, vectors.concat()))
    });
    let (parts, vectors): (Vec<_>, Vec<_>) = described.unzip();
    let list = serde_json::to_vec(&parts).ok().filter(|_| !parts.is_empty());
    list.map_or_else(Vec::new, |list| [list, vectors.concat()].concat())
}

/// The part in a record that is most like any example, and of an allowed size.
fn best_part(plan: &Plan, set: &[Descriptor], record: &[u8]) -> Option<Score> {
    let mut lists = serde_json::Deserializer::from_slice(record).into_iter::<Vec<FoundPart>>();
    let parts = lists.next()?.ok()?;
    let mut vectors = &record[lists.byte_offset()..];
    let empty = |it: &Descriptor| {
        let space = plan.query.ranking.norm.map_or(it.space(), |p| it.space().with_norm(p));
        Column { calibration: it.calibration(), ..Column::new(it.to_string(), space) }
    };
    let mut columns = Vec::from_iter(set.iter().map(empty));
    for _ in &parts {
        for column in &mut columns {
            column.push(vectors.split_off(..column.space.bytes())?);
        }
    }
    let (every, space) = (Vec::from_iter(0..columns.len()), akin3d_rank::Collection::new(&columns));
    let examples = Vec::from_iter(
        plan.vectors.iter().map(|vectors| space.example(vectors[..set.len()].to_vec())),
    );
    let examples = Vec::from_iter(examples.iter().map(|it| Similarity::new(it, &every)));
    let allowed = parts.into_iter().zip(0..).filter(|(it, _)| plan.matcher.allows_size(it.extents));
    let scored = allowed.map(|(part, row)| Score {
        similarity: examples.iter().map(|it| it.of(row)).fold(0.0, f32::max),
        part: Some(part),
        ..Score::default()
    });
    scored.max_by(|a, b| a.similarity.total_cmp(&b.similarity))
}
