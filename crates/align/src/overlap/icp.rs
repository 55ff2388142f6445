//! Refines a pose by iterative closest points (ICP), so that it lays more of one surface on another.

use akin3d_mesh::glam::DAffine3;

use super::{CLOSE, Overlap, Placed};
use crate::bvh::Nearest;
use crate::pose::Equations;
use crate::samples::Sample;

const MAX_STEPS: usize = 24;

impl Overlap<'_> {
    /// Point-to-plane ICP on some `samples`, with Tukey's biweight. Its radius shrinks from `radius`
    /// to what the agreeing points need, so that an edit does not drag the pose.
    pub fn refine(
        &self,
        mut pose: DAffine3,
        samples: &[Sample],
        mut radius: f32,
        may_scale: bool,
    ) -> DAffine3 {
        let (mut partnered, mut moved_since_search) = (Vec::new(), f32::INFINITY);
        let mut distances = Vec::new();
        // Working about the source's centroid, in units of the smaller model, keeps the equations
        // well conditioned for a small part in a large one.
        let unit = self.size / 3.0;
        let max_meshing = 3.0 * self.tolerance;
        for _ in 0..MAX_STEPS {
            let (placed, mut equations) = (Placed::new(pose), Equations::default());
            distances.clear();
            let reach = radius.max(max_meshing);
            // After a small step, each sample's partner is still in the same packet.
            if moved_since_search > CLOSE * self.tolerance {
                moved_since_search = 0.0;
                partnered.clear();
                let mut hint = 0;
                for sample in samples {
                    if self.finds(&placed, sample, reach, &mut hint) {
                        partnered.push((sample, hint));
                    }
                }
            }
            for &(sample, hint) in &partnered {
                let Some(nearest) = self.partner_in(&placed, sample, reach, hint) else { continue };
                let Nearest { offset, normal, triangle } = nearest;
                // The far side of a thin wall is parallel too.
                if self.facing(normal, placed.normal(sample)) < 0.0 {
                    continue;
                }
                // Curved faces still count when the radius is below their meshing, but for less.
                let sag = self.sag(&placed, sample, triangle);
                let (distance, own_radius) = (offset.length(), (3.0 * sag).clamp(radius, reach));
                if distance < own_radius {
                    let point = (placed.point(sample) - placed.map.translation) / unit;
                    let weight =
                        (1.0 - (distance / own_radius).powi(2)).powi(2) * radius / own_radius;
                    equations.add(point, normal, offset.dot(normal) / unit, weight);
                    distances.push(distance * radius / own_radius);
                }
            }
            if distances.len() < 8 {
                break;
            }
            let (step, moved) = equations.solve(may_scale);
            pose.matrix3 = step.matrix3 * pose.matrix3;
            pose.translation += step.translation * f64::from(unit);

            let (moved, half) = (moved as f32 * unit, distances.len() / 2);
            moved_since_search += moved;
            let median = *distances.select_nth_unstable_by(half, f32::total_cmp).1;
            let needed =
                (5.0 * median).min(self.tolerance.max(2.0 * median)).max(self.tolerance / 32.0);
            // Lookalikes creep on for ever, and never come to share surface.
            let is_settled =
                moved < radius / if median > self.tolerance / 3.0 { 8.0 } else { 50.0 };
            if is_settled && radius <= 1.2 * needed {
                break;
            }
            let shrink = if is_settled { 4.0 } else { 1.7 };
            radius = (radius / shrink).max(needed).max(2.0 * moved).min(radius);
        }
        pose
    }
}
