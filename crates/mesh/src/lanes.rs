//! Vectors and triangles eight at a time, for SIMD.
//!
//! No product is fused with a sum, so the results are the same on every processor.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Mat3, Vec3};

use crate::Mesh;

/// How many vectors or triangles are worked on at once.
pub const LANES: usize = 8;

/// Several vectors, as their x, y and z.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vectors<T>(pub [T; 3]);

/// Eight vectors in registers.
pub type Vec3x8<S> = Vectors<f32x8<S>>;
/// Eight vectors in memory.
pub type Lanes = Vectors<[f32; LANES]>;

impl Lanes {
    /// One vector in every lane.
    pub fn splat(vector: Vec3) -> Self {
        Self(vector.to_array().map(|coordinate| [coordinate; LANES]))
    }

    /// From one to eight vectors. Spare lanes repeat the last.
    #[inline(always)]
    pub fn of(vectors: &[Vec3]) -> Self {
        Self::from_fn(|lane| vectors[lane.min(vectors.len() - 1)])
    }

    /// The vector that `of` gives for each lane.
    #[inline(always)]
    pub fn from_fn(of: impl Fn(usize) -> Vec3) -> Self {
        let mut lanes = Self::default();
        for lane in 0..LANES {
            lanes.set(lane, of(lane));
        }
        lanes
    }

    /// The vector in one lane.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    /// Puts `vector` in one lane.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: Vec3) {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]] = vector.to_array();
    }

    /// Into registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        let [x, y, z] = self.0;
        Vectors([x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)])
    }
}

impl<S: Simd> Vec3x8<S> {
    /// One vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self([f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)])
    }

    /// Out of registers.
    #[inline(always)]
    pub fn store(self) -> Lanes {
        let [x, y, z] = self.0;
        Vectors([x.to_array(), y.to_array(), z.to_array()])
    }

    /// The lesser of each coordinate.
    #[inline(always)]
    pub fn min(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0].min(x), self.0[1].min(y), self.0[2].min(z)])
    }

    /// The greater of each coordinate.
    #[inline(always)]
    pub fn max(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0].max(x), self.0[1].max(y), self.0[2].max(z)])
    }

    /// Under a linear map.
    #[inline(always)]
    pub fn mapped(self, simd: S, map: &Mat3) -> Self {
        let [x, y, z] = self.0;
        Self::splat(simd, map.x_axis) * x
            + Self::splat(simd, map.y_axis) * y
            + Self::splat(simd, map.z_axis) * z
    }

    /// The sum of the eight.
    #[inline(always)]
    pub fn sum(self) -> Vec3 {
        Vec3::new(self.0[0].reduce_sum(), self.0[1].reduce_sum(), self.0[2].reduce_sum())
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Vectors<T> {
    /// The dot products.
    #[inline(always)]
    pub fn dot(self, Self([x, y, z]): Self) -> T {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    /// The squared lengths.
    #[inline(always)]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The cross products.
    #[inline(always)]
    pub fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    /// The products of like coordinates.
    #[inline(always)]
    pub fn times(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] * x, self.0[1] * y, self.0[2] * z])
    }
}

impl<T: Copy + Add<Output = T>> Add for Vectors<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }
}

impl<T: Copy + Sub<Output = T>> Sub for Vectors<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}

impl<F: Copy, T: Copy + Mul<F, Output = T>> Mul<F> for Vectors<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// Up to eight triangles of a mesh.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// Those that the triangles name.
    pub vertices: &'a [Vec3],
    /// At least one.
    pub triangles: &'a [[u32; 3]],
}

impl Batch<'_> {
    /// The three corners. Spare lanes repeat one corner, and so have no area.
    #[inline(always)]
    pub fn corners<S: Simd>(self, simd: S) -> [Vec3x8<S>; 3] {
        let mut padded;
        let triangles: &[[u32; 3]; LANES] = match self.triangles.first_chunk() {
            Some(full) => full,
            None => {
                padded = [[self.triangles[0][0]; 3]; LANES];
                padded[..self.triangles.len()].copy_from_slice(self.triangles);
                &padded
            }
        };
        [
            Lanes::from_fn(|lane| self.vertices[triangles[lane][0] as usize]).load(simd),
            Lanes::from_fn(|lane| self.vertices[triangles[lane][1] as usize]).load(simd),
            Lanes::from_fn(|lane| self.vertices[triangles[lane][2] as usize]).load(simd),
        ]
    }
}

impl Mesh {
    /// The area of each triangle.
    pub fn areas(&self) -> Vec<f32> {
        let mut areas = Vec::with_capacity(self.triangles.len() + LANES);
        dispatch!(Level::new(), simd => for batch in self.batches() {
            let [a, b, c] = batch.corners(simd);
            areas.extend(((b - a).cross(c - a).length_squared().sqrt() * 0.5).to_array());
        });
        areas.truncate(self.triangles.len());
        areas
    }

    /// The triangles, eight at a time.
    #[inline(always)]
    pub fn batches(&self) -> impl ExactSizeIterator<Item = Batch<'_>> {
        self.triangles.chunks(LANES).map(|triangles| Batch { vertices: &self.vertices, triangles })
    }
}
