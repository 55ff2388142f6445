//! Finds, among many poses, the one with the least Hausdorff distance.

use akin3d_mesh::glam::{DAffine3, Vec3A};

use crate::hausdorff::{self, Gap, Limits};
use crate::pose::Maps;
use crate::probes::Probes;
use crate::surface::Surface;

/// How many poses are ranked at a time. A sphere proposes far more, and an early one will do.
const BATCH: usize = 1024;
const MAX_ATTEMPTS: usize = 24;
/// After this many, a pose is refined only if it promises to beat the best so far.
const FREE_ATTEMPTS: usize = 3;
/// Above this many triangles the two directions are worth a thread each.
const LARGE: usize = 30_000;

/// What a search is after, in the lengths of the second surface.
#[derive(Clone, Copy)]
pub struct Goal {
    pub limits: Limits,
    /// The largest deviation that refinement can be expected to mend.
    pub reach: f32,
    pub may_scale: bool,
}

/// A pose, from the first surface to the second, with its Hausdorff distance.
#[derive(Clone, Copy)]
pub struct Fit {
    pub pose: DAffine3,
    pub deviation: f32,
}

pub struct Minimax<'a> {
    surfaces: [&'a Surface; 2],
    /// With one side, the first surface need only lie on the second.
    sides: usize,
    probes: Probes<'a>,
    /// Places at which a side stood off the other, in the other's coordinates.
    gaps: Vec<(usize, Vec3A)>,
}

impl<'a> Minimax<'a> {
    /// For poses under which each surface lies on the other.
    pub fn mutual(a: &'a Surface, b: &'a Surface) -> Self {
        let search = Self::with_sides([a, b], 0);
        search.on_both(|side| search.surfaces[side].landmarks());
        Self::with_sides([a, b], 2)
    }

    /// For poses under which `part` lies on `whole`.
    pub fn within(part: &'a Surface, whole: &'a Surface) -> Self {
        Self::with_sides([part, whole], 1)
    }

    fn with_sides(surfaces: [&'a Surface; 2], sides: usize) -> Self {
        Self { surfaces, sides, probes: Probes::new(surfaces, sides), gaps: Vec::new() }
    }

    /// The best fit that stays below the goal's ceiling.
    pub fn run(&mut self, mut poses: impl Iterator<Item = DAffine3>, goal: Goal) -> Option<Fit> {
        let Limits { floor, ceiling, bound, .. } = goal.limits;
        let (mut best, mut least_seen, mut attempts) = (None::<Fit>, f32::INFINITY, 0);
        loop {
            let mut batch: Vec<_> = poses.by_ref().take(BATCH).map(|pose| (0.0, pose)).collect();
            if batch.is_empty() {
                return best;
            }
            loop {
                let is_free = attempts < FREE_ATTEMPTS && best.is_none();
                let reach = if is_free { goal.reach } else { goal.reach.min(0.8 * least_seen) };
                let Some((score, mut pose)) = self.likeliest(&mut batch, floor / 4.0, reach) else {
                    break;
                };
                if score > floor / 4.0 {
                    pose = self.probes.refine(pose, goal.may_scale, f64::from(floor) / 20.0);
                }
                let ceiling = best.map_or(ceiling, |best| best.deviation.max(bound));
                let probes = self.probes.count();
                let deviation = self.measure(pose, Limits { ceiling, ..goal.limits });
                if deviation <= best.map_or(ceiling, |best| best.deviation) {
                    best = Some(Fit { pose, deviation });
                }
                // With no new witness, another pose of this score would fail in the same way.
                let is_stuck = self.probes.count() == probes;
                least_seen =
                    least_seen.min(if is_stuck { deviation.min(score) } else { deviation });
                attempts += 1;
                if deviation <= floor || attempts == MAX_ATTEMPTS {
                    return best;
                }
            }
        }
    }

    /// Takes out the pose with about the lowest score. Each pose keeps a lower bound on its own.
    fn likeliest(
        &mut self,
        poses: &mut Vec<(f32, DAffine3)>,
        good_enough: f32,
        mut max: f32,
    ) -> Option<(f32, DAffine3)> {
        let mut chosen = None;
        for (index, (at_least, pose)) in poses.iter_mut().enumerate() {
            if *at_least >= max {
                continue;
            }
            let score = self.probes.score(*pose, good_enough, max);
            *at_least = score.unwrap_or(max);
            if let Some(score) = score {
                (chosen, max) = (Some(index), 0.85 * score);
                if max <= good_enough {
                    break;
                }
            }
        }
        chosen.map(|index| poses.remove(index))
    }

    /// The Hausdorff distance under `pose`; once that is above the ceiling, only a lower bound on it.
    pub fn measure(&mut self, pose: DAffine3, limits: Limits) -> f32 {
        let probed = self.probes.score(pose, limits.ceiling, f32::INFINITY).unwrap_or_default();
        if probed > limits.ceiling {
            return probed;
        }
        let (maps, surfaces) = (Maps::new(pose), self.surfaces);
        // A gap in one surface fails every pose of a symmetric other, each time at another point.
        for &(side, place) in &self.gaps {
            let there = maps.to_other[1 - side].transform_point3a(place);
            let point = there - surfaces[side].bvh().nearest(there, &mut 0).offset;
            let at = maps.to_other[side].transform_point3a(point);
            let distance = surfaces[1 - side].bvh().distance(at, 0.0, &mut 0) * maps.units[side];
            if distance > limits.ceiling {
                return distance;
            }
        }
        let largest = |gaps: [Gap; 2]| gaps[0].distance.max(gaps[1].distance * maps.units[1]);
        let mut gaps = self.on_both(|side| {
            hausdorff::of_vertices(surfaces[side], maps.to_other[side], surfaces[1 - side])
        });
        if largest(gaps) <= limits.ceiling {
            let floor = limits.floor.max(largest(gaps));
            gaps = self.on_both(|side| {
                let [bound, ceiling, floor] =
                    [limits.bound, limits.ceiling, floor].map(|length| length / maps.units[side]);
                let limits = Limits { bound, ceiling, floor, ..limits };
                let target = surfaces[1 - side];
                hausdorff::of_faces(surfaces[side], maps.to_other[side], target, limits, gaps[side])
            });
        }
        for (side, gap) in gaps.iter().enumerate().filter(|(_, gap)| gap.distance > limits.floor) {
            self.gaps.push((side, gap.at));
            self.probes.add_witness(side, maps.to_other[1 - side].transform_point3a(gap.at));
        }
        largest(gaps)
    }

    /// Like [`Minimax::measure`], with the farthest point of each side that is beyond the floor.
    pub fn farthest(&mut self, pose: DAffine3, limits: Limits) -> (f32, Vec<(usize, Vec3A)>) {
        let before = self.probes.count();
        let deviation = self.measure(pose, limits);
        (deviation, self.probes.latest(self.probes.count() - before).collect())
    }

    fn on_both<T: Default + Send>(&self, job: impl Fn(usize) -> T + Sync) -> [T; 2] {
        if self.sides == 1 {
            [job(0), T::default()]
        } else if self.surfaces.iter().all(|surface| surface.triangle_count() > LARGE) {
            rayon::join(|| job(0), || job(1)).into()
        } else {
            [job(0), job(1)]
        }
    }
}
