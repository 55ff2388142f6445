//! A few points of each surface, which bound the Hausdorff distance of a pose from below.

use akin3d_mesh::glam::{DAffine3, Vec3A};

use crate::bvh::Nearest;
use crate::pose::{Equations, Maps};
use crate::surface::Surface;

const MAX_STEPS: usize = 14;

struct Probe {
    /// Which of the two surfaces it lies on.
    side: usize,
    point: Vec3A,
    hint: usize,
}

pub struct Probes<'a> {
    surfaces: [&'a Surface; 2],
    /// Those that last ruled a pose out come first.
    probes: Vec<Probe>,
}

impl<'a> Probes<'a> {
    /// Probes on the first `sides` of the surfaces.
    pub fn new(surfaces: [&'a Surface; 2], sides: usize) -> Self {
        let on = |side: usize| {
            surfaces[side].landmarks().iter().map(move |&point| Probe { side, point, hint: 0 })
        };
        Self { surfaces, probes: (0..sides).flat_map(on).collect() }
    }

    pub fn count(&self) -> usize {
        self.probes.len()
    }

    /// The `count` probes that were added last, each with its side.
    pub fn latest(&self, count: usize) -> impl Iterator<Item = (usize, Vec3A)> {
        self.probes[..count].iter().map(|probe| (probe.side, probe.point))
    }

    /// Adds a point at which some pose failed, which rules out the poses that fail alike.
    pub fn add_witness(&mut self, side: usize, point: Vec3A) {
        self.probes.insert(0, Probe { side, point, hint: 0 });
    }

    /// The largest distance of any probe (at least `least`), unless it is above `max`.
    pub fn score(&mut self, pose: DAffine3, least: f32, max: f32) -> Option<f32> {
        let maps = Maps::new(pose);
        let mut worst = least;
        for index in 0..self.probes.len() {
            let Probe { side, point, ref mut hint } = self.probes[index];
            let (at, unit) = (maps.to_other[side].transform_point3a(point), maps.units[side]);
            let bvh = self.surfaces[1 - side].bvh();
            worst = worst.max(unit * bvh.distance(at, worst / unit, hint));
            if worst > max {
                self.probes[..=index].rotate_right(1);
                return None;
            }
        }
        Some(worst)
    }

    /// Iterative closest points, point to plane, until a step moves less than `settled`.
    pub fn refine(&mut self, mut pose: DAffine3, may_scale: bool, settled: f64) -> DAffine3 {
        let mut best = (f64::INFINITY, pose);
        for _ in 0..MAX_STEPS {
            let (equations, error) = self.linearise(pose);
            let stalled = error > 0.97 * best.0;
            if error < best.0 {
                best = (error, pose);
            }
            if stalled {
                break;
            }
            let (step, moved) = equations.solve(may_scale);
            pose = step * pose;
            if moved < settled {
                return pose;
            }
        }
        best.1
    }

    /// The normal equations for a small further motion, and the sum of squared distances now.
    fn linearise(&mut self, pose: DAffine3) -> (Equations, f64) {
        let maps = Maps::new(pose);
        let (mut equations, mut error) = (Equations::default(), 0.0);
        for Probe { side, point, hint } in &mut self.probes {
            let at = maps.to_other[*side].transform_point3a(*point);
            let Nearest { offset, normal, .. } = self.surfaces[1 - *side].bvh().nearest(at, hint);
            let way = if offset.length() > 1e-6 { offset.normalize() } else { normal };
            let distance = way.dot(offset) * maps.units[*side];
            let (moving, way) = match side {
                0 => (at, way),
                _ => (*point, -maps.to_other[0].transform_vector3a(way) / maps.units[1]),
            };
            equations.add(moving, way, distance, 1.0);
            error += f64::from(distance).powi(2);
        }
        (equations, error)
    }
}
