//! Two triangles on one edge, and the hash of their proportions.

use akin3d_mesh::glam::Vec3A;

/// The low bits of a squared ratio that are dropped. What is left tells lengths 0.5% apart.
const DROPPED_BITS: u32 = 17;
/// Keeps round ratios and angles, which designs are full of, away from the ends of their steps.
const OFFSET: f32 = 0.37;
/// Steps in a right angle.
const ANGLE_STEPS: f32 = 128.0;
/// The ways to name the corners: the ends of the edge may swap, and so may the two tips.
const NAMINGS: [[usize; 4]; 4] = [[0, 1, 2, 3], [1, 0, 2, 3], [0, 1, 3, 2], [1, 0, 3, 2]];

/// The ends of an edge and the tips of its two triangles. The first three run anticlockwise.
#[derive(Clone, Copy, Debug)]
pub struct Hinge(pub [Vec3A; 4]);

/// The step that a positive ratio falls in. A float's bits are close to its logarithm, and unlike
/// `ln` they are the same on every platform.
pub fn step(ratio: f32) -> u32 {
    ratio.to_bits().wrapping_add((OFFSET * (1 << DROPPED_BITS) as f32) as u32) >> DROPPED_BITS
}

pub fn mix(state: u64, value: u64) -> u64 {
    let mixed = (state ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ (mixed >> 32)
}

impl Hinge {
    /// The lengths of the four outer sides against the edge's, under each naming.
    fn proportions(&self) -> [u64; 4] {
        let [a, b, p, q] = self.0;
        let per_edge = a.distance_squared(b).recip();
        let sides = [a, b].map(|end| [p, q].map(|tip| step(end.distance_squared(tip) * per_edge)));
        NAMINGS.map(|[a, b, p, q]| {
            let sides = [(a, p), (b, p), (a, q), (b, q)].map(|(end, tip)| sides[end][tip - 2]);
            sides.into_iter().fold(0, |packed, side| packed << 16 | u64::from(side))
        })
    }

    /// The cosine and sine of the angle by which the hinge is bent, whichever way.
    pub fn bend(&self) -> (f32, f32) {
        let [a, b, p, q] = self.0;
        let edge = (b - a).normalize();
        let (first, second) = (edge.cross(p - a).normalize(), (q - a).cross(edge).normalize());
        (first.dot(second), first.cross(second).length())
    }

    pub fn hash(&self) -> u32 {
        let (cosine, sine) = self.bend();
        let rising = sine / (sine + cosine.abs());
        let angle = if cosine >= 0.0 { rising } else { 2.0 - rising };
        let least = self.proportions().into_iter().fold(u64::MAX, u64::min);
        let mixed = mix(mix(1, least), (angle * ANGLE_STEPS + OFFSET) as u64);
        (mix(mixed, 1) >> 32) as u32
    }

    /// The corners in the order that was hashed. A symmetric hinge has several such orders.
    pub fn namings(&self) -> impl Iterator<Item = [Vec3A; 4]> {
        let (corners, proportions) = (self.0, self.proportions());
        let least = proportions.into_iter().fold(u64::MAX, u64::min);
        let hashed = NAMINGS.into_iter().zip(proportions).filter(move |&(_, it)| it == least);
        hashed.map(move |(naming, _)| naming.map(|corner| corners[corner]))
    }

    pub fn centre(&self) -> Vec3A {
        self.0.into_iter().sum::<Vec3A>() / 4.0
    }

    /// Twice the area of each triangle, along its outward normal, summed.
    pub fn normal(&self) -> Vec3A {
        let [a, b, p, q] = self.0;
        (b - a).cross(p - q)
    }
}
