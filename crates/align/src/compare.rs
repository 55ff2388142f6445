//! The verdict on two surfaces.

use akin3d_mesh::glam::DAffine3;

use crate::aligner::{Aligner, HOPELESS};
use crate::comparison::{CompareOptions, Comparison};
use crate::difference::Difference;
use crate::exact::Exact;
use crate::minimax::Fit;
use crate::near::Near;
use crate::overlap::Overlap;
use crate::pose::{reflects, scale_of};
use crate::relation::Relation;
use crate::surface::Surface;
use crate::verdict::{NEAR_SCALES, Verdict};
use crate::{changes, hinged};

/// A reflection is chosen only if it scores this much better.
const MIRROR_MARGIN: f32 = 0.015;
/// The score of a pose that leaves only details unshared.
const ALMOST_ALL: f32 = 0.9;
/// Two meshings of one design have areas within this ratio.
const MAX_AREA_RATIO: f64 = 1.06;
/// And diameters within this share.
const MAX_DIAMETER_CHANGE: f64 = 0.04;
/// What the hinges that agree on a scale must weigh, where nothing is known of their rarity.
const MIN_HINGES: f32 = 4.0;
/// And where it is.
const MIN_EVIDENCE: f32 = 1.5;
/// And where one surface also encloses the other.
const MIN_ENCLOSED_EVIDENCE: f32 = 0.55;

/// How hard to look for a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// For many pairs. Revisions of CAD parts keep planes, and sculpted ones hinges, so this misses
    /// only a sculpture that was both edited and remeshed.
    Quick,
    /// With every source of poses.
    Thorough,
    /// That, and a `different` pair is measured too, and each deviation over whole faces.
    Exhaustive,
}

/// The verdict with the list of changes, and the best alignment found even if it is `different`.
pub fn compare(a: &Surface, b: &Surface) -> Comparison {
    compare_with(a, b, CompareOptions::default())
}

/// Like [`compare`], with options.
pub fn compare_with(a: &Surface, b: &Surface, options: CompareOptions) -> Comparison {
    with_changes(a, b, Pair { a, b, options }.judge(Effort::Exhaustive), options)
}

/// Adds the changes to what [`verify`] or [`relate`] has `found`.
pub fn with_changes(
    a: &Surface,
    b: &Surface,
    mut found: Comparison,
    options: CompareOptions,
) -> Comparison {
    if (Verdict::Near..Verdict::Different).contains(&found.verdict) {
        found.changes =
            changes::list(&Difference::new(a, b, found.pose(a, b), options.tolerance_at(b)));
        let deepest = found.changes.iter().map(|change| change.depth);
        found.deviation_mm = deepest.fold(found.deviation_mm, f64::max);
        found.deviation = found.deviation_mm / (b.diameter * b.millimetres);
    }
    found
}

/// The verdict of [`compare`] without the changes, or `None` for `different`. An exact copy takes
/// under a millisecond, and any other pair several.
pub fn verify(a: &Surface, b: &Surface) -> Option<Comparison> {
    Some(Pair { a, b, options: CompareOptions::default() }.judge(Effort::Thorough))
        .filter(|found| found.verdict != Verdict::Different)
}

/// Like [`verify`], for two models of a collection. Their floors, supports or plain bases alone
/// do not relate them.
pub fn relate(
    a: &Surface,
    b: &Surface,
    options: CompareOptions,
    effort: Effort,
) -> Option<Comparison> {
    let found = Pair { a, b, options }.judge(effort);
    (found.verdict != Verdict::Different && !hinged::shares_only_a_stand(a, b, &found))
        .then_some(found)
}

/// What a caller wants to know of a pair. A no to one question is a no to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    /// Whether the two are `near` or closer.
    OneShape,
    /// Whether one lies wholly on the other.
    Covered,
    /// Whether they have any relation.
    Related,
}

impl Question {
    /// False where [`relate`] would answer no. This takes a fraction of its time.
    pub fn may_hold(self, a: &Surface, b: &Surface, options: CompareOptions) -> bool {
        let pair = Pair { a, b, options };
        match self {
            Self::OneShape => pair.may_be_one_shape(),
            Self::Covered => pair.may_be_one_shape() || pair.may_cover(),
            Self::Related => true,
        }
    }
}

/// A quicker [`relate`] for two that have triangles in common, with the shares even if they are
/// `different`; `None` if they have none that fix a pose. `weight` says how much a hinge's hash counts.
/// If the triangles are doubtful, being few or a stock part's, one of the two must lie wholly on or inside the other.
pub fn relate_by_hinges(
    a: &Surface,
    b: &Surface,
    weight: impl Fn(u32) -> f32,
    is_doubtful: bool,
) -> Option<Relation> {
    let pair = Pair { a, b, options: CompareOptions::default() };
    let min_evidence = if is_doubtful { MIN_ENCLOSED_EVIDENCE } else { MIN_EVIDENCE };
    let at_hinges = || pair.at_hinges(&hinged::best_poses(a, b, weight, min_evidence));
    let found = verify_whole(a, b).or_else(at_hinges)?;
    let fixes_pose = || {
        let side = usize::from(found.shared[1] > found.shared[0]);
        let (overlap, pose) = pair.overlaps(found.pose(a, b))[side];
        overlap.fixes(pose, true)
    };
    let counts = (found.verdict != Verdict::Different || fixes_pose())
        && (!is_doubtful || hinged::is_beyond_doubt(a, b, &found));
    (counts && !hinged::shares_only_a_stand(a, b, &found)).then(|| Relation::from(&found))
}

/// How `part` lies in `scene` under a precise `pose`, by the shares of their surfaces.
pub(crate) fn compare_placed(part: &Surface, scene: &Surface, pose: DAffine3) -> Comparison {
    let pair = Pair { a: part, b: scene, options: CompareOptions::default() };
    let shared = pair.shares(pose);
    Comparison { shared, ..Comparison::new(Verdict::of_shares(shared), part, scene, pose, 0.0) }
}

/// Like [`verify`], for `near` and closer verdicts only. Most other pairs cost next to nothing.
pub(crate) fn verify_whole(a: &Surface, b: &Surface) -> Option<Comparison> {
    a.signature()
        .may_match(b.signature())
        .then(|| verify(a, b))?
        .filter(|it| it.verdict <= Verdict::Near)
}

struct Pair<'a> {
    a: &'a Surface,
    b: &'a Surface,
    options: CompareOptions,
}

impl<'a> Pair<'a> {
    fn judge(&self, effort: Effort) -> Comparison {
        if let Some(found) = Exact::new(self.a, self.b).search() {
            return found;
        }
        rayon::join(|| self.a.prepare(), || self.b.prepare());
        let is_thorough = effort > Effort::Quick || self.may_be_near();
        let search = |scale: f64, may_scale: bool| {
            let mut aligner = self.aligner(scale, may_scale);
            aligner.is_hasty = !is_thorough && !self.diameters_agree(scale);
            aligner.search_datums();
            if is_thorough {
                aligner.search_roughly();
            }
            aligner
        };
        // A scale other than 1 needs a match of the whole shape as evidence.
        let at_other_scale = |scale: f64, may_scale: bool| {
            let aligner = self.areas_agree(scale).then(|| search(scale, may_scale))?;
            self.whole(
                &aligner,
                scale,
                if self.options.any_scale { Verdict::Remeshed } else { Verdict::Near },
            )
        };
        let true_scale = self.true_scale();
        if let Some(found) =
            NEAR_SCALES[1..].iter().find_map(|unit| at_other_scale(unit * true_scale, false))
        {
            return found;
        }
        let aligner = search(true_scale, false);
        // Both surfaces have a radius of gyration of 1.
        let rescaled = || self.options.any_scale.then(|| at_other_scale(1.0, true))?;
        let found = (self.whole(&aligner, true_scale, Verdict::Remeshed).or_else(rescaled))
            .unwrap_or_else(|| self.partial(&aligner, effort));
        let by_hinges = || self.at_hinges(&self.hinge_poses());
        let is_related = |it: &Comparison| it.verdict != Verdict::Different;
        if is_related(&found) { found } else { by_hinges().filter(is_related).unwrap_or(found) }
    }

    fn hinge_poses(&self) -> Vec<DAffine3> {
        hinged::best_poses(self.a, self.b, |hash| akin3d_fingerprint::weight(hash, 1), MIN_HINGES)
    }

    /// The verdict under the best of some precise `poses` of one scale, if there are any.
    fn at_hinges(&self, poses: &[DAffine3]) -> Option<Comparison> {
        let scale = scale_of(*poses.first()?);
        let is_rescaled = (scale / self.true_scale() - 1.0).abs() > 1e-3;
        let mut aligner = self.aligner(scale, false);
        aligner.verify_hinged(poses);
        let may_be_whole = !is_rescaled || self.options.any_scale;
        let whole = may_be_whole.then(|| self.whole(&aligner, scale, Verdict::Remeshed)).flatten();
        Some(whole.unwrap_or_else(|| self.partial(&aligner, Effort::Quick)))
    }

    /// The scale of a pose that changes no true size.
    fn true_scale(&self) -> f64 {
        self.a.millimetres / self.b.millimetres
    }

    fn tolerance(&self) -> f64 {
        self.options.tolerance_at(self.b)
    }

    fn aligner(&self, scale: f64, may_scale: bool) -> Aligner<'a> {
        Aligner::new(self.a, self.b, scale, may_scale, self.tolerance())
    }

    fn difference(&self, pose: DAffine3) -> Difference<'a> {
        Difference::new(self.a, self.b, pose, self.tolerance())
    }

    fn may_be_near(&self) -> bool {
        self.options.any_scale || self.a.signature().may_match(self.b.signature())
    }

    fn may_be_one_shape(&self) -> bool {
        let mut scales = NEAR_SCALES.into_iter().map(|unit| unit * self.true_scale());
        let fits = |scale| self.areas_agree(scale) && Near::new(self.a, self.b).is_possible(scale);
        self.options.any_scale
            || self.a.signature().may_be_similar(self.b.signature())
            || self.may_be_near() && scales.any(fits)
    }

    fn may_cover(&self) -> bool {
        self.aligner(self.true_scale(), false).may_cover(|| self.hinge_poses())
    }

    fn areas_agree(&self, scale: f64) -> bool {
        (self.a.area * scale * scale / self.b.area).ln().abs() < MAX_AREA_RATIO.ln()
    }

    fn diameters_agree(&self, scale: f64) -> bool {
        (self.a.diameter * scale - self.b.diameter).abs()
            <= MAX_DIAMETER_CHANGE * self.b.diameter + 2.0 * self.tolerance()
    }

    /// A verdict that holds the two to be one shape: `near` or closer. One design in other triangles
    /// gets the verdict that `remeshed` names.
    fn whole(&self, aligner: &Aligner, scale: f64, remeshed: Verdict) -> Option<Comparison> {
        let is_promising =
            aligner.best_score() >= if self.areas_agree(scale) { HOPELESS } else { ALMOST_ALL };
        if !self.diameters_agree(scale) || !(is_promising || self.may_be_near()) {
            return None;
        }
        let report_copy = |fit: Fit| {
            let verdict = if reflects(fit.pose) { Verdict::Mirrored } else { remeshed };
            Exact::new(self.a, self.b).prove(fit).unwrap_or_else(|| self.report(verdict, fit))
        };
        let mut proper = aligner.best(false).peekable();
        let best = proper.peek().copied();
        // Turning a round part's facets off the other's must not excuse a small edit.
        let allows_meshing = best.is_none_or(|pose| self.difference(pose).allows_meshing());
        let one_design = |pose| self.one_design(pose, allows_meshing);
        if let Some(fit) = proper.find_map(one_design) {
            return Some(report_copy(fit));
        }

        // A part that is almost symmetric may have been aligned the wrong way round.
        let (near, scale) = (Near::new(self.a, self.b), best.map_or(scale, scale_of));
        let almost = best.filter(|_| aligner.score(false) > ALMOST_ALL);
        let apart = almost.map(|pose| near.estimate(pose));
        let closer = |mirrored| {
            let fit = near.closer_than(apart? / 2.0, scale, mirrored)?;
            one_design(aligner.polish(fit.pose))
        };
        let mirror_image = || {
            let is_plausible = aligner.score(true) > aligner.score(false) - 4.0 * MIRROR_MARGIN;
            let mut poses = is_plausible.then(|| aligner.best(true))?;
            let fit = poses.find_map(one_design).or_else(|| closer(true))?;
            // A symmetric part is no mirror image just because its triangles are.
            let as_close = 1.5 * fit.deviation;
            let is_symmetric = almost.is_some_and(|pose| {
                near.measure(pose).deviation < as_close
                    || near.closer_than(as_close, scale, false).is_some()
            });
            (!is_symmetric).then_some(fit)
        };
        if let Some(fit) = closer(false).or_else(mirror_image) {
            return Some(report_copy(fit));
        }

        let fit = near.search(scale, best)?;
        let Some(best) = best.filter(|&best| best != fit.pose) else {
            return Some(self.report(Verdict::Near, fit));
        };
        Some(one_design(fit.pose).map(report_copy).unwrap_or_else(|| {
            // The fit that proves `near` may spread an edit over the whole surface.
            let is_better = self.shares(best)[0] >= self.shares(fit.pose)[0];
            self.report(Verdict::Near, if is_better { near.measure(best) } else { fit })
        }))
    }

    /// The fit of `pose`, if meshing explains all that differs under it.
    fn one_design(&self, pose: DAffine3, allows_meshing: bool) -> Option<Fit> {
        let difference = self.difference(pose);
        let difference = if allows_meshing { difference } else { difference.without_meshing() };
        let is_one = Exact::new(self.a, self.b).strays_agree(pose) && difference.is_only_meshing();
        is_one.then(|| Near::new(self.a, self.b).measure(pose))
    }

    /// A verdict by the shares of surface: `within`, `contains`, `revised` or `different`.
    fn partial(&self, aligner: &Aligner, effort: Effort) -> Comparison {
        let measure_all = effort == Effort::Exhaustive;
        if !measure_all && aligner.best_score() < HOPELESS {
            return Comparison { verdict: Verdict::Different, ..Comparison::IDENTICAL };
        }
        let judge = |mirrored: bool| {
            let centred = DAffine3::from_scale([self.true_scale(); 3].into());
            let pose = aligner.best(mirrored).next().unwrap_or(centred);
            let shared = self.shares(pose);
            let (overlap, onto) = self.overlaps(pose)[usize::from(shared[1] > shared[0])];
            let verdict = Some(Verdict::of_shares(shared))
                .filter(|&it| it != Verdict::Different && overlap.fixes(onto, aligner.has_hinges));
            (pose, shared, verdict.unwrap_or(Verdict::Different))
        };
        // Unrelated models are shown without a reflection.
        let fits_mirrored = aligner.score(true) > aligner.score(false).max(0.3) + MIRROR_MARGIN;
        let reflected = fits_mirrored.then(|| judge(true)).filter(|it| it.2 != Verdict::Different);
        let (pose, shared, verdict) = reflected.unwrap_or_else(|| judge(false));
        let near = Near::new(self.a, self.b);
        let deviation = match verdict {
            _ if measure_all => near.measure(pose).deviation,
            Verdict::Different => 0.0,
            _ => near.sample(pose),
        };
        Comparison { shared, ..Comparison::new(verdict, self.a, self.b, pose, deviation) }
    }

    /// Each surface on the other, with the pose that lays it there.
    fn overlaps(&self, pose: DAffine3) -> [(Overlap<'a>, DAffine3); 2] {
        let (scale, tolerance) = (scale_of(pose), self.tolerance());
        [
            (Overlap::new(self.a, self.b, scale, tolerance), pose),
            (Overlap::new(self.b, self.a, scale.recip(), tolerance / scale), pose.inverse()),
        ]
    }

    fn shares(&self, pose: DAffine3) -> [f64; 2] {
        let [(a, onto_b), (b, onto_a)] = self.overlaps(pose);
        rayon::join(|| a.share(onto_b), || b.share(onto_a)).into()
    }

    fn report(&self, verdict: Verdict, Fit { pose, deviation }: Fit) -> Comparison {
        Comparison {
            shared: self.shares(pose),
            ..Comparison::new(verdict, self.a, self.b, pose, deviation)
        }
    }
}
