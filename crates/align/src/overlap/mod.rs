//! Measures how much of one surface a pose lays on another.

mod icp;

use akin3d_mesh::glam::{Affine3A, DAffine3, Vec3A};

use crate::bvh::Nearest;
use crate::pose::{Equations, reflects, scale_of};
use crate::samples::{AREA_SAMPLES, Sample};
use crate::surface::Surface;

/// A point is shared within this share of the smaller model's diagonal.
const TOLERANCE: f64 = 0.0025;
/// The least cosine between normals that agree, in either direction.
const PARALLEL: f32 = 0.8;
/// How strongly shared surface must resist a motion to count as fixing it, where a plane resists
/// a motion along its normal by 1.
const MIN_RESISTANCE: f64 = 0.004;
/// Of the surface that resists any one motion, at least this share must be shared.
const MIN_SHARED_RESISTANCE: f64 = 0.15;
/// A distance or a step of this share of the tolerance is next to none.
const CLOSE: f32 = 0.1;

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

    fn is_parallel(&self, sample: &Sample, nearest: Nearest) -> bool {
        nearest.normal.dot(self.normal(sample)).abs() > PARALLEL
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
        self.finds(placed, sample, radius, hint)
            .then(|| self.partner_in(placed, sample, radius, *hint))?
    }

    /// Sets `hint` to the nearest packet of the target, if that is within `radius`.
    fn finds(&self, placed: &Placed, sample: &Sample, radius: f32, hint: &mut usize) -> bool {
        !self.target.is_abandoned() && self.target.bvh().finds(placed.point(sample), radius, hint)
    }

    /// The partner, if it lies in the packet `hint`.
    fn partner_in(
        &self,
        placed: &Placed,
        sample: &Sample,
        radius: f32,
        hint: usize,
    ) -> Option<Nearest> {
        let nearest = self.target.bvh().nearest_in(hint, placed.point(sample));
        let is_near = nearest.offset.length_squared() < radius * radius;
        (is_near && placed.is_parallel(sample, nearest)).then_some(nearest)
    }

    /// Each sample with a point of the target that it lies on. Within `close` times the tolerance,
    /// no nearer one is looked for. It is quickest where each sample lies near the one before.
    fn contacts<'s>(
        &self,
        placed: &Placed,
        samples: impl Iterator<Item = &'s Sample>,
        close: f32,
    ) -> impl Iterator<Item = (&'s Sample, Option<Nearest>)> {
        let mut hint = 0;
        samples.map(move |sample| {
            let close = self.partner_in(placed, sample, close * self.tolerance, hint);
            (sample, close.or_else(|| self.partner(placed, sample, self.tolerance, &mut hint)))
        })
    }

    /// Positive where two solids' normals point the same way. Open surfaces have no outside, and give 0.
    fn facing(&self, ours: Vec3A, theirs: Vec3A) -> f32 {
        let are_solids = self.source.wall > 0.0 && self.target.wall > 0.0;
        if are_solids { ours.dot(theirs) * self.source.outward * self.target.outward } else { 0.0 }
    }

    /// The share of the source's area that lies on the target.
    pub fn share(&self, pose: DAffine3) -> f64 {
        let (placed, samples) = (Placed::new(pose), self.source.samples().in_order());
        let shared = self.contacts(&placed, samples, CLOSE).filter(|it| it.1.is_some()).count();
        shared as f64 / AREA_SAMPLES as f64
    }

    /// About the share of `count` samples that are within `radius`, with a bonus for exact contact.
    /// It gives up, and returns 0, once it is plain that the score will be below `to_beat`.
    pub fn score(&self, pose: DAffine3, count: usize, radius: f32, to_beat: f32) -> f32 {
        let (placed, mut hint) = (Placed::new(pose), 0);
        let (mut sum, mut seen) = (0.0, 0f32);
        for sample in self.source.samples().mixed(count) {
            sum += merit(self.partner(&placed, sample, radius, &mut hint), radius);
            seen += 1.0;
            if sum + seen.sqrt() + 1.0 < to_beat * seen {
                return 0.0;
            }
        }
        sum / seen
    }

    /// The score on many samples, within the tolerance.
    pub fn final_score(&self, pose: DAffine3) -> f32 {
        let samples = &self.source.samples().many;
        let (count, placed) = (samples.len(), Placed::new(pose));
        let contacts = self.contacts(&placed, samples.iter(), CLOSE / 10.0);
        contacts.map(|(_, partner)| merit(partner, self.tolerance)).sum::<f32>() / count as f32
    }

    /// Whether one of `poses` leaves only a few samples farther from the target than two meshings can be.
    pub fn may_be_whole(&self, mut poses: impl Iterator<Item = DAffine3>) -> bool {
        const MAX_APART: usize = 6;
        let (mut samples, mut hint) = (Vec::from_iter(&self.source.samples().area[..256]), 0);
        poses.any(|pose| {
            let (placed, mut apart) = (Placed::new(pose), 0);
            for place in 0..samples.len() {
                let (sample, radius) = (samples[place], 4.0 * self.tolerance);
                let nearest =
                    self.target.bvh().nearest_within(placed.point(sample), radius, &mut hint);
                let allowed =
                    |it: Nearest| self.tolerance + 3.0 * self.sag(&placed, sample, it.triangle);
                if nearest.is_none_or(|it| it.offset.length() > allowed(it)) {
                    // What rules one pose out is tried first on the next.
                    samples[..=place].rotate_right(1);
                    apart += 1;
                    if apart > MAX_APART {
                        return false;
                    }
                }
            }
            true
        })
    }

    /// How far meshing may have parted a sample from a `triangle` of the target.
    fn sag(&self, placed: &Placed, sample: &Sample, triangle: usize) -> f32 {
        self.source.facets().of(sample.triangle).sag / placed.shrink
            + self.target.facets().of(triangle).sag
    }

    /// Whether the shared surface proves anything. A plane, a cylinder or a sphere alone does not,
    /// as it lets the source slide. Nor does a cavity that the source would fill.
    ///
    /// Without hinges that agree, a share of whatever resists each motion must be shared too. With
    /// them, that may be a cut's cap.
    pub fn fixes(&self, pose: DAffine3, has_hinges: bool) -> bool {
        let (placed, weight) = (Placed::new(pose), (AREA_SAMPLES as f32).recip());
        let (mut shared, mut apart, mut facing) = (Equations::default(), Equations::default(), 0.0);
        for (sample, partner) in self.contacts(&placed, self.source.samples().in_order(), CLOSE) {
            let equations = if partner.is_some() { &mut shared } else { &mut apart };
            equations.add(sample.point, sample.normal, 0.0, weight);
            facing +=
                partner.map_or(0.0, |it| weight * self.facing(it.normal, placed.normal(sample)));
        }
        let surplus = shared.mixed(1.0 - MIN_SHARED_RESISTANCE, &apart, -MIN_SHARED_RESISTANCE);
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

/// What a sample adds to a score: 1 for exact contact, and 0.6 at the `radius`.
fn merit(partner: Option<Nearest>, radius: f32) -> f32 {
    partner.map_or(0.0, |nearest| {
        let distance = nearest.offset.length() / radius;
        1.0 - 0.2 * distance - 0.2 * (8.0 * distance).min(1.0)
    })
}
