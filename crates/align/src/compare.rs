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
use crate::pose::scale_of;
use crate::surface::Surface;
use crate::verdict::{NEAR_SCALES, Verdict};

/// A reflection is chosen only if it scores this much better.
const MIRROR_MARGIN: f32 = 0.015;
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
    let found = pair.whole(&aligner, scale, true).unwrap_or_else(|| pair.partial(&aligner, false));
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
        let search = |scale: f64, may_scale: bool| {
            let mut aligner = self.aligner(scale, may_scale);
            aligner.search();
            aligner
        };
        // A scale other than 1 needs a match of the whole shape as evidence.
        let at_other_scale = |scale: f64, may_scale: bool| {
            let aligner = self.areas_agree(scale).then(|| search(scale, may_scale))?;
            self.whole(&aligner, scale, self.options.any_scale)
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
        (self.whole(&aligner, true_scale, true).or_else(rescaled))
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

    /// A verdict that holds the two to be one shape: `near` or closer.
    fn whole(&self, aligner: &Aligner, scale: f64, may_be_remeshed: bool) -> Option<Comparison> {
        if !self.areas_agree(scale) && self.options.tolerance.is_none() {
            return None;
        }
        let near = Near::new(self.a, self.b);
        let remeshed = |pose: DAffine3, verdict: Verdict| {
            let is_remeshed =
                Difference::new(self.a, self.b, pose, self.tolerance()).is_only_meshing();
            let fit = is_remeshed.then(|| near.measure(pose))?;
            let exact = Exact::new(self.a, self.b);
            let strays_agree = exact.strays_agree(pose);
            exact.prove(fit).or_else(|| strays_agree.then(|| self.report(verdict, fit)))
        };
        let mut best = None;
        for (mirrored, verdict) in [(false, Verdict::Remeshed), (true, Verdict::Mirrored)] {
            for candidate in aligner.best(mirrored) {
                let pose = aligner.polish(candidate.pose);
                best = best.or((!mirrored).then_some(pose));
                if let Some(found) =
                    (may_be_remeshed || mirrored).then(|| remeshed(pose, verdict)).flatten()
                {
                    return Some(found);
                }
            }
        }
        let fit = near.search(best.map_or(scale, scale_of), best)?;
        let pose = aligner.polish(fit.pose);
        let found = may_be_remeshed.then(|| remeshed(pose, Verdict::Remeshed)).flatten();
        Some(found.unwrap_or_else(|| {
            // The fit that proves `near` spreads an edit over the whole surface.
            let fit = best.filter(|&best| best != fit.pose).map_or(fit, |best| {
                let is_better = self.shares(best)[0] >= self.shares(fit.pose)[0];
                if is_better { near.measure(best) } else { fit }
            });
            self.report(Verdict::Near, fit)
        }))
    }

    /// A verdict by the shares of surface: `within`, `contains`, `revised` or `different`.
    fn partial(&self, aligner: &Aligner, measure_all: bool) -> Comparison {
        let [proper, mirrored] = [false, true].map(|hand| aligner.best(hand).first().copied());
        let least = proper.map_or(0.0, |it| it.score) + MIRROR_MARGIN;
        let judge = |pose: DAffine3| {
            let (pose, shared) = {
                let pose = aligner.polish(pose);
                (pose, self.shares(pose))
            };
            let verdict = Verdict::of_shares(shared);
            let side = usize::from(shared[1] > shared[0]);
            let (overlap, onto) = self.overlaps(pose)[side];
            (
                pose,
                shared,
                if verdict != Verdict::Different && overlap.fixes(onto) {
                    verdict
                } else {
                    Verdict::Different
                },
            )
        };
        // Unrelated models are shown without a reflection.
        let reflected = mirrored.filter(|it| it.score > least.max(0.3)).map(|it| judge(it.pose));
        let (pose, shared, verdict) =
            reflected.filter(|it| it.2 != Verdict::Different).unwrap_or_else(|| {
                let centred = DAffine3::from_scale([self.true_scale(); 3].into());
                judge(proper.map_or(centred, |it| it.pose))
            });
        let is_measured = measure_all || verdict != Verdict::Different;
        let deviation =
            if is_measured { Near::new(self.a, self.b).measure(pose).deviation } else { 0.0 };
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
