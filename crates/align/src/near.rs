//! The verdict `near`: a small Hausdorff distance, with about the same area and extents.

use akin3d_mesh::Bounds;
use akin3d_mesh::glam::{Affine3A, DAffine3};

use crate::anchors;
use crate::hausdorff::{self, Gap, Limits};
use crate::minimax::{Fit, Goal, Minimax};
use crate::pose::Maps;
use crate::samples::AREA_SAMPLES;
use crate::signature::tolerance;
use crate::surface::Surface;
use crate::verdict::{NEAR_DEVIATION, in_proportion};

/// Cuts spent on the size of a Hausdorff distance, beyond those that a verdict needs.
const FINE_CUTS: usize = 1000;

pub struct Near<'a> {
    a: &'a Surface,
    b: &'a Surface,
}

impl<'a> Near<'a> {
    pub fn new(a: &'a Surface, b: &'a Surface) -> Self {
        Self { a, b }
    }

    fn limits(&self, ceiling: f64) -> Limits {
        let [bound, ceiling, floor] =
            [NEAR_DEVIATION, ceiling, 2e-4].map(|it| (it * self.b.diameter) as f32);
        Limits { bound, ceiling, floor, fine_cuts: FINE_CUTS }
    }

    /// The Hausdorff distance under `pose`.
    pub fn measure(&self, pose: DAffine3) -> Fit {
        let deviation = Minimax::mutual(self.a, self.b).measure(pose, self.limits(f64::INFINITY));
        Fit { pose, deviation: deviation.min(f32::MAX) }
    }

    /// A quick lower bound on the Hausdorff distance, from the vertices.
    pub fn estimate(&self, pose: DAffine3) -> f32 {
        self.farthest(pose, hausdorff::of_vertices)
    }

    /// A quicker one, from a fixed number of samples.
    pub fn sample(&self, pose: DAffine3) -> f32 {
        self.farthest(pose, |source, map, target| {
            hausdorff::of_points(
                source.samples().mixed(AREA_SAMPLES / 2).map(|it| it.point),
                map,
                target,
            )
        })
    }

    fn farthest(&self, pose: DAffine3, gap: fn(&Surface, Affine3A, &Surface) -> Gap) -> f32 {
        let (maps, surfaces) = (Maps::new(pose), [self.a, self.b]);
        let gap = |side: usize| gap(surfaces[side], maps.to_other[side], surfaces[1 - side]);
        let (ours, theirs) = rayon::join(|| gap(0), || gap(1));
        ours.distance.max(theirs.distance * maps.units[1])
    }

    /// A fit with this `scale` that makes the two `near`. It is `likely`, if that will do.
    pub fn search(&self, scale: f64, likely: Option<DAffine3>) -> Option<Fit> {
        // Where two bodies touch, one mesher gives both the same triangles and another does not.
        let areas_agree = |doubled: f64| {
            let [ours, theirs] = [self.a, self.b].map(|it| it.area + doubled * it.doubled_area);
            in_proportion(ours * scale * scale, theirs)
        };
        if !areas_agree(0.0) && !areas_agree(1.0) {
            return None;
        }
        let (mut minimax, limits) = (Minimax::mutual(self.a, self.b), self.limits(NEAR_DEVIATION));
        let fit = likely.map(|pose| Fit { pose, deviation: minimax.measure(pose, limits) });
        let fit = fit.filter(|fit| fit.deviation <= limits.bound).or_else(|| {
            let poses = likely.into_iter().chain(self.rough_poses(scale, false));
            minimax.run(poses, Goal { limits, reach: 8.0 * limits.bound, may_scale: false })
        })?;
        self.extents_agree(fit.pose).then_some(fit)
    }

    /// A fit of this `scale` and hand that is no more than `deviation` apart, found by the worst
    /// point. Shared surface cannot tell the many poses of a round part with one small mark apart.
    pub fn closer_than(&self, deviation: f32, scale: f64, mirrored: bool) -> Option<Fit> {
        let limits =
            Limits { bound: deviation, ceiling: deviation, floor: deviation / 2.0, fine_cuts: 0 };
        let reach = (3.0 * NEAR_DEVIATION * self.b.diameter) as f32;
        let poses = self.rough_poses(scale, mirrored);
        Minimax::mutual(self.a, self.b).run(poses, Goal { limits, reach, may_scale: false })
    }

    /// Whether some pose of either hand with this `scale` leaves the two within twice what `near` allows.
    pub fn is_possible(&self, scale: f64) -> bool {
        let bound = (2.0 * NEAR_DEVIATION * self.b.diameter) as f32;
        let limits = Limits { bound, ceiling: bound, floor: bound, fine_cuts: 0 };
        let poses = [false, true].into_iter().flat_map(|hand| self.rough_poses(scale, hand));
        let goal = Goal { limits, reach: 4.0 * bound, may_scale: false };
        Minimax::mutual(self.a, self.b).run(poses, goal).is_some()
    }

    fn rough_poses(&self, scale: f64, mirrored: bool) -> impl Iterator<Item = DAffine3> {
        let turns = anchors::rough(self.a, self.b, if mirrored { -1.0 } else { 1.0 });
        turns.into_iter().map(move |turn| DAffine3::from_mat3(turn * scale))
    }

    /// Whether the aligned extents agree along the principal axes of both surfaces.
    fn extents_agree(&self, pose: DAffine3) -> bool {
        let (maps, surfaces) = (Maps::new(pose), [self.a, self.b]);
        let rounding = tolerance(self.a.rounding + self.b.rounding, self.b.diameter, self.b.area);
        (0..2).all(|side| {
            let moved =
                surfaces[side].vertices.iter().map(|&v| maps.to_other[side].transform_point3(v));
            let ours = Bounds::around(&moved.collect::<Vec<_>>()).size().as_dvec3().to_array();
            let theirs = Bounds::around(&surfaces[1 - side].vertices).size().as_dvec3().to_array();
            // A flat model's thickness is all rounding.
            let agree = |(a, b): (f64, f64)| in_proportion(a, b) || (a - b).abs() <= 2.0 * rounding;
            ours.into_iter().zip(theirs).all(agree)
        })
    }
}
