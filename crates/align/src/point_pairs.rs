//! Rough poses for surfaces of any kind, by voting with point pair features.
//!
//! Drost, Ulrich, Navab and Ilic, "Model globally, match locally" (2010). The distance and the three
//! angles of two oriented points survive any rigid transform. A matched pair votes for which two
//! points correspond and for the spin about their normal.

use std::f32::consts::TAU;

use akin3d_mesh::glam::{DAffine3, DMat3, Vec3A};

use crate::samples::Sample;

const MODEL_POINTS: usize = 256;
const REFERENCE_POINTS: usize = 64;
const DISTANCES: usize = 20;
/// The cosines of 9°, 27° and so on, which centre cells on the common angles 0°, 90° and 180°.
const ANGLE_LIMITS: [f32; 10] =
    [0.988, 0.891, 0.707, 0.454, 0.156, -0.156, -0.454, -0.707, -0.891, -0.988];
const ANGLES: usize = ANGLE_LIMITS.len() + 1;
const SPINS: usize = 30;
/// Features that are more common than this, as on a plane, say little and cost much.
const MAX_BUCKET: usize = 48;

/// A point with a frame whose x is its normal.
struct Oriented {
    point: Vec3A,
    axes: [Vec3A; 3],
}

impl Oriented {
    /// The cell of the pair's feature.
    fn feature(&self, other: &Self, reach: f32) -> Option<usize> {
        let way = other.point - self.point;
        let distance = way.length();
        if !(0.05 * reach..reach).contains(&distance) {
            return None;
        }
        let (ours, theirs) = (self.axes[0], other.axes[0]);
        let cosines = [ours.dot(way) / distance, theirs.dot(way) / distance, ours.dot(theirs)];
        let angles =
            cosines.map(|cosine| ANGLE_LIMITS.iter().filter(|&&limit| cosine < limit).count());
        let length = (distance / reach * DISTANCES as f32) as usize;
        Some(angles.into_iter().fold(length, |cell, angle| cell * ANGLES + angle))
    }

    /// The direction of `other` about our normal, in steps.
    fn spin(&self, other: &Self) -> f32 {
        let way = other.point - self.point;
        way.dot(self.axes[2]).atan2(way.dot(self.axes[1])) / TAU * SPINS as f32
    }

    fn frame(&self, scale: f64) -> DAffine3 {
        let [x, y, z] = self.axes.map(|axis| axis.as_dvec3());
        let x = x.normalize();
        let y = y.reject_from_normalized(x).normalize_or(z);
        DAffine3::from_cols(x * scale, y * scale, x.cross(y) * scale, self.point.as_dvec3())
    }
}

/// Samples of a surface, and whether its normals point out (1) or in (-1).
pub type Cloud<'a> = (&'a [Sample], f32);

fn oriented((samples, outward): Cloud, count: usize) -> Vec<Oriented> {
    let orient = |sample: &Sample| {
        let normal = (sample.normal * outward).try_normalize()?;
        let y = normal.any_orthonormal_vector();
        Some(Oriented { point: sample.point, axes: [normal, y, normal.cross(y)] })
    };
    samples.iter().take(count).filter_map(orient).collect()
}

/// Poses with this `scale` that lay much of `model` on `scene`, with their votes. Half of them are
/// reflections. `reach` is the model's diameter, and the scene has `area_ratio` times its area.
pub fn poses(
    model: Cloud,
    scene: Cloud,
    scale: f64,
    reach: f32,
    area_ratio: f64,
) -> Vec<(f32, DAffine3)> {
    let model = oriented(model, MODEL_POINTS);
    let scene = oriented(scene, (MODEL_POINTS as f64 * area_ratio) as usize);
    let mut pairs = Vec::new();
    for (first, point) in model.iter().enumerate() {
        let pair =
            |other| Some((point.feature(other, reach)? as u16, first as u16, point.spin(other)));
        pairs.extend(model.iter().filter_map(pair));
    }
    pairs.sort_unstable_by_key(|pair| pair.0);
    let mut buckets = vec![&pairs[..0]; (DISTANCES + 1) * ANGLES.pow(3)];
    for bucket in pairs.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() <= MAX_BUCKET) {
        buckets[usize::from(bucket[0].0)] = bucket;
    }

    let mut poses = Vec::new();
    let mut tallies = [(); 2].map(|()| vec![0u16; model.len() * SPINS]);
    let references = (REFERENCE_POINTS as f64 * area_ratio.min(4.0)) as usize;
    for reference in scene.iter().take(references) {
        for other in &scene {
            let cell = reference.feature(other, reach * scale as f32);
            let Some(bucket @ [_, ..]) = cell.map(|cell| buckets[cell]) else { continue };
            let spin = reference.spin(other);
            for &(_, first, its_spin) in bucket {
                // A reflection keeps the feature and reverses the spin.
                for (tally, turn) in tallies.iter_mut().zip([spin - its_spin, spin + its_spin]) {
                    let step = (turn + SPINS as f32 + 0.5) as usize % SPINS;
                    let votes = &mut tally[usize::from(first) * SPINS + step];
                    *votes = votes.saturating_add(1);
                }
            }
        }
        for (tally, hand) in tallies.iter_mut().zip([1.0, -1.0]) {
            let votes = tally.iter().copied().max().unwrap_or_default();
            if let Some(peak) = tally.iter().position(|&it| it == votes && votes > 1) {
                let spin =
                    DMat3::from_rotation_x(f64::from(TAU) * (peak % SPINS) as f64 / SPINS as f64);
                let turn =
                    DAffine3::from_mat3(spin * DMat3::from_diagonal([1.0, 1.0, hand].into()));
                let pose = reference.frame(scale) * turn * model[peak / SPINS].frame(1.0).inverse();
                poses.push((f32::from(votes), pose));
            }
            tally.fill(0);
        }
    }
    poses
}
