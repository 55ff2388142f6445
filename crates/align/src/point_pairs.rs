//! Rough poses for surfaces of any kind, by voting with point pair features.
//!
//! Drost, Ulrich, Navab and Ilic, "Model globally, match locally" (2010). The distance and the three
//! angles of two oriented points survive any rigid transform. A matched pair votes for which two
//! points correspond and for the spin about their normal.

use std::f32::consts::{PI, TAU};

use akin3d_mesh::glam::{DAffine3, DMat3, Vec3A};

use crate::samples::Sample;

const MODEL_POINTS: usize = 256;
const REFERENCE_POINTS: usize = 64;
const DISTANCES: usize = 20;
const ANGLES: usize = 10;
const SPINS: usize = 30;
/// Features that are more common than this, as on a plane, say little and cost much.
const MAX_BUCKET: usize = 48;

/// A point with a frame whose x is its normal.
struct Oriented {
    point: Vec3A,
    axes: [Vec3A; 3],
}

impl Oriented {
    /// The cell of the pair's feature, and the direction of `other` about our normal.
    fn feature(&self, other: &Self, reach: f32) -> Option<(usize, f32)> {
        let way = other.point - self.point;
        let distance = way.length();
        if !(0.05 * reach..reach).contains(&distance) {
            return None;
        }
        let [normal, y, z] = self.axes;
        let cosines = [
            normal.dot(way) / distance,
            other.axes[0].dot(way) / distance,
            normal.dot(other.axes[0]),
        ];
        // Rounding centres the cells on 0°, 90° and 180°, which are the commonest angles.
        let cell = cosines.into_iter().fold(
            (distance / reach * DISTANCES as f32) as usize,
            |cell, cosine| {
                cell * (ANGLES + 1)
                    + (cosine.clamp(-1.0, 1.0).acos() / PI * ANGLES as f32 + 0.5) as usize
            },
        );
        Some((cell, way.dot(z).atan2(way.dot(y)) / TAU * SPINS as f32))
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
        let features = model.iter().filter_map(|other| point.feature(other, reach));
        pairs.extend(features.map(|(cell, spin)| (cell as u16, first as u16, spin)));
    }
    pairs.sort_unstable_by_key(|pair| pair.0);
    let mut buckets = vec![&pairs[..0]; (DISTANCES + 1) * (ANGLES + 1).pow(3)];
    for bucket in pairs.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() <= MAX_BUCKET) {
        buckets[usize::from(bucket[0].0)] = bucket;
    }

    let mut poses = Vec::new();
    let mut tallies = [(); 2].map(|()| vec![0u16; model.len() * SPINS]);
    let references = (REFERENCE_POINTS as f64 * area_ratio.min(4.0)) as usize;
    for reference in scene.iter().take(references) {
        let features = scene.iter().filter_map(|it| reference.feature(it, reach * scale as f32));
        for (cell, spin) in features {
            for &(_, first, its_spin) in buckets[cell] {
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
