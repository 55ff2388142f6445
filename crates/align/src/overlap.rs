//! Measures how much of one surface a pose lays on another, and refines the pose to lay more.

use akin3d_mesh::glam::{Affine3A, DAffine3, Vec3A};

use crate::bvh::Nearest;
use crate::pose::{Equations, reflects, scale_of};
use crate::samples::Sample;
use crate::surface::Surface;

/// A point is shared within this share of the smaller model's diagonal.
const TOLERANCE: f64 = 0.0025;
/// The least cosine between normals that agree, in either direction.
const PARALLEL: f32 = 0.8;
/// How strongly shared surface must resist a motion to count as fixing it, where a plane resists
/// a motion along its normal by 1.
const MIN_RESISTANCE: f64 = 0.004;
/// Of the surface that resists any one motion, at least this share must be shared.
const MIN_SHARED_RESISTANCE: f32 = 0.15;
const MAX_ICP_STEPS: usize = 24;

/// A source surface that poses lay on a target. Lengths are the target's.
#[derive(Clone, Copy)]
pub struct Overlap<'a> {
    pub source: &'a Surface,
    pub target: &'a Surface,
    /// How far from the target a shared point may be.
    pub tolerance: f32,
    /// The diagonal of the smaller of the two.
    pub size: f32,
}

/// A pose in the form that moves samples quickly.
struct Placed {
    map: Affine3A,
    shrink: f32,
}

impl Placed {
    fn new(pose: DAffine3) -> Self {
        Self { map: pose.as_affine3a(), shrink: scale_of(pose).recip() as f32 }
    }

    fn point(&self, sample: &Sample) -> Vec3A {
        self.map.transform_point3a(sample.point)
    }

    fn normal(&self, sample: &Sample) -> Vec3A {
        self.map.transform_vector3a(sample.normal) * self.shrink
    }
}

impl<'a> Overlap<'a> {
    /// For poses that enlarge by about `scale`. The tolerance is at least `min_tolerance`.
    pub fn new(source: &'a Surface, target: &'a Surface, scale: f64, min_tolerance: f64) -> Self {
        let size = (source.diagonal() * scale).min(target.diagonal());
        Self {
            source,
            target,
            tolerance: (TOLERANCE * size).max(min_tolerance) as f32,
            size: size as f32,
        }
    }

    /// The nearest point of the target, if it is within `radius` and about parallel there.
    fn partner(
        &self,
        placed: &Placed,
        sample: &Sample,
        radius: f32,
        hint: &mut usize,
    ) -> Option<Nearest> {
        let nearest = self.target.bvh().nearest_within(placed.point(sample), radius, hint)?;
        (nearest.normal.dot(placed.normal(sample)).abs() > PARALLEL).then_some(nearest)
    }

    /// Positive where two solids' normals point the same way. Open surfaces have no outside, and give 0.
    fn facing(&self, ours: Vec3A, theirs: Vec3A) -> f32 {
        let are_solids = self.source.wall > 0.0 && self.target.wall > 0.0;
        if are_solids { ours.dot(theirs) * self.source.outward * self.target.outward } else { 0.0 }
    }

    /// The share of the source's area that lies on the target.
    pub fn share(&self, pose: DAffine3) -> f64 {
        let (placed, samples, mut hint) = (Placed::new(pose), &self.source.samples().area, 0);
        let is_shared =
            |sample: &&Sample| self.partner(&placed, sample, self.tolerance, &mut hint).is_some();
        samples.iter().filter(is_shared).count() as f64 / samples.len() as f64
    }

    /// About the share of `count` samples that are within `radius`, with a bonus for exact contact.
    /// It gives up, and returns 0, once it is plain that the score will be below `to_beat`.
    pub fn score(&self, pose: DAffine3, count: usize, radius: f32, to_beat: f32) -> f32 {
        let (placed, mut hint) = (Placed::new(pose), 0);
        let (mut sum, mut seen) = (0.0, 0f32);
        for sample in self.source.samples().mixed(count) {
            if let Some(nearest) = self.partner(&placed, sample, radius, &mut hint) {
                let distance = nearest.offset.length() / radius;
                sum += 1.0 - 0.2 * distance - 0.2 * (8.0 * distance).min(1.0);
            }
            seen += 1.0;
            if sum + seen.sqrt() + 1.0 < to_beat * seen {
                return 0.0;
            }
        }
        sum / seen
    }

    /// Point-to-plane ICP on `count` samples, with Tukey's biweight. Its radius shrinks from `radius`
    /// to what the agreeing points need, so that an edit does not drag the pose.
    pub fn refine(
        &self,
        mut pose: DAffine3,
        count: usize,
        mut radius: f32,
        may_scale: bool,
    ) -> DAffine3 {
        let mut samples: Vec<_> = self.source.samples().mixed(count).map(|it| (it, 0)).collect();
        let mut distances = Vec::new();
        // Working about the source's centroid, in units of the smaller model, keeps the equations
        // well conditioned for a small part in a large one.
        let unit = self.size / 3.0;
        let max_meshing = 3.0 * self.tolerance;
        for _ in 0..MAX_ICP_STEPS {
            let (placed, mut equations) = (Placed::new(pose), Equations::default());
            distances.clear();
            for (sample, hint) in &mut samples {
                let reach = radius.max(max_meshing);
                let Some(nearest) = self.partner(&placed, sample, reach, hint) else { continue };
                let Nearest { offset, normal, triangle } = nearest;
                // The far side of a thin wall is parallel too.
                if self.facing(normal, placed.normal(sample)) < 0.0 {
                    continue;
                }
                // Curved faces still count when the radius is below their meshing, but for less.
                let sag = self.source.facets().of(sample.triangle).sag / placed.shrink
                    + self.target.facets().of(triangle).sag;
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

    /// Whether the shared surface proves anything. A plane, a cylinder or a sphere alone does not,
    /// as it lets the source slide. Nor does a cavity that the source would fill.
    ///
    /// Without hinges that agree, a share of whatever resists each motion must be shared too. With
    /// them, that may be a cut's cap.
    pub fn fixes(&self, pose: DAffine3, has_hinges: bool) -> bool {
        let (placed, samples, mut hint) = (Placed::new(pose), &self.source.samples().area, 0);
        let (mut shared, mut surplus) = (Equations::default(), Equations::default());
        let (weight, mut facing) = ((samples.len() as f32).recip(), 0.0);
        for sample in samples {
            let partner = self.partner(&placed, sample, self.tolerance, &mut hint);
            let is_shared = f32::from(partner.is_some());
            shared.add(sample.point, sample.normal, 0.0, weight * is_shared);
            surplus.add(
                sample.point,
                sample.normal,
                0.0,
                weight * (is_shared - MIN_SHARED_RESISTANCE),
            );
            facing +=
                partner.map_or(0.0, |it| weight * self.facing(it.normal, placed.normal(sample)));
        }
        let is_cavity = facing < -0.4;
        // A turned part is free to spin, however much of it is shared.
        !is_cavity
            && shared.free_motions(MIN_RESISTANCE) <= 1
            && (has_hinges || surplus.free_motions(-MIN_RESISTANCE / 8.0) == 0)
    }

    /// Whether two poses put the source in about the same place.
    pub fn are_alike(&self, a: DAffine3, b: DAffine3, radius: f32) -> bool {
        let turn =
            (a.matrix3 - b.matrix3).to_cols_array().into_iter().fold(0.0, |a, b| b.abs().max(a));
        reflects(a) == reflects(b)
            && turn + a.translation.distance(b.translation) < f64::from(radius)
    }
}
