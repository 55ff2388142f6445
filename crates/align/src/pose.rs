//! A pose is a rigid transform with a uniform scale, and perhaps a reflection, between two surfaces.

use akin3d_mesh::glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3A};

/// A rotation, a translation and a scale.
const UNKNOWNS: usize = 7;

/// How much a pose enlarges.
pub fn scale_of(pose: DAffine3) -> f64 {
    pose.matrix3.x_axis.length()
}

pub fn reflects(pose: DAffine3) -> bool {
    pose.matrix3.determinant() < 0.0
}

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

/// The normal equations of one step of point-to-plane ICP. Each row ends in its right-hand side.
#[derive(Clone, Copy, Default)]
pub struct Equations([[f64; UNKNOWNS + 1]; UNKNOWNS]);

impl Equations {
    /// Asks that `point`, which is `distance` above a plane with this `normal`, move onto it.
    pub fn add(&mut self, point: Vec3A, normal: Vec3A, distance: f32, weight: f32) {
        let (lever, growth) = (point.cross(normal), point.dot(normal));
        let row = [lever.x, lever.y, lever.z, normal.x, normal.y, normal.z, growth, -distance]
            .map(f64::from);
        for (equation, factor) in self.0.iter_mut().zip(row) {
            let factor = factor * f64::from(weight);
            equation.iter_mut().zip(row).for_each(|(sum, term)| *sum += factor * term);
        }
    }

    /// These equations with one weight, and `others` with another.
    pub fn mixed(mut self, weight: f64, others: &Self, their_weight: f64) -> Self {
        let terms = self.0.as_flattened_mut().iter_mut().zip(others.0.as_flattened());
        terms.for_each(|(own, other)| *own = *own * weight + other * their_weight);
        self
    }

    /// The small motion that does best, and the size of its largest part.
    pub fn solve(self, may_scale: bool) -> (DAffine3, f64) {
        // Damping holds still the motions that nothing resists, such as the spin of a wheel.
        const DAMPING: f64 = 0.01;
        let (mut rows, unknowns) = (self.0, UNKNOWNS - usize::from(!may_scale));
        for pivot in 0..unknowns {
            rows[pivot][pivot] += DAMPING;
            eliminate(&mut rows, pivot);
        }
        let mut step = rows.map(|row| row[UNKNOWNS]);
        step[unknowns..].fill(0.0);
        let (turn, shift) = (DVec3::from_slice(&step[..3]), DVec3::from_slice(&step[3..6]));
        let linear =
            DMat3::from_axis_angle(turn.normalize_or(DVec3::X), turn.length()) * step[6].exp();
        (
            DAffine3::from_mat3_translation(linear, shift),
            step.into_iter().fold(0.0, |a, b| b.abs().max(a)),
        )
    }

    /// How many independent rigid motions the planes resist by less than `least`. By Sylvester's law
    /// of inertia, that is the number of negative pivots.
    pub fn free_motions(self, least: f64) -> usize {
        let mut rows = self.0;
        let is_free = |&pivot: &usize| {
            rows[pivot][pivot] -= least;
            let is_negative = rows[pivot][pivot] < 0.0;
            eliminate(&mut rows, pivot);
            is_negative
        };
        (0..UNKNOWNS - 1).filter(is_free).count()
    }
}

fn eliminate(rows: &mut [[f64; UNKNOWNS + 1]; UNKNOWNS], pivot: usize) {
    let leading = rows[pivot].map(|term| term / rows[pivot][pivot]);
    for row in rows.iter_mut() {
        let factor = row[pivot];
        row.iter_mut().zip(leading).for_each(|(term, lead)| *term -= factor * lead);
    }
    rows[pivot] = leading;
}
