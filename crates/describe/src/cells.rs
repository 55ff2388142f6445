//! The cell of a unit grid that a point lies in.

use akin3d_mesh::glam::Vec3A;

/// The cell of a point with coordinates from 0 to a million, and the point's offset within it. A
/// point on a border may go to either side.
///
/// Casts to integers saturate one lane at a time; adding 1.5 · 2²³ rounds all three at once.
#[inline(always)]
pub fn split(point: Vec3A) -> ([u32; 3], Vec3A) {
    const ROUNDER: f32 = (3 << 22) as f32;
    // A point at 0 would round to either −1 or 0, and ties go to the even 0.
    let rounded = point - 0.5 + ROUNDER;
    let [x, y, z] = rounded.to_array();
    let cell = |number: f32| number.to_bits().wrapping_sub(ROUNDER.to_bits());
    ([cell(x), cell(y), cell(z)], point - (rounded - ROUNDER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_splits_into_its_whole_and_fractional_parts() {
        assert_eq!(
            split(Vec3A::new(0.0, 7.75, 300.25)),
            ([0, 7, 300], Vec3A::new(0.0, 0.75, 0.25))
        );
    }
}
