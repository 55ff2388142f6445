//! Distances from a point to eight triangles at once.
//!
//! Each triangle has a frame of its own, with its longest side along x and the opposite corner, the
//! apex, at zero. A point can then be nearest only to that base, or to the side on its own half.

use akin3d_mesh::glam::{DVec3, Vec3, Vec3A};
use akin3d_mesh::lanes::{LANES, Lanes, Vec3x8, Vectors};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use crate::triangle::longest_first;

/// Eight triangles.
#[derive(Default)]
#[repr(align(32))]
pub struct Packet {
    apexes: Lanes,
    /// Along the base, from the base to the apex, and the normal.
    axes: [Lanes; 3],
    /// How far the base reaches to the left and to the right of the apex.
    reaches: [[f32; LANES]; 2],
    heights: [f32; LANES],
    /// The reciprocal squares of the left and the right side.
    per_sides: [[f32; LANES]; 2],
}

impl Packet {
    /// Spare lanes repeat the last triangle.
    pub fn new(triangles: impl Iterator<Item = [Vec3A; 3]>) -> Self {
        let (mut packet, mut triangles, mut corners) =
            (Self::default(), triangles, [Vec3A::ZERO; 3]);
        for lane in 0..LANES {
            corners = triangles.next().map_or(corners, longest_first);
            // Single precision would tilt the normal of a sliver.
            let [a, b, apex] = corners;
            let (base, side) = (b.as_dvec3() - a.as_dvec3(), apex.as_dvec3() - a.as_dvec3());
            let x = base.normalize_or(DVec3::X);
            let rise = side - x * side.dot(x);
            let height = rise.length();
            let y = if height > 1e-10 { rise / height } else { x.any_orthonormal_vector() };
            packet.apexes.set(lane, apex.into());
            for (lanes, axis) in packet.axes.iter_mut().zip([x, y, x.cross(y)]) {
                lanes.set(lane, axis.as_vec3());
            }
            for (half, reach) in [side.dot(x), (base - side).dot(x)].into_iter().enumerate() {
                packet.reaches[half][lane] = (reach as f32).max(0.0);
                packet.per_sides[half][lane] =
                    ((reach * reach + height * height + 1e-30) as f32).recip();
            }
            packet.heights[lane] = height as f32;
        }
        packet
    }

    /// Of unit length, or zero for a triangle so thin that its sides stand for it.
    #[inline(always)]
    pub fn normal(&self, lane: usize) -> Vec3A {
        if self.heights[lane] > 1e-6 { self.axes[2].get(lane).into() } else { Vec3A::ZERO }
    }

    /// The way to `point` from the nearest point of each triangle, in that triangle's frame.
    #[inline(always)]
    fn offsets<S: Simd>(&self, simd: S, point: Vec3x8<S>) -> Vec3x8<S> {
        let (from_apex, [x, y, z]) = (point - self.apexes.load(simd), &self.axes);
        let (x, y, z) =
            (from_apex.dot(x.load(simd)), from_apex.dot(y.load(simd)), from_apex.dot(z.load(simd)));
        let (is_left, [left, right]) = (x.simd_lt(0.0), self.reaches);
        let reach = is_left.select(f32x8::simd_from(simd, left), right.simd_into(simd));
        let [left, right] = self.per_sides;
        let per_side = is_left.select(f32x8::simd_from(simd, left), right.simd_into(simd));
        let (across, height) = (x.abs(), f32x8::simd_from(simd, self.heights));
        let share = ((across * reach - y * height) * per_side).max(0.0).min(1.0);
        let is_beside = (across * height + y * reach).simd_ge(0.0) & (y + height).simd_gt(0.0);
        let across = is_beside.select(across - share * reach, (across - reach).max(0.0));
        let y = is_beside.select(y + share * height, (y + height).min(0.0));
        Vectors([is_left.select(-across, across), y, z])
    }

    #[inline(always)]
    pub fn distances_squared<S: Simd>(&self, simd: S, point: Vec3x8<S>) -> f32x8<S> {
        self.offsets(simd, point).length_squared()
    }

    /// The lane of the triangle nearest to `point`, and the way to the point from it.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, simd: S, point: Vec3x8<S>) -> (usize, Vec3A) {
        let offsets = self.offsets(simd, point);
        let lane = numbered(simd, offsets.length_squared()).reduce_min() as usize % LANES;
        let Vec3 { x, y, z } = offsets.store().get(lane);
        let axis = |axis: usize| self.axes[axis].get(lane).to_vec3a();
        (lane, axis(0) * x + axis(1) * y + axis(2) * z)
    }
}

/// The bits of numbers that are not negative, with each one's lane in the lowest. One minimum then
/// finds the least and its lane.
#[inline(always)]
pub fn numbered<S: Simd>(simd: S, numbers: f32x8<S>) -> u32x8<S> {
    numbers.to_bits() & !(LANES as u32 - 1) | u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}
