//! The retriever of models that share surface with the example.
//!
//! Fingerprints name the candidates of a mesh, and dimensions those of a scan. Each is then read and
//! checked on its geometry. One that cannot be read counts if its fingerprint leaves little doubt.

use akin3d_align::{Comparison, Scan, Surface, Verdict, compare_by_hinges, shares_only_a_stand};
use akin3d_fingerprint::{Overlap, rarity};
use akin3d_index::{Sharers, sharers};
use akin3d_mesh::Scene;
use akin3d_model::{Copies, Result, unobserved};
use akin3d_scan::with_scenes;
use akin3d_store::{Scope, ShapeId, Transaction};

use crate::plan::Plan;
use crate::sizes;

/// How many candidates are weighed by their fingerprints, and how many of those are read.
const MAX_WEIGHED: usize = 96;
const MAX_CHECKED: usize = 24;
/// Of the candidates that fingerprints leave in doubt, only this many are read.
const MAX_DOUBTFUL: usize = 6;
/// How many parts a scan is laid on.
const MAX_SCANNED: usize = 48;
/// Candidates are read until they have this many triangles, which takes a few seconds.
const MAX_TRIANGLES: u64 = 6_000_000;
/// Too little for a verdict, such as a cut's cap leaves, is still shared surface down to this share.
const MIN_SHARE: f64 = 0.2;
/// A stock part relates two models only if it is nearly all of one.
const MIN_STOCK_SHARE: f64 = 0.97;

const NOTHING_DISTINCTIVE: &str = "the example has nothing distinctive: like a plane, a cylinder or \
     a sphere, it would lie on countless models, so no match is claimed";

/// A shape that shares surface with the example.
pub(crate) struct Match {
    pub shape: ShapeId,
    /// `None` if a file could not be read.
    pub comparison: Option<Comparison>,
    /// The higher, the earlier it comes among those that are not copies.
    pub merit: f32,
}

#[derive(Default)]
pub(crate) struct Shared {
    pub matches: Vec<Match>,
    /// Why nothing can match.
    pub note: Option<&'static str>,
}

/// What shares surface with the example of a plain search.
pub(crate) fn find(tx: &Transaction, plan: &Plan) -> Result<Shared> {
    let (query, example) = (plan.query, &plan.examples[0]);
    if !plan.is_plain() || query.count == 0 {
        return Ok(Shared::default());
    }
    let allowed = |shapes: Vec<ShapeId>| match plan.matcher.allows_all() {
        true => Ok(shapes),
        false => plan.matcher.shapes(tx, Scope::These(&shapes)),
    };
    let mut found = sharers(tx, &example.hashes(tx)?, MAX_WEIGHED, allowed)?;
    found.shapes.retain(|(shape, _)| Some(*shape) != example.stored_shape());
    let mut matches = by_hinges(tx, plan, &found)?;
    if query.same_size {
        matches.retain(|it| it.comparison.as_ref().is_some_and(|it| (it.scale - 1.0).abs() < 0.01));
    }
    let scan = matches.is_empty().then(|| example.scan(tx)).transpose()?.flatten();
    Ok(match scan {
        Some(scan) if !scan.is_distinctive() => Shared { matches, note: Some(NOTHING_DISTINCTIVE) },
        Some(scan) => Shared { matches: under_scan(tx, plan, scan)?, note: None },
        None => Shared { matches, note: None },
    })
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
    if let Some(example) = plan.examples[0].geometry(tx)?.and_then(|it| it.surface()) {
        checked = with_surfaces(tx, &likely, |surface| {
            compare_by_hinges(&example, surface, |hash| rarity(found.count(hash)))
                .filter(|it| !shares_only_a_stand(&example, surface, it))
        })?;
    }
    let judge = |&(shape, overlap): &(ShapeId, Overlap)| {
        let Some((_, comparison)) = checked.iter().find(|it| it.0 == shape) else {
            return overlap.is_convincing().then_some(Match { shape, comparison: None, merit: overlap.strength });
        };
        let [a, b] = comparison.as_ref()?.shared;
        let merit = (a.max(b) + 0.5 * a.min(b)) as f32 + 0.5 * overlap.strength;
        let least = if overlap.is_stock { MIN_STOCK_SHARE } else { MIN_SHARE };
        (a.max(b) >= least).then(|| Match { shape, comparison: comparison.clone(), merit })
    };
    Ok(found.shapes.iter().filter_map(judge).collect())
}

/// The parts that `scan` lies on, of those nearest to it in size.
fn under_scan(tx: &Transaction, plan: &Plan, scan: &Scan) -> Result<Vec<Match>> {
    let (size, mut near) = (scan.calipers(), Vec::new());
    let bounds = [0.85, 1.65].map(|ratio| ratio * f64::from(size.0[0]));
    tx.each_shape_width(Some(bounds), |shape, widths, extents| {
        let misfit = sizes::calipers(widths, extents).and_then(|part| size.misfit_as_scan(part));
        near.extend(misfit.map(|misfit| (shape, misfit)));
    })?;
    near.retain(|(shape, _)| Some(*shape) != plan.examples[0].stored_shape());
    if !plan.matcher.allows_all() {
        let mut allowed = plan.matcher.shapes(tx, Scope::These(&Vec::from_iter(near.iter().map(|it| it.0))))?;
        allowed.sort_unstable();
        near.retain(|(shape, _)| allowed.binary_search(shape).is_ok());
    }
    near.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    near.truncate(MAX_SCANNED);
    let fits = with_surfaces(tx, &Vec::from_iter(near.iter().map(|it| it.0)), |part| scan.fit(part))?;
    let judge = |&(shape, misfit): &(ShapeId, f32)| {
        let fit = fits.iter().find(|it| it.0 == shape)?.1.as_ref()?;
        // A scan of a short screw may lie on a long one too.
        Some(Match { shape, comparison: Some(fit.comparison.clone()), merit: fit.closeness - 0.1 * misfit })
    };
    Ok(near.iter().filter_map(judge).collect())
}

/// Runs `work` on the surface of each of the first `shapes` that can be read.
fn with_surfaces<T: Send>(
    tx: &Transaction,
    shapes: &[ShapeId],
    work: impl Fn(&Surface) -> T + Sync,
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
    let work = |_: &Copies, scene: Scene| Ok(Surface::of(scene).ok().map(|surface| work(&surface)));
    with_scenes(&copies, ("Checking", &mut unobserved), work, |batch| {
        done.extend(batch.into_iter().filter_map(|(place, it)| Some((copies[place].shape.id, it?))));
        Ok(())
    })?;
    log::debug!("checked {} of {} candidates on their geometry", done.len(), shapes.len());
    Ok(done)
}

impl Match {
    /// Copies and whole variants come first, closest verdict first. The rest go by merit.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let verdict = |it: &Self| it.comparison.as_ref().map_or(Verdict::Within, |it| it.verdict.min(Verdict::Within));
        let by_merit = || other.merit.total_cmp(&self.merit);
        match verdict(self).cmp(&verdict(other)) {
            order if verdict(self) < Verdict::Remeshed => order,
            order => order.then_with(by_merit),
        }
    }
}
