//! The retriever of models that share surface with the example.
//!
//! Fingerprints name the candidates, and each is then read and checked on its geometry. One that
//! cannot be read counts if its fingerprint leaves little doubt.

use std::cmp::Ordering;
use std::collections::HashMap;

use akin3d_align::{Relation, Surface, Verdict, relate_by_hinges};
use akin3d_fingerprint::{Fingerprint, Overlap, VERSION, share_only_stock, weight};
use akin3d_index::{Sharers, sharers};
use akin3d_mesh::Scene;
use akin3d_model::{Copies, Error, Result, unobserved};
use akin3d_scan::with_scenes;
use akin3d_store::{Fingerprints, Scope, ShapeId, Transaction};

use crate::geometry::Geometry;
use crate::plan::Plan;
use crate::searcher::Searcher;

/// How many candidates are weighed by their fingerprints, and how many of those are read.
const MAX_WEIGHED: usize = 96;
const MAX_CHECKED: usize = 24;
/// Of the candidates that fingerprints leave in doubt, only this many are read.
const MAX_DOUBTFUL: usize = 4;
/// A coarse example, with fewer hashes than this, cannot give much evidence. So a few candidates
/// with little are read too, which is quick.
const MAX_COARSE_HASHES: usize = 400;
const MAX_LONG_SHOTS: usize = 2;
/// Candidates are read until they have this many triangles, which takes a few seconds.
const MAX_TRIANGLES: u64 = 6_000_000;
/// Too little for a verdict, such as a cut's cap leaves, is still shared surface down to this share.
const MIN_SHARE: f64 = 0.3;

const NOTHING_DISTINCTIVE: &str = "the example has nothing distinctive: like a plane, a cylinder or \
     a sphere, it would lie on countless models, so no match is claimed";

/// A shape that shares surface with the example.
#[derive(Clone, Copy)]
pub(crate) struct Match {
    pub shape: ShapeId,
    /// `None` if a file could not be read.
    pub relation: Option<Relation>,
    /// The higher, the earlier it comes among those that are not copies.
    pub merit: f32,
}

impl Match {
    /// `strength` is that of the two fingerprints' [`Overlap`].
    pub fn new(shape: ShapeId, relation: Relation, strength: f32) -> Self {
        let [a, b] = relation.shared.map(|share| share as f32);
        Self { shape, relation: Some(relation), merit: a.max(b) + 0.5 * a.min(b) + 0.25 * strength }
    }

    /// Copies come first, then the rest of the example's own hand, then the other hand, and last what
    /// shares too little for a verdict.
    fn order(&self, other: &Self) -> Ordering {
        let class = |it: &Self| {
            let (verdict, mirrored) =
                it.relation.map_or((Verdict::Within, false), |it| (it.verdict, it.mirrored));
            (verdict == Verdict::Different, mirrored, verdict.min(Verdict::Within))
        };
        // Copies are equally good, and go by their distances and paths.
        let merit = |it: &Self| if class(it).2 < Verdict::Remeshed { 0.0 } else { it.merit };
        class(self).cmp(&class(other)).then(merit(other).total_cmp(&merit(self)))
    }
}

/// What shares surface with the example of a plain search.
#[derive(Default)]
pub(crate) struct Shared {
    matches: Vec<Match>,
    /// Why nothing can match.
    pub note: Option<&'static str>,
    hashes: Vec<u32>,
    sharers: Sharers,
    /// Whether the example was taken for a scan.
    is_scan: bool,
}

impl Shared {
    pub fn find(searcher: &Searcher, plan: &Plan) -> Result<Self> {
        let (tx, query, example) = (searcher.tx, plan.query, &plan.examples[0]);
        if !plan.is_plain() || query.count == 0 {
            return Ok(Self::default());
        }
        let allowed = |shapes: Vec<ShapeId>| match plan.matcher.allows_all() {
            true => Ok(shapes),
            false => plan.matcher.shapes(tx, Scope::These(&shapes)),
        };
        let look_up = |hashes: Vec<u32>| {
            let mut found = sharers(tx, &hashes, MAX_WEIGHED, allowed)?;
            found.shapes.retain(|(shape, _)| Some(*shape) != example.stored_shape());
            keep_promising(&mut found, hashes.len());
            Ok::<_, Error>((hashes, found))
        };
        let (mut hashes, mut sharers) = look_up(example.hashes(tx)?)?;
        // A member's file is now read anyway, and has more hashes than are stored to find its pieces by.
        if example.stored_shape().is_some()
            && hashes.len() == Fingerprint::STORED
            && !sharers.shapes.is_empty()
            && let Some(geometry) = example.geometry(tx)?
        {
            (hashes, sharers) = look_up(geometry.hashes())?;
        }
        let matches = by_hinges(tx, plan, &sharers)?;
        let mut found = Self { hashes, sharers, ..Self::default() };
        matches.into_iter().for_each(|it| found.add(plan, it));
        if found.matches.is_empty()
            && let Some(scan) = example.scan(tx)?
        {
            if scan.is_distinctive() {
                found.matches = searcher.under_scan(plan, scan)?;
                found.is_scan = !found.matches.is_empty();
            } else {
                found.note = Some(NOTHING_DISTINCTIVE);
            }
        }
        Ok(found)
    }

    /// Keeps a match, unless the query asks for a size that it is not known to have.
    pub fn add(&mut self, plan: &Plan, found: Match) {
        if !plan.query.same_size || found.relation.is_some_and(|it| (it.scale - 1.0).abs() < 0.01) {
            self.matches.push(found);
        }
    }

    pub fn shapes(&self) -> Vec<ShapeId> {
        self.matches.iter().map(|it| it.shape).collect()
    }

    /// Whether the example's fingerprint and that of `shape` have much in common.
    pub fn has_hinges_of(&self, shape: ShapeId) -> bool {
        self.sharers.shapes.iter().any(|it| it.0 == shape)
    }

    /// Whether aligning the example with `shape` could say more than is known.
    pub fn leaves_open(&self, shape: ShapeId) -> bool {
        !self.is_scan && self.matches.iter().all(|it| it.shape != shape)
    }

    /// Turns the relations that rest on a stock part, such as a standard base, into `different`.
    pub fn drop_stock(
        &self,
        tx: &Transaction,
        relations: &mut HashMap<ShapeId, Relation>,
    ) -> Result<()> {
        let partial =
            Vec::from_iter(relations.iter().filter(|it| it.1.is_partial()).map(|it| *it.0));
        if partial.is_empty() {
            return Ok(());
        }
        let mut fingerprints = Vec::new();
        let keep = |shape, bytes: &[u8]| fingerprints.push((shape, Fingerprint::from_bytes(bytes)));
        tx.each_fingerprint(VERSION, Fingerprints::Of(Scope::These(&partial)), keep)?;
        for (shape, Fingerprint(hashes)) in fingerprints {
            let theirs = sharers(tx, &hashes, 0, Ok)?;
            let count = |hash| self.sharers.count(hash).max(theirs.count(hash));
            let lists = [&self.hashes[..], &hashes];
            if share_only_stock(lists, |side, at| count(lists[side][at])) {
                relations.insert(shape, Relation::DIFFERENT);
            }
        }
        Ok(())
    }

    /// The matches, best first, in tiers of equals.
    pub fn in_tiers(&self) -> Vec<Vec<Match>> {
        let mut all = self.matches.clone();
        all.sort_by(Match::order);
        all.chunk_by(|a, b| a.order(b).is_eq()).map(Vec::from).collect()
    }
}

/// Keeps the candidates that are worth a look, for an example with this many hashes.
fn keep_promising(found: &mut Sharers, hashes: usize) {
    // Exactly as many as are stored were cut off, and so are not those of a coarse example.
    let is_coarse = hashes < MAX_COARSE_HASHES && hashes != Fingerprint::STORED;
    let doubtful = found.shapes.iter().filter(|(_, it)| !it.is_promising() && it.is_plausible());
    let long_shots = doubtful.take(if is_coarse { MAX_LONG_SHOTS } else { 0 });
    let long_shots = Vec::from_iter(long_shots.map(|(shape, _)| *shape));
    found.shapes.retain(|(shape, it)| it.is_promising() || long_shots.contains(shape));
}

fn by_hinges(tx: &Transaction, plan: &Plan, found: &Sharers) -> Result<Vec<Match>> {
    if found.shapes.is_empty() {
        return Ok(Vec::new());
    }
    let is_worth_reading = |&(place, (_, overlap)): &(usize, &(ShapeId, Overlap))| {
        place < MAX_DOUBTFUL || place < MAX_CHECKED && overlap.is_convincing()
    };
    let likely = found.shapes.iter().enumerate().filter(is_worth_reading);
    let likely = Vec::from_iter(likely.map(|(_, (shape, _))| *shape));
    let mut checked = Vec::new();
    if let Some(example) = plan.examples[0].geometry(tx)?.and_then(Geometry::surface) {
        checked = with_surfaces(tx, &likely, |shape, other| {
            let overlap = found.shapes.iter().find(|it| it.0 == shape)?.1;
            let shapes = |hash| if overlap.is_stock { 1 } else { found.count(hash) };
            let is_doubtful = overlap.is_stock || !overlap.is_promising();
            relate_by_hinges(example, other, |hash| weight(hash, shapes(hash)), is_doubtful)
        })?;
    }
    let judge = |&(shape, overlap): &(ShapeId, Overlap)| {
        log::trace!("shape {}: {overlap:?}", shape.0);
        let Some(&(_, relation)) = checked.iter().find(|it| it.0 == shape) else {
            return overlap.is_convincing().then_some(Match {
                shape,
                relation: None,
                merit: overlap.strength,
            });
        };
        let relation = relation.filter(|it| it.shared.iter().any(|&share| share >= MIN_SHARE))?;
        Some(Match::new(shape, relation, overlap.strength))
    };
    Ok(found.shapes.iter().filter_map(judge).collect())
}

/// Runs `work` on the surface of each of the first `shapes` that can be read.
pub(crate) fn with_surfaces<T: Send>(
    tx: &Transaction,
    shapes: &[ShapeId],
    work: impl Fn(ShapeId, &Surface) -> T + Sync,
) -> Result<Vec<(ShapeId, T)>> {
    let mut copies = Copies::of(tx, shapes.into())?;
    copies.sort_by_key(|it| shapes.iter().position(|&shape| shape == it.shape.id));
    let mut triangles = 0;
    let fits = |it: &&Copies| {
        let before = triangles;
        triangles += it.shape.measures.triangles;
        before < MAX_TRIANGLES
    };
    let (copies, mut done) = (Vec::from_iter(copies.iter().take_while(fits)), Vec::new());
    copies.iter().for_each(|it| log::trace!("checking {}", it.path()));
    let work = |it: &Copies, scene: Scene| {
        Ok(Surface::of(scene).ok().map(|surface| work(it.shape.id, &surface)))
    };
    with_scenes(&copies, ("Checking", &mut unobserved), work, |batch| {
        done.extend(
            batch.into_iter().filter_map(|(place, it)| Some((copies[place].shape.id, it?))),
        );
        Ok(())
    })?;
    log::debug!("checked {} of {} candidates on their geometry", done.len(), shapes.len());
    Ok(done)
}
