//! Finds, among many poses, the one under which two surfaces deviate least.

use akin3d_mesh::glam::DAffine3;

use crate::Surface;
use crate::deviation::{self, Demand, Gap};
use crate::probes::{Maps, Probes};

/// How many poses are ranked at a time. A sphere proposes far more, and an early one will do.
const BATCH: usize = 1024;
const MOST_ATTEMPTS: usize = 24;
/// After this many, a pose is refined only if it promises to beat the best so far.
const FREE_ATTEMPTS: usize = 3;
/// Above this many triangles the two directions are worth a thread each.
const LARGE: usize = 30_000;

/// What a search is after, in the lengths of the second surface.
#[derive(Clone, Copy)]
pub struct Goal {
    pub demand: Demand,
    /// The largest deviation that refinement can be expected to mend.
    pub reach: f32,
    pub may_scale: bool,
}

/// A pose, from the first surface to the second, with its deviation.
#[derive(Clone, Copy)]
pub struct Fit {
    pub pose: DAffine3,
    pub deviation: f32,
}

pub struct Search<'a> {
    surfaces: [&'a Surface; 2],
    /// With one side, the first surface need only lie on the second.
    sides: usize,
    probes: Probes<'a>,
}

impl<'a> Search<'a> {
    /// For poses under which each surface lies on the other.
    pub fn mutual(a: &'a Surface, b: &'a Surface) -> Self {
        let search = Self::with_sides([a, b], 0);
        search.on_both(|side| search.surfaces[side].samples());
        Self::with_sides([a, b], 2)
    }

    /// For poses under which `part` lies on `whole`.
    pub fn within(part: &'a Surface, whole: &'a Surface) -> Self {
        Self::with_sides([part, whole], 1)
    }

    fn with_sides(surfaces: [&'a Surface; 2], sides: usize) -> Self {
        Self { surfaces, sides, probes: Probes::new(surfaces, sides) }
    }

    /// The best fit that stays below the goal's ceiling.
    pub fn run(&mut self, mut poses: impl Iterator<Item = DAffine3>, goal: Goal) -> Option<Fit> {
        let Demand { floor, ceiling, bound, .. } = goal.demand;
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
                let deviation = self.measure(pose, Demand { ceiling, ..goal.demand });
                if deviation <= best.map_or(ceiling, |best| best.deviation) {
                    best = Some(Fit { pose, deviation });
                }
                // With no new witness, another pose of this score would fail in the same way.
                let is_stuck = self.probes.count() == probes;
                least_seen =
                    least_seen.min(if is_stuck { deviation.min(score) } else { deviation });
                attempts += 1;
                if deviation <= floor || attempts == MOST_ATTEMPTS {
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
        mut most: f32,
    ) -> Option<(f32, DAffine3)> {
        let mut chosen = None;
        for (index, (at_least, pose)) in poses.iter_mut().enumerate() {
            if *at_least >= most {
                continue;
            }
            let score = self.probes.score(*pose, good_enough, most);
            *at_least = score.unwrap_or(most);
            if let Some(score) = score {
                (chosen, most) = (Some(index), 0.85 * score);
                if most <= good_enough {
                    break;
                }
            }
        }
        chosen.map(|index| poses.remove(index))
    }

    /// The deviation under `pose`; once that is above the ceiling, only a lower bound on it.
    fn measure(&mut self, pose: DAffine3, demand: Demand) -> f32 {
        let probed = self.probes.score(pose, demand.ceiling, f32::INFINITY).unwrap_or_default();
        if probed > demand.ceiling {
            return probed;
        }
        let (maps, surfaces) = (Maps::new(pose), self.surfaces);
        let largest = |gaps: [Gap; 2]| gaps[0].distance.max(gaps[1].distance * maps.units[1]);
        let mut gaps = self.on_both(|side| {
            deviation::of_vertices(surfaces[side], maps.to_other[side], surfaces[1 - side].tree())
        });
        if largest(gaps) <= demand.ceiling {
            let floor = demand.floor.max(largest(gaps));
            gaps = self.on_both(|side| {
                let [bound, ceiling, floor] =
                    [demand.bound, demand.ceiling, floor].map(|length| length / maps.units[side]);
                let demand = Demand { bound, ceiling, floor, ..demand };
                let target = surfaces[1 - side].tree();
                deviation::of_faces(surfaces[side], maps.to_other[side], target, demand, gaps[side])
            });
        }
        for (side, gap) in gaps.iter().enumerate().filter(|(_, gap)| gap.distance > demand.floor) {
            self.probes.add_witness(side, maps.to_other[1 - side].transform_point3a(gap.at));
        }
        largest(gaps)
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
