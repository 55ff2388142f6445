//! What hinges say about two surfaces: where they coincide, at any scale, and whether that is in
//! what makes each of them itself.

use akin3d_fingerprint::{Fingerprint, Hinges, Pose, poses};
use akin3d_mesh::glam::DAffine3;

use crate::comparison::Comparison;
use crate::overlap::Overlap;
use crate::pose::scale_of;
use crate::relation::Relation;
use crate::surface::Surface;

/// How many of a symmetric part's poses are tried.
const MAX_POSES: usize = 4;
/// At least this share of one object's distinct hinges lies on a model that is related to it.
const MIN_OWN_SHARE: f32 = 0.12;
/// A box has at most this many distinct hinges.
const BOX_HINGES: usize = 12;
const MIN_CRUMB_SHARE: f64 = 0.002;
/// A part is looked for among this many hinges of a scene, and at this many places.
const SCENE_HINGES: usize = 1 << 15;
const MAX_PLACEMENTS: usize = 512;

/// The best poses from `a` to `b` that have one scale, if hinges that weigh `min_evidence` agree on them.
pub fn best_poses(
    a: &Surface,
    b: &Surface,
    weight: impl Fn(u32) -> f32,
    min_evidence: f32,
) -> Vec<DAffine3> {
    let found = poses(a.hinges(), b.hinges(), weight, MAX_POSES);
    let Some(best) = found.first().filter(|best| best.evidence >= min_evidence) else {
        return Vec::new();
    };
    let is_rival = |pose: &&Pose| {
        (scale_of(pose.transform) / scale_of(best.transform) - 1.0).abs() < 1e-3
            && pose.evidence >= 0.7 * best.evidence
    };
    found.iter().filter(is_rival).map(|pose| pose.transform).collect()
}

/// Each pose that lays hinges of `part` on the outside of `scene`.
pub fn placements(part: &Surface, scene: &Surface) -> Vec<DAffine3> {
    let found =
        poses(part.hinges(), &Hinges::of(scene.mesh(), SCENE_HINGES), |_| 1.0, MAX_PLACEMENTS);
    let best = found.iter().map(|pose| pose.evidence).fold(0.0, f32::max);
    let is_inverted = part.outward != scene.outward;
    let is_likely = |pose: &&Pose| pose.inside_out == is_inverted && pose.evidence >= 0.2 * best;
    found.iter().filter(is_likely).map(|pose| pose.transform).collect()
}

/// Whether `comparison` rests only on what the two stand on: a floor, supports or a plain base.
///
/// Those have much area but few distinct hinges, so the objects' hinges then lie apart.
pub fn shares_only_a_stand(a: &Surface, b: &Surface, comparison: &Comparison) -> bool {
    let lies_apart = |from: &Surface, onto: &Surface, pose: DAffine3| {
        // Two figures of one build pass close by each other in many places.
        let tolerance = Overlap::new(from, onto, scale_of(pose), 0.0).tolerance / 4.0;
        let (mut hint, mut count, mut shared) = (0, 0.0, 0.0);
        for corners in from.hinges().landmarks(Fingerprint::STORED) {
            let mut landed = corners.into_iter().map(|it| pose.transform_point3(it).as_vec3a());
            count += 1.0;
            shared += f32::from(landed.all(|it| onto.bvh().reaches(it, tolerance, &mut hint)));
        }
        shared < MIN_OWN_SHARE * count
    };
    let pose = comparison.pose(a, b);
    Relation::from(comparison).is_partial()
        && lies_apart(a, b, pose)
        && lies_apart(b, a, pose.inverse())
}

/// Whether `comparison` relates the two however few or common their shared hinges are. A box of the
/// same proportions, or a crumb against a wall, lies in many models by chance.
pub fn is_beyond_doubt(a: &Surface, b: &Surface, comparison: &Comparison) -> bool {
    [a, b].iter().all(|it| it.hinges().hashes().len() > BOX_HINGES)
        && comparison.shared.iter().all(|&share| share > MIN_CRUMB_SHARE)
        && one_encloses_the_other(a, b, comparison)
}

/// Whether one of the two lies wholly on or inside the other, as a part does in what it is fused
/// with, and a piece in what it was cut from.
fn one_encloses_the_other(a: &Surface, b: &Surface, comparison: &Comparison) -> bool {
    let pose = comparison.pose(a, b);
    let [own, other] = comparison.shared;
    let (from, onto, pose) = if own >= other { (a, b, pose) } else { (b, a, pose.inverse()) };
    let tolerance = Overlap::new(from, onto, scale_of(pose), 0.0).tolerance;
    let (pose, samples, mut hint) = (pose.as_affine3a(), &from.samples().area[..512], 0);
    let outside = samples.iter().filter(|sample| {
        let nearest = onto.bvh().nearest(pose.transform_point3a(sample.point), &mut hint);
        let is_inside = onto.wall > 0.0 && nearest.offset.dot(nearest.normal) * onto.outward < 0.0;
        nearest.offset.length() > tolerance && !is_inside
    });
    outside.count() as f64 <= (1.0 - Relation::WHOLLY) * samples.len() as f64
}
