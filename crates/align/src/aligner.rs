//! Finds the poses under which two surfaces share most, with and without a reflection.
//!
//! Proposing and verifying are apart. Poses from any source are thinned out on ever more samples,
//! and the few that are left are refined.

use std::sync::OnceLock;

use akin3d_mesh::glam::DAffine3;

use crate::overlap::Overlap;
use crate::pose::{reflects, scale_of};
use crate::surface::Surface;
use crate::{anchors, datums, point_pairs};

/// Above this score, the costlier sources of poses are not asked.
const CONVINCING: f32 = 0.7;
/// Below this score, a pose lays too little for any verdict.
pub const HOPELESS: f32 = 0.25;
const WORTH_POLISHING: f32 = 0.35;
/// How many proposals of each hand and source are tried.
const MAX_PROPOSALS: usize = 96;
/// Poses whose scores are this close may differ only in a detail.
const TIE: f32 = 0.03;
/// How far off a rough pose may be, as a share of the smaller model's diagonal.
const ROUGH: f32 = 0.05;

/// How close proposed poses are to the right one, if it is among them.
#[derive(Clone, Copy, PartialEq)]
enum Accuracy {
    /// Within about the tolerance of shared surface.
    Precise,
    /// Within about 10°.
    Rough,
}

/// A refined pose.
struct Candidate {
    pose: DAffine3,
    polished: OnceLock<DAffine3>,
    score: f32,
}

pub struct Aligner<'a> {
    /// From the surface with less area to the other.
    overlap: Overlap<'a>,
    is_swapped: bool,
    /// The scale of the overlap's poses.
    scale: f64,
    may_scale: bool,
    /// Whether its poses come from triangles that the two have in common.
    pub has_hinges: bool,
    /// Whether only the verdict is wanted, and that by shares. One good pose of each hand then does.
    pub is_hasty: bool,
    /// With the overlap's poses, best first.
    found: Vec<Candidate>,
}

impl<'a> Aligner<'a> {
    /// For poses from `a` to `b` with this `scale`, which refinement changes if it `may_scale`.
    /// `min_tolerance` is in the lengths of `b`.
    pub fn new(
        a: &'a Surface,
        b: &'a Surface,
        scale: f64,
        may_scale: bool,
        min_tolerance: f64,
    ) -> Self {
        let is_swapped = a.area * scale * scale > b.area;
        let (overlap, scale) = match is_swapped {
            false => (Overlap::new(a, b, scale, min_tolerance), scale),
            true => (Overlap::new(b, a, scale.recip(), min_tolerance / scale), scale.recip()),
        };
        Self {
            overlap,
            is_swapped,
            scale,
            may_scale,
            has_hinges: false,
            is_hasty: false,
            found: Vec::new(),
        }
    }

    /// Tries the poses that planes and cylinders suggest, and the pose that moves nothing.
    pub fn search_datums(&mut self) {
        self.verify_voted(self.datum_poses(), Accuracy::Precise);
    }

    /// Whether one of those poses, or of the `hinged`, may lay all of the smaller surface on the other.
    pub fn may_cover(&self, hinged: impl FnOnce() -> Vec<DAffine3>) -> bool {
        let (overlap, poses) = (self.overlap, self.datum_poses());
        let poses = || poses.iter().map(|it| it.1);
        let is_convincing =
            |pose| overlap.score(pose, 24, overlap.tolerance, CONVINCING) > CONVINCING;
        let datums_suffice = || self.are_boxy() || poses().any(is_convincing);
        overlap.may_be_whole(poses())
            || !datums_suffice()
                && overlap.may_be_whole(hinged().into_iter().map(|it| self.swapped(it)))
    }

    fn datum_poses(&self) -> Vec<(f32, DAffine3)> {
        let Overlap { source, target, tolerance, .. } = self.overlap;
        let (ours, theirs) = (source.frames(), target.frames());
        let mut poses = datums::poses(ours, theirs, self.scale, tolerance, MAX_PROPOSALS);
        poses.push((f32::INFINITY, self.unmoved()));
        poses
    }

    /// Asks principal axes, and then point pair features, unless a pose is convincing by then.
    pub fn search_roughly(&mut self) {
        let Overlap { source, target, .. } = self.overlap;
        if self.needs_rough_poses() && self.area_ratio() < 1.3 {
            let turns = [1.0, -1.0].map(|hand| anchors::rough(source, target, hand));
            let poses =
                turns.iter().flatten().map(|&turn| (0.0, DAffine3::from_mat3(turn * self.scale)));
            self.verify_voted(poses.collect(), Accuracy::Rough);
        }
        if self.needs_rough_poses() {
            let [model, scene] = [source, target].map(|it| (&it.samples().area[..], it.outward));
            let reach = source.diameter.min(target.diameter / self.scale) as f32;
            let poses = point_pairs::poses(model, scene, self.scale, reach, self.area_ratio());
            self.verify_voted(poses, Accuracy::Rough);
        }
    }

    /// Tries `poses` that hinges agree on, which take the first surface to the second.
    pub fn verify_hinged(&mut self, poses: &[DAffine3]) {
        self.has_hinges = true;
        let poses = poses.iter().map(|&pose| (0.0, self.swapped(pose))).collect();
        self.verify_voted(poses, Accuracy::Precise);
    }

    /// The best pose of one hand, and then those that are nearly as good. Each is polished when it is reached.
    pub fn best(&self, mirrored: bool) -> impl Iterator<Item = DAffine3> {
        let least = self.score(mirrored) - TIE;
        let found =
            self.found.iter().filter(|it| reflects(it.pose) == mirrored && it.score >= least);
        // Of a symmetric part's equal poses, the one that leaves it in place is meant.
        let (mut found, unmoved) = (Vec::from_iter(found), self.unmoved());
        found.sort_by_key(|it| {
            let is_tied = it.score > least + TIE / 2.0;
            !(is_tied && self.overlap.are_alike(it.pose, unmoved, self.overlap.tolerance))
        });
        found.into_iter().map(|it| *it.polished.get_or_init(|| self.polish(self.swapped(it.pose))))
    }

    /// About the share of the smaller surface that the best pose of one hand lays on the other.
    pub fn score(&self, mirrored: bool) -> f32 {
        self.found.iter().find(|it| reflects(it.pose) == mirrored).map_or(0.0, |it| it.score)
    }

    /// `pose`, refined on many samples unless that can change no verdict or it is hasty.
    pub fn polish(&self, pose: DAffine3) -> DAffine3 {
        if self.is_hasty || self.score(reflects(pose)) < WORTH_POLISHING {
            return pose;
        }
        let radius = self.overlap.tolerance / 2.0;
        self.swapped(self.overlap.refine(
            self.swapped(pose),
            &self.overlap.source.samples().many,
            radius,
            self.may_scale,
        ))
    }

    /// The pose that leaves both files' coordinates as they are. Versions are often saved so.
    fn unmoved(&self) -> DAffine3 {
        let mut pose = self.overlap.target.from_file * self.overlap.source.from_file.inverse();
        pose.matrix3 *= self.scale / scale_of(pose);
        pose
    }

    fn swapped(&self, pose: DAffine3) -> DAffine3 {
        if self.is_swapped { pose.inverse() } else { pose }
    }

    pub fn best_score(&self) -> f32 {
        self.found.first().map_or(0.0, |best| best.score)
    }

    /// Between two boxy parts of about one size, the planes find whatever there is to find.
    fn needs_rough_poses(&self) -> bool {
        // A convincing reflection is not enough, as a symmetric model fits as well without one.
        self.score(false) < CONVINCING && !(self.are_boxy() && self.area_ratio() < 3.0)
    }

    fn are_boxy(&self) -> bool {
        [self.overlap.source, self.overlap.target].iter().all(|it| it.frames()[0].is_boxy())
    }

    fn area_ratio(&self) -> f64 {
        self.overlap.target.area / (self.overlap.source.area * self.scale * self.scale)
    }

    fn verify_voted(&mut self, mut poses: Vec<(f32, DAffine3)>, accuracy: Accuracy) {
        poses.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (overlap, tolerance) = (self.overlap, self.overlap.tolerance);
        let (radius, max_refined) = match accuracy {
            Accuracy::Precise => (2.0 * tolerance, if self.is_hasty { 1 } else { 4 }),
            Accuracy::Rough => ((ROUGH * overlap.size).max(2.0 * tolerance), 3),
        };
        let likeliest = |mirrored: bool, to_beat: f32| {
            let of_hand = poses.iter().filter(|it| reflects(it.1) == mirrored);
            let poses = Vec::from_iter(of_hand.take(MAX_PROPOSALS).copied());
            let poses = self.shortlist(&poses, (24, radius), (to_beat, 0.25), 16);
            self.shortlist(&poses, (144, radius), (to_beat, 0.1), max_refined)
        };
        let refined = |poses: Vec<(f32, DAffine3)>| {
            let mut found = Vec::new();
            for (_, pose) in poses {
                let pose = overlap.refine(
                    pose,
                    &overlap.source.samples().few,
                    1.5 * radius,
                    self.may_scale,
                );
                let is_known = |it: &Candidate| overlap.are_alike(it.pose, pose, tolerance / 8.0);
                if !self.found.iter().chain(&found).any(is_known) {
                    let score = overlap.final_score(pose);
                    found.push(Candidate { pose, polished: OnceLock::new(), score });
                }
            }
            found
        };
        let (proper, mirrored) = if self.is_hasty {
            // A reflection then matters only where it does better, which for most parts it does not.
            let proper = likeliest(false, 0.0);
            let to_beat = proper.first().map_or(0.0, |best| best.0);
            let mut mirrored = likeliest(true, to_beat);
            mirrored.retain(|it| it.0 > to_beat + 1e-3);
            (refined(proper), refined(mirrored))
        } else {
            rayon::join(|| refined(likeliest(false, 0.0)), || refined(likeliest(true, 0.0)))
        };
        self.found.extend(proper.into_iter().chain(mirrored));
        self.found.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// The best `count` distinct poses with their scores, if those are within `margin` of the
    /// `best` so far.
    fn shortlist(
        &self,
        poses: &[(f32, DAffine3)],
        (samples, radius): (usize, f32),
        (mut best, margin): (f32, f32),
        count: usize,
    ) -> Vec<(f32, DAffine3)> {
        let score = |&(_, pose): &(f32, DAffine3)| {
            let score = self.overlap.score(pose, samples, radius, best - margin / 2.0);
            best = best.max(score);
            (score, pose)
        };
        let mut scored: Vec<_> = poses.iter().map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut kept: Vec<(f32, DAffine3)> = Vec::new();
        for (score, pose) in scored {
            let is_new =
                !kept.iter().any(|&(_, other)| self.overlap.are_alike(other, pose, radius / 4.0));
            let is_likely =
                score >= best - margin && (score > HOPELESS || kept.is_empty() && !self.is_hasty);
            if is_likely && kept.len() < count && is_new {
                kept.push((score, pose));
            }
        }
        kept
    }
}
