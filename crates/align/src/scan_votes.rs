//! Rough poses of one scan on many parts, by voting with point pair features (Drost and others, 2010).
//!
//! Unlike in `point_pairs`, the table is built once for all parts, and normals have no sign, since
//! a point cloud does not say which side is outside.

use std::f32::consts::TAU;

use akin3d_mesh::glam::{Affine3A, Mat3A, Vec3A};

use crate::samples::Sample;

/// How many of the scan's samples are paired with each other.
const SCAN_POINTS: usize = 360;
/// How many of a part's samples are paired with each reference point, and how many of those there
/// are. A scan shows about a third of them.
const PART_POINTS: usize = 800;
const REFERENCES: usize = 48;
/// Steps in the scan's diameter.
const STEPS: usize = 28;
/// Each coordinate of a normal is rounded to a half, and a normal is one with its opposite.
const NORMALS: usize = 63;
const CELLS: usize = (STEPS + 1) * (2 * STEPS + 1) * NORMALS;
const SPINS: usize = 32;
/// Features that are more common than this say little and cost much.
const MAX_BUCKET: usize = 96;

/// A point with a frame whose z is its normal.
struct Frame(Affine3A);

impl Frame {
    fn new(point: Vec3A, normal: Vec3A) -> Self {
        let x = normal.any_orthonormal_vector();
        Self(Affine3A { matrix3: Mat3A::from_cols(x, normal.cross(x), normal), translation: point })
    }

    /// For each of `others`, the cell of the pair's feature and its direction about our normal.
    fn features(&self, others: &[Sample], step: f32) -> impl Iterator<Item = (usize, usize)> {
        let (turn, origin) = (self.0.matrix3.transpose(), self.0.translation);
        others.iter().filter_map(move |other| {
            let (way, normal) = (turn * (other.point - origin) / step, turn * other.normal);
            let (radius, height) = (way.truncate().length(), way.z + STEPS as f32 + 0.5);
            // Two points of one plane say nothing about where in it they are.
            let is_coplanar = way.z.abs() < 0.5 && normal.z.abs() > 0.95;
            if radius < 1.0 || way.length_squared() >= (STEPS * STEPS) as f32 || is_coplanar {
                return None;
            }
            let outward = way.truncate() / radius;
            let local =
                [outward.dot(normal.truncate()), outward.perp_dot(normal.truncate()), normal.z];
            let normal = local.into_iter().fold(0, |cell, it| 5 * cell + (2.0 * it + 2.5) as usize);
            let place = radius as usize * (2 * STEPS + 1) + height as usize;
            let spin = (outward.to_angle() / TAU + 1.0) * SPINS as f32 + 0.5;
            Some((place * NORMALS + normal.min(124 - normal), spin as usize % SPINS))
        })
    }
}

/// The pairs of a scan's samples, by their features.
pub struct PairTable {
    frames: Vec<Frame>,
    step: f32,
    /// Where each cell's pairs start.
    starts: Vec<u32>,
    /// The first point's frame times `SPINS`, plus the direction of the second.
    pairs: Vec<u16>,
}

impl PairTable {
    pub fn new(samples: &[Sample], diameter: f32) -> Self {
        let (samples, step) = (&samples[..samples.len().min(SCAN_POINTS)], diameter / STEPS as f32);
        let either_way =
            |it: &Sample| [it.normal, -it.normal].map(|normal| Frame::new(it.point, normal));
        let frames: Vec<Frame> = samples.iter().flat_map(either_way).collect();
        let mut entries = Vec::new();
        for (number, frame) in frames.iter().enumerate() {
            let features = frame.features(samples, step);
            entries
                .extend(features.map(|(cell, spin)| (cell << 16 | (number * SPINS + spin)) as u64));
        }
        entries.sort_unstable();
        entries.dedup();
        let (mut starts, mut pairs) = (Vec::with_capacity(CELLS + 1), Vec::new());
        for bucket in
            entries.chunk_by(|a, b| a >> 16 == b >> 16).filter(|it| it.len() <= MAX_BUCKET)
        {
            starts.resize((bucket[0] >> 16) as usize + 1, pairs.len() as u32);
            pairs.extend(bucket.iter().map(|&entry| entry as u16));
        }
        starts.resize(CELLS + 1, pairs.len() as u32);
        Self { frames, step, starts, pairs }
    }

    /// Rigid transforms from the scan to a part that has these samples, the most voted for first.
    pub fn poses(&self, part: &[Sample]) -> Vec<Affine3A> {
        let others = &part[..part.len().min(PART_POINTS)];
        let mut tally = vec![0u16; self.frames.len() * SPINS];
        let (mut poses, mut features) = (Vec::new(), Vec::new());
        for reference in part.iter().filter(|it| it.normal != Vec3A::ZERO).take(REFERENCES) {
            let frame = Frame::new(reference.point, reference.normal);
            features.clear();
            features.extend(
                frame.features(others, self.step).map(|(cell, spin)| (cell * SPINS + spin) as u32),
            );
            features.sort_unstable();
            features.dedup();
            for (cell, spin) in
                features.iter().map(|&it| (it as usize / SPINS, it as usize % SPINS))
            {
                for &pair in &self.pairs[self.starts[cell] as usize..self.starts[cell + 1] as usize]
                {
                    let pair = usize::from(pair);
                    tally[pair / SPINS * SPINS + spin.wrapping_sub(pair) % SPINS] += 1;
                }
            }
            let votes = tally.iter().copied().fold(0, u16::max);
            if let Some(peak) = tally.iter().position(|&it| it == votes && votes > 1) {
                let spin = Affine3A::from_rotation_z(TAU * (peak % SPINS) as f32 / SPINS as f32);
                poses.push((votes, frame.0 * spin * self.frames[peak / SPINS].0.inverse()));
            }
            tally.fill(0);
        }
        poses.sort_by_key(|pose| std::cmp::Reverse(pose.0));
        poses.into_iter().map(|pose| pose.1).collect()
    }
}
