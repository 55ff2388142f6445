//! Two triangles on one edge, and the hash of their proportions.

use akin3d_mesh::glam::{Vec3A, Vec4};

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

/// Whether a hash is that of a hinge with only one or two free proportions, as boxes, cylinders and
/// turned parts are made of. Unrelated models have such hinges in common by chance.
pub fn is_plain(hash: u32) -> bool {
    hash & 1 == 1
}

impl Hinge {
    /// The squared lengths of the four outer sides, against the edge's.
    #[inline(always)]
    fn sides(&self) -> [f32; 4] {
        let [a, b, p, q] = self.0;
        let squares = [
            a.distance_squared(p),
            b.distance_squared(p),
            a.distance_squared(q),
            b.distance_squared(q),
        ];
        (Vec4::from(squares) / a.distance_squared(b)).into()
    }

    /// The steps of the sides under each naming.
    #[inline(always)]
    fn proportions(&self) -> [u64; 4] {
        let [ap, bp, aq, bq] = self.sides();
        let [ap, bp, aq, bq] = [step(ap), step(bp), step(aq), step(bq)];
        let pack =
            |a: u32, b: u32, c: u32, d: u32| u64::from(a << 16 | b) << 32 | u64::from(c << 16 | d);
        [pack(ap, bp, aq, bq), pack(bp, ap, bq, aq), pack(aq, bq, ap, bp), pack(bq, aq, bp, ap)]
    }

    /// How far the hinge is bent, whichever way: about the angle, in right angles.
    #[inline(always)]
    pub fn bend(&self) -> f32 {
        let [a, b, p, q] = self.0;
        let normal = (b - a).cross(p - a);
        let (cosine, sine) =
            (normal.dot((q - a).cross(b - a)), a.distance(b) * normal.dot(q - a).abs());
        let rising = sine / (sine + cosine.abs());
        if cosine >= 0.0 { rising } else { 2.0 - rising }
    }

    pub fn hash(&self) -> u32 {
        let least = self.proportions().into_iter().fold(u64::MAX, u64::min);
        let angle = (self.bend() * ANGLE_STEPS + OFFSET) as u64;
        let [ap, bp, aq, bq] = self.sides();
        // Four tests at once, since each branch would be a toss-up.
        let equal = |x: [f32; 4], y: [f32; 4]| {
            let (x, y) = (Vec4::from(x), Vec4::from(y));
            (x - y).abs().cmplt(0.002 * (x + y)).bitmask()
        };
        let is_right =
            |x: f32, y: f32| equal([x + y, x + 1.0, y + 1.0, 0.0], [1.0, y, x, 1.0]) != 0;
        // Both halves are isosceles, or opposite sides are equal.
        let is_even = equal([ap, aq, ap, bp], [bp, bq, bq, aq]) >= 0b11;
        let is_plain = is_right(ap, bp) & is_right(aq, bq) | (angle == 0) & is_even;
        (mix(mix(mix(1, least), angle), 1) >> 32) as u32 & !1 | u32::from(is_plain)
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
