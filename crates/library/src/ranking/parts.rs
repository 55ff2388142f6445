//! A search that also ranks the parts and shells inside models.

use std::cmp::Reverse;

use akin3d_align::{Piece, VERSION, split};
use akin3d_mesh::Scene;
use akin3d_rank::similarity;
use akin3d_vector::Column;
use serde::{Deserialize, Serialize};

use super::prepare::{Among, Prepared};
use super::{Found, RankingError, SearchOptions, SearchResults, Target};
use crate::{Descriptor, Library, Observer, Result, ShapeId, Skipped};

/// Only this many of a model's distinct pieces are described, the largest first.
const MOST_PIECES: usize = 64;

/// The part of a model that a search found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FoundPart {
    /// Its name in the file; empty where it has none.
    pub name: String,
    /// How many like it the model holds.
    pub count: usize,
    /// The sides of its box in millimetres.
    pub extents: [f64; 3],
}

impl Library {
    /// Like [`Library::search`], but a model also ranks by its most similar part. All are ordered by
    /// similarity, and their distance is 1 less that. Also returns what could not be split.
    ///
    /// The first call describes the parts of every model, and later ones only what is new.
    pub fn search_parts(
        &self,
        like: &[Target],
        options: &SearchOptions,
        observer: Observer,
    ) -> Result<(SearchResults, Vec<Skipped>)> {
        self.prepare((like, &[]), options, Among::All, |search| {
            let set: Option<Vec<Descriptor>> =
                search.collection.descriptors.iter().copied().collect();
            let set =
                set.ok_or(RankingError::BadOption("imported vectors have no parts".into()))?;
            let kind: String = set.iter().map(|descriptor| format!("{descriptor} ")).collect();
            let recipe =
                format!("{VERSION} {:?}", Vec::from_iter(set.iter().map(|it| it.version())));
            let skipped =
                self.record_pieces((&kind, &recipe), observer, |scene| record(scene, &set))?;

            let mut best = Vec::new();
            self.store.read(|records| {
                records.each_pieces(&kind, &recipe, |shape, record| {
                    best.extend(best_part(search, options, record).map(|part| (shape, part)));
                })
            })?;
            let mut found = search.run(options)?;
            found.results.extend(holders(search, best, options.count)?);
            found
                .results
                .sort_by(|a, b| b.similarity.total_cmp(&a.similarity).then(a.path.cmp(&b.path)));
            let mut seen = std::collections::HashSet::new();
            found.results.retain(|model| seen.insert(model.id));
            found.results.truncate(options.count);
            found.results.iter_mut().for_each(|model| model.distance = 1.0 - model.similarity);
            Ok((found, skipped))
        })
    }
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
            None if distinct.len() < MOST_PIECES => distinct.push((piece, piece.placements.len())),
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

/// The part in a record that is most like any example, with its similarity.
fn best_part(
    search: &Prepared,
    options: &SearchOptions,
    record: &[u8],
) -> Option<(f32, FoundPart)> {
    let mut lists = serde_json::Deserializer::from_slice(record).into_iter::<Vec<FoundPart>>();
    let parts = lists.next()?.ok()?;
    let mut vectors = &record[lists.byte_offset()..];
    let measured = search.examples[0].collection.columns;
    let empty = |like: &Column| Column {
        calibration: like.calibration,
        ..Column::new(&like.name, like.space)
    };
    let mut columns: Vec<Column> = measured.iter().map(empty).collect();
    for _ in &parts {
        for column in &mut columns {
            column.push(vectors.split_off(..column.space.bytes())?);
        }
    }
    let every = Vec::from_iter(0..columns.len());
    let examples = Vec::from_iter(search.examples.iter().map(|example| {
        let vectors = every.iter().map(|&column| example.vector(column).to_vec());
        akin3d_rank::Collection::new(&columns).example(vectors.collect())
    }));
    let allowed =
        parts.into_iter().zip(0..).filter(|(part, _)| options.filter.allows_extents(part.extents));
    let scored = allowed.map(|(part, row)| {
        (examples.iter().map(|example| similarity(example, row, &every)).fold(0.0, f32::max), part)
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// The models that hold the `count` most similar parts and pass the filter.
fn holders(
    search: &Prepared,
    mut best: Vec<(ShapeId, (f32, FoundPart))>,
    count: usize,
) -> Result<Vec<Found>> {
    best.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
    let mut holders: Vec<Found> = Vec::new();
    for (shape, (similarity, part)) in best {
        if holders.len() >= count && holders.last().is_none_or(|last| last.similarity > similarity)
        {
            break;
        }
        let Some(row) = search.collection.row_of(shape) else { continue };
        let hit = akin3d_rank::Hit { row, distance: 0.0 };
        let models = search.models(vec![hit], count, &search.ranker, false)?.into_iter();
        holders.extend(models.map(|model| Found { similarity, part: Some(part.clone()), ..model }));
    }
    Ok(holders)
}
