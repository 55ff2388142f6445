//! The verdict on two surfaces.

use akin3d_mesh::glam::DAffine3;

use crate::aligner::{Accuracy, Aligner};
use crate::changes;
use crate::comparison::{CompareOptions, Comparison};
use crate::difference::Difference;
use crate::exact::Exact;
use crate::minimax::Fit;
use crate::near::Near;
use crate::overlap::Overlap;
use crate::pose::{reflects, scale_of};
use crate::surface::Surface;
use crate::verdict::{NEAR_SCALES, Verdict};

/// A reflection is chosen only if it scores this much better.
const MIRROR_MARGIN: f32 = 0.015;
/// The score of a pose that leaves only details unshared.
const ALMOST_ALL: f32 = 0.9;
/// Two meshings of one design have areas within this ratio.
const MAX_AREA_RATIO: f64 = 1.06;

/// The verdict with the list of changes, and the best alignment found even if it is `different`.
pub fn compare(a: &Surface, b: &Surface) -> Comparison {
    compare_with(a, b, CompareOptions::default())
}

/// Like [`compare`], with options.
pub fn compare_with(a: &Surface, b: &Surface, options: CompareOptions) -> Comparison {
    let mut found = Pair { a, b, options }.judge(true);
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
    verify_with(a, b, CompareOptions::default())
}

/// Like [`verify`], with options.
pub fn verify_with(a: &Surface, b: &Surface, options: CompareOptions) -> Option<Comparison> {
    Some(Pair { a, b, options }.judge(false)).filter(|found| found.verdict != Verdict::Different)
}

/// Like [`verify_with`], but tries only `transforms`, which take A's file to B's. They must have
/// about one scale, and are taken as the evidence for it.
pub fn verify_transforms(
    a: &Surface,
    b: &Surface,
    options: CompareOptions,
    transforms: &[DAffine3],
) -> Option<Comparison> {
    let poses: Vec<_> =
        transforms.iter().map(|&it| b.from_file * it * a.from_file.inverse()).collect();
    let (pair, scale) = (Pair { a, b, options }, scale_of(*poses.first()?));
    let mut aligner = pair.aligner(scale, (scale / pair.true_scale() - 1.0).abs() > 1e-3);
    aligner.verify(&poses, Accuracy::Precise);
    let found = pair
        .whole(&aligner, scale, Verdict::Remeshed)
        .unwrap_or_else(|| pair.partial(&aligner, false));
    Some(found).filter(|found| found.verdict != Verdict::Different)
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
    /// Only with `measure_all` does a `different` pair get its deviation.
    fn judge(&self, measure_all: bool) -> Comparison {
        if let Some(found) = Exact::new(self.a, self.b).search() {
            return found;
        }
        rayon::join(|| self.a.prepare(), || self.b.prepare());
        let search = |scale: f64, may_scale: bool| {
            let mut aligner = self.aligner(scale, may_scale);
            aligner.search();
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
        (self.whole(&aligner, true_scale, Verdict::Remeshed).or_else(rescaled))
            .unwrap_or_else(|| self.partial(&aligner, measure_all))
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

    fn areas_agree(&self, scale: f64) -> bool {
        (self.a.area * scale * scale / self.b.area).ln().abs() < MAX_AREA_RATIO.ln()
    }

    /// A verdict that holds the two to be one shape: `near` or closer. One design in other triangles
    /// gets the verdict that `remeshed` names.
    fn whole(&self, aligner: &Aligner, scale: f64, remeshed: Verdict) -> Option<Comparison> {
        if !self.areas_agree(scale) && aligner.best_score() < ALMOST_ALL {
            return None;
        }
        let report_copy = |fit: Fit| {
            let verdict = if reflects(fit.pose) { Verdict::Mirrored } else { remeshed };
            Exact::new(self.a, self.b).prove(fit).unwrap_or_else(|| self.report(verdict, fit))
        };
        let polished = |mirrored| aligner.best(mirrored).into_iter().map(|it| aligner.polish(it));
        let mut proper = polished(false).peekable();
        let best = proper.peek().copied();
        if let Some(fit) = proper.find_map(|pose| self.one_design(pose)) {
            return Some(report_copy(fit));
        }

        // A part that is almost symmetric may have been aligned the wrong way round.
        let (near, scale) = (Near::new(self.a, self.b), best.map_or(scale, scale_of));
        let almost = best.filter(|_| aligner.score(false) > ALMOST_ALL);
        let apart = almost.map(|pose| near.estimate(pose));
        let closer = |mirrored| {
            let fit = near.closer_than(apart? / 2.0, scale, mirrored)?;
            self.one_design(aligner.polish(fit.pose))
        };
        let mirror_image = || {
            let is_plausible = aligner.score(true) > aligner.score(false) - 4.0 * MIRROR_MARGIN;
            let mut poses = is_plausible.then(|| polished(true))?;
            let fit = poses.find_map(|pose| self.one_design(pose)).or_else(|| closer(true))?;
            // A symmetric part is no mirror image just because its triangles are.
            let unreflected = almost.map(|pose| near.measure(pose).0);
            Some(unreflected.filter(|it| it.deviation < 1.5 * fit.deviation).unwrap_or(fit))
        };
        if let Some(fit) = closer(false).or_else(mirror_image) {
            return Some(report_copy(fit));
        }

        let fit = near.search(scale, best)?;
        let Some(best) = best.filter(|&best| best != fit.pose) else {
            return Some(self.report(Verdict::Near, fit));
        };
        Some(self.one_design(fit.pose).map(report_copy).unwrap_or_else(|| {
            // The fit that proves `near` may spread an edit over the whole surface.
            let is_better = self.shares(best)[0] >= self.shares(fit.pose)[0];
            self.report(Verdict::Near, if is_better { near.measure(best).0 } else { fit })
        }))
    }

    /// The fit of `pose`, if meshing explains all that differs under it.
    fn one_design(&self, pose: DAffine3) -> Option<Fit> {
        let difference = Difference::new(self.a, self.b, pose, self.tolerance());
        if !Exact::new(self.a, self.b).strays_agree(pose) || !difference.is_only_meshing() {
            return None;
        }
        // A small hole in a sheet has no triangles of its own for a probe to land on.
        let (fit, farthest) = Near::new(self.a, self.b).measure(pose);
        farthest.into_iter().all(|(side, point)| !difference.is_changed(side, point)).then_some(fit)
    }

    /// A verdict by the shares of surface: `within`, `contains`, `revised` or `different`.
    fn partial(&self, aligner: &Aligner, measure_all: bool) -> Comparison {
        let judge = |mirrored: bool| {
            let centred = DAffine3::from_scale([self.true_scale(); 3].into());
            let pose = aligner.best(mirrored).first().map_or(centred, |&it| aligner.polish(it));
            let shared = self.shares(pose);
            let (overlap, onto) = self.overlaps(pose)[usize::from(shared[1] > shared[0])];
            let verdict = Some(Verdict::of_shares(shared))
                .filter(|&it| it != Verdict::Different && overlap.fixes(onto));
            (pose, shared, verdict.unwrap_or(Verdict::Different))
        };
        // Unrelated models are shown without a reflection.
        let fits_mirrored = aligner.score(true) > aligner.score(false).max(0.3) + MIRROR_MARGIN;
        let reflected = fits_mirrored.then(|| judge(true)).filter(|it| it.2 != Verdict::Different);
        let (pose, shared, verdict) = reflected.unwrap_or_else(|| judge(false));
        let is_measured = measure_all || verdict != Verdict::Different;
        let deviation =
            if is_measured { Near::new(self.a, self.b).measure(pose).0.deviation } else { 0.0 };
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
        self.overlaps(pose).map(|(overlap, pose)| overlap.share(pose))
    }

    fn report(&self, verdict: Verdict, Fit { pose, deviation }: Fit) -> Comparison {
        Comparison {
            shared: self.shares(pose),
            ..Comparison::new(verdict, self.a, self.b, pose, deviation)
        }
    }
}
