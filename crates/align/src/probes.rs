//! A few points of each surface, on which poses are tried and refined.

use akin3d_mesh::glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3A};

use crate::Surface;

const MOST_STEPS: usize = 14;
/// A turn, a shift and a scale.
const UNKNOWNS: usize = 7;

/// A pose as it acts on each of the two surfaces.
#[derive(Clone, Copy)]
pub struct Maps {
    /// From each surface to the other.
    pub to_other: [Affine3A; 2],
    /// From lengths at the other surface to lengths at the second.
    pub units: [f32; 2],
}

impl Maps {
    pub fn new(pose: DAffine3) -> Self {
        let to_other = [pose.as_affine3a(), pose.inverse().as_affine3a()];
        Self { to_other, units: [1.0, scale_of(pose) as f32] }
    }
}

/// How much a turn with a uniform scale enlarges.
pub fn scale_of(pose: DAffine3) -> f64 {
    pose.matrix3.x_axis.length()
}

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
            surfaces[side].samples().iter().map(move |&point| Probe { side, point, hint: 0 })
        };
        Self { surfaces, probes: (0..sides).flat_map(on).collect() }
    }

    pub fn count(&self) -> usize {
        self.probes.len()
    }

    /// Adds a point at which some pose failed, which rules out the poses that fail alike.
    pub fn add_witness(&mut self, side: usize, point: Vec3A) {
        self.probes.insert(0, Probe { side, point, hint: 0 });
    }

    /// The largest distance of any probe (at least `least`), unless it is above `most`.
    pub fn score(&mut self, pose: DAffine3, least: f32, most: f32) -> Option<f32> {
        let maps = Maps::new(pose);
        let mut worst = least;
        for index in 0..self.probes.len() {
            let Probe { side, point, ref mut hint } = self.probes[index];
            let (at, unit) = (maps.to_other[side].transform_point3a(point), maps.units[side]);
            let tree = self.surfaces[1 - side].tree();
            worst = worst.max(unit * tree.distance(at, worst / unit, hint));
            if worst > most {
                self.probes[..=index].rotate_right(1);
                return None;
            }
        }
        Some(worst)
    }

    /// Iterative closest points, point to plane, until a step moves less than `settled`.
    pub fn refine(&mut self, mut pose: DAffine3, may_scale: bool, settled: f64) -> DAffine3 {
        let mut best = (f64::INFINITY, pose);
        for _ in 0..MOST_STEPS {
            let (equations, error) = self.linearise(pose, may_scale);
            let stalled = error > 0.97 * best.0;
            if error < best.0 {
                best = (error, pose);
            }
            if stalled {
                break;
            }
            let step = solve(equations);
            let (turn, shift) = (DVec3::from_slice(&step[..3]), DVec3::from_slice(&step[3..6]));
            let axis = turn.normalize_or(DVec3::X);
            let linear = DMat3::from_axis_angle(axis, turn.length()) * step[6].exp();
            pose = DAffine3::from_mat3_translation(linear, shift) * pose;
            if step.iter().all(|part| part.abs() < settled) {
                return pose;
            }
        }
        best.1
    }

    /// The normal equations for a small further motion, and the sum of squared distances now.
    fn linearise(&mut self, pose: DAffine3, may_scale: bool) -> (Equations, f64) {
        let maps = Maps::new(pose);
        let (mut equations, mut error) = ([[0.0; UNKNOWNS + 1]; UNKNOWNS], 0.0);
        for Probe { side, point, hint } in &mut self.probes {
            let tree = self.surfaces[1 - *side].tree();
            let at = maps.to_other[*side].transform_point3a(*point);
            tree.distance(at, 0.0, hint);
            let packet = &tree.packets[*hint];
            let lane = packet.nearest(at);
            let offset = packet.offset(at, lane);
            let way = if offset.length() > 1e-6 { offset.normalize() } else { packet.normal(lane) };
            let distance = way.dot(offset) * maps.units[*side];
            let (moving, way) = match side {
                0 => (at, way),
                _ => (*point, -maps.to_other[0].transform_vector3a(way) / maps.units[1]),
            };
            let (lever, growth) =
                (moving.cross(way), if may_scale { moving.dot(way) } else { 0.0 });
            let row =
                [lever.x, lever.y, lever.z, way.x, way.y, way.z, growth, -distance].map(f64::from);
            for (equation, factor) in equations.iter_mut().zip(row) {
                equation.iter_mut().zip(row).for_each(|(sum, term)| *sum += factor * term);
            }
            error += row[UNKNOWNS] * row[UNKNOWNS];
        }
        (equations, error)
    }
}

/// Each row ends in its right-hand side.
type Equations = [[f64; UNKNOWNS + 1]; UNKNOWNS];

fn solve(mut rows: Equations) -> [f64; UNKNOWNS] {
    // Damping holds still the motions that nothing resists, such as the spin of a wheel.
    const DAMPING: f64 = 0.01;
    for pivot in 0..UNKNOWNS {
        rows[pivot][pivot] += DAMPING;
        let leading = rows[pivot].map(|term| term / rows[pivot][pivot]);
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(leading).for_each(|(term, lead)| *term -= factor * lead);
        }
        rows[pivot] = leading;
    }
    rows.map(|row| row[UNKNOWNS])
}
