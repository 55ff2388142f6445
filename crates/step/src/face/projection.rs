//! Finds the parameters of a point on a surface.

use glam::{DVec2, DVec3};
use stepmesh::internals::{Curve, Surface};

use super::chart::{Chart, Seed};

const MAX_STEPS: usize = 30;
/// How many of the nearest seeds are followed. The nearest alone may lie on a neighbouring coil.
const SEEDS_COMPARED: usize = 4;
/// How many are followed while none leads close to the point.
const SEEDS_FOLLOWED: usize = 32;
const MAX_SEEDS_PER_AXIS: usize = 1024;

impl Chart<'_> {
    /// The parameters and the place of the surface's point nearest to `point`. `neighbour` is
    /// such a result for a point close by.
    pub fn project(&self, point: DVec3, neighbour: Option<(DVec2, DVec3)>) -> (DVec2, DVec3) {
        let closed_form = match self.surface {
            Surface::Plane(_) | Surface::Cylinder { .. } | Surface::Sphere { .. } => true,
            Surface::Cone { .. } => self.axes[1].range[1].is_infinite(),
            Surface::Torus { .. } => self.axes[1].periodic,
            _ => false,
        };
        if closed_form && let Some(uv) = self.surface.project(point.into(), None) {
            return (uv.into(), self.point(uv.into()));
        }
        let gap = |found: &(DVec2, DVec3)| found.1.distance(point);
        let mut best = (DVec2::ZERO, DVec3::INFINITY);
        if let Some(neighbour) = neighbour {
            best = self.descend(point, neighbour.0);
            if gap(&best) <= (0.02 * gap(&neighbour)).min(4.0 * self.near) {
                return best;
            }
        }
        for (followed, start) in self.starts(point).into_iter().enumerate() {
            let found = self.descend(point, start);
            if gap(&found) < gap(&best) {
                best = found;
            }
            if gap(&best) <= self.near * if followed < SEEDS_COMPARED { 0.01 } else { 4.0 } {
                break;
            }
        }
        best
    }

    /// The parameters of the seeds nearest to `point`, nearest first.
    fn starts(&self, point: DVec3) -> Vec<DVec2> {
        let slide = |seed: &Seed| {
            let (mut uv, mut offset) = (seed.uv, point - seed.point);
            for (axis, along) in seed.derivatives.into_iter().enumerate() {
                let step = offset.dot(along) / along.length_squared();
                let step = step.max(-seed.reach[axis]).min(seed.reach[axis]);
                let step = self.limit(axis, uv[axis] + step);
                offset -= along * (step - uv[axis]);
                uv[axis] = step;
            }
            (offset.length_squared(), uv)
        };
        let mut starts: Vec<_> =
            self.seeds.get_or_init(|| self.make_seeds()).iter().map(slide).collect();
        let nearer = |a: &(f64, DVec2), b: &(f64, DVec2)| a.0.total_cmp(&b.0);
        if starts.len() > SEEDS_FOLLOWED {
            starts.select_nth_unstable_by(SEEDS_FOLLOWED, nearer);
            starts.truncate(SEEDS_FOLLOWED);
        }
        starts.sort_by(nearer);
        starts.into_iter().map(|(_, uv)| uv).collect()
    }

    fn make_seeds(&self) -> Vec<Seed> {
        // Seeds lie between the sample values, because a search that starts on a pole cannot leave it.
        let [us, vs] = [0, 1].map(|axis| match self.axes[axis] {
            // An endless direction is straight, so one seed stands for its whole line.
            endless if endless.length().is_infinite() => vec![(endless.at_share(0.5), f64::MAX)],
            bounded => {
                let samples = self.samples(axis, bounded.range, 8);
                let stride = samples.len().div_ceil(MAX_SEEDS_PER_AXIS);
                let cell =
                    |run: &[f64]| (run[0].midpoint(run[stride]), (run[stride] - run[0]) / 2.0);
                samples.windows(stride + 1).step_by(stride).map(cell).collect()
            }
        });
        let seed = |(&(u, across), &(v, up))| {
            let uv = DVec2::new(u, v);
            let (point, derivatives) = self.derivatives(uv);
            Seed { uv, point, derivatives, reach: DVec2::new(across, up) }
        };
        us.iter().flat_map(|u| vs.iter().map(move |v| (u, v))).map(seed).collect()
    }

    /// Ascending values from `low` to `high`, with at least `count` gaps and several in each
    /// span between knots, so that nothing of the shape falls between them.
    pub fn samples(&self, axis: usize, [low, high]: [f64; 2], count: usize) -> Vec<f64> {
        let this = self.axes[axis];
        let mut knots = std::mem::take(&mut self.surface.breaks()[axis]);
        if this.periodic && !knots.is_empty() {
            knots.push(this.range[0]);
            knots.iter_mut().for_each(|knot| *knot = low + (*knot - low).rem_euclid(this.length()));
            knots.sort_by(f64::total_cmp);
        }
        knots.retain(|knot| low < *knot && *knot < high);
        let least = degree(self.surface, axis).max(3) - 1;
        let mut samples = vec![low];
        for end in knots.into_iter().chain([high]) {
            let start = samples[samples.len() - 1];
            let gaps = ((count as f64 * (end - start) / (high - low)).ceil() as usize).max(least);
            samples.extend((1..=gaps).map(|gap| start + (end - start) * gap as f64 / gaps as f64));
        }
        samples
    }

    fn limit(&self, axis: usize, value: f64) -> f64 {
        let [low, high] = self.axes[axis].range;
        if self.axes[axis].periodic { value } else { value.max(low).min(high) }
    }

    /// Gauss-Newton descent on the distance to `target`.
    fn descend(&self, target: DVec3, mut uv: DVec2) -> (DVec2, DVec3) {
        let (mut point, mut tangents) = self.derivatives(uv);
        for _ in 0..MAX_STEPS {
            let ([du, dv], offset) = (tangents, target - point);
            let pull = DVec2::new(du.dot(offset), dv.dot(offset));
            let (uu, cross, vv) = (du.dot(du), du.dot(dv), dv.dot(dv));
            let mut step = DVec2::new(vv * pull.x - cross * pull.y, uu * pull.y - cross * pull.x)
                / (uu * vv - cross * cross);
            // Where one parameter is held at its end or has no effect, the other moves alone.
            let alone = |pull: f64, speed: f64| if speed > 0.0 { pull / speed } else { 0.0 };
            let held = |axis: usize| self.limit(axis, uv[axis] + step[axis]) == uv[axis];
            if !step.is_finite() || held(0) || held(1) {
                step = DVec2::new(alone(pull.x, uu), alone(pull.y, vv));
            }
            let mut improved = false;
            for _ in 0..8 {
                let next = DVec2::new(self.limit(0, uv.x + step.x), self.limit(1, uv.y + step.y));
                let moved = du * (next.x - uv.x) + dv * (next.y - uv.y);
                if moved.length() < 1e-4 * self.near {
                    break;
                }
                let (there, tangents_there) = self.derivatives(next);
                if there.distance_squared(target) < offset.length_squared() {
                    (uv, point, tangents, improved) = (next, there, tangents_there, true);
                    break;
                }
                step /= 3.0;
            }
            if !improved {
                break;
            }
        }
        (uv, point)
    }
}

/// The degree of the spline along `axis`; 0 where there is none.
fn degree(surface: &Surface, axis: usize) -> usize {
    match (surface, axis) {
        (Surface::Nurbs(spline), _) => [spline.du, spline.dv][axis],
        (Surface::Extrusion { curve: Curve::Nurbs(spline), .. }, 0)
        | (Surface::Revolution { curve: Curve::Nurbs(spline), .. }, 1) => spline.degree,
        (Surface::Offset { basis, .. }, _) => degree(basis, axis),
        _ => 0,
    }
}
