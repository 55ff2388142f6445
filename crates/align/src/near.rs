//! The verdict `near`: a small Hausdorff distance, with about the same area and extents.

use akin3d_mesh::Bounds;
use akin3d_mesh::glam::DAffine3;

use crate::anchors;
use crate::hausdorff::Limits;
use crate::minimax::{Fit, Goal, Minimax};
use crate::pose::Maps;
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
            let turns = anchors::rough(self.a, self.b, 1.0).into_iter();
            let poses =
                likely.into_iter().chain(turns.map(|turn| DAffine3::from_mat3(turn * scale)));
            minimax.run(poses, Goal { limits, reach: 8.0 * limits.bound, may_scale: false })
        })?;
        self.extents_agree(fit.pose).then_some(fit)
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
