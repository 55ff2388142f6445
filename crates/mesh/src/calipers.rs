//! A model's dimensions, whichever way it is turned.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;
use glam::{Vec3, Vec3A};

use crate::lanes::{LANES, Lanes, Vec3x8};

/// How many directions the mean is taken over.
const DIRECTIONS: usize = 64;
/// Of a larger mesh, about this many vertices are measured.
const MAX_POINTS: usize = 16_384;
const CHUNK: usize = 32;
/// The least width is searched for until the step in direction is this small, in radians.
const FINEST_STEP: f32 = 1e-3;

/// The greatest, mean and least gap between the jaws of a caliper that is closed on a model: its
/// Feret diameters. They change little when the model does, and no piece exceeds the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calipers(pub [f32; 3]);

impl Calipers {
    /// The widths of `points`, to about 1%.
    pub fn of(points: &[Vec3]) -> Self {
        let Some(&first) = points.first() else { return Self::default() };
        let directions: [Vec3A; DIRECTIONS] = std::array::from_fn(hemisphere);
        let rim = dispatch!(Level::new(), simd => extremes(simd, points, first, &directions));
        let batches = Vec::from_iter(rim.chunks(LANES).map(Lanes::of));
        let width = |way: Vec3A| dispatch!(Level::new(), simd => width(simd, &batches, way.into()));
        let mut widths = directions.map(|direction| (width(direction), direction));
        widths.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mean = widths.iter().map(|it| it.0).sum::<f32>() / DIRECTIONS as f32;
        let spans = (0..rim.len()).map(|at| {
            rim[..at].iter().map(|it| it.distance_squared(rim[at]).to_bits()).fold(0, u32::max)
        });
        let greatest = f32::from_bits(spans.fold(0, u32::max)).sqrt();
        let least = widths[..3].iter().map(|&start| descend(start, width)).fold(mean, f32::min);
        Self([greatest, mean, least])
    }

    /// The widths of a box with these sides.
    pub fn of_box(sides: Vec3) -> Self {
        Self([sides.length(), sides.element_sum() / 2.0, sides.min_element()])
    }

    /// The same in another unit.
    pub fn scaled(self, factor: f32) -> Self {
        Self(self.0.map(|width| width * factor))
    }

    /// How unlike the two are in size: 0 if alike, and about |ln s| if one is s times the other.
    #[inline]
    pub fn misfit(self, other: Self) -> f32 {
        // One logarithm, since a search by size asks this of every shape.
        let factors = self.ratios(other).into_iter().map(|ratio| ratio.max(ratio.recip()));
        factors.product::<f32>().min(f32::MAX).ln() / 3.0
    }

    /// Like [`Calipers::misfit`], for a scan of one side of `part`. A scan shows nearly all of the
    /// outline but perhaps little of the depth, and is never larger. `None` if it cannot be of `part`.
    pub fn misfit_as_scan(self, part: Self) -> Option<f32> {
        let ratios = part.ratios(self).map(f32::ln);
        let is_possible = ratios.iter().all(|&it| it > -0.15) && ratios[0] < 0.5 && ratios[1] < 0.7;
        let costs = ratios.into_iter().zip([1.0, 1.0, 0.4]);
        is_possible
            .then(|| costs.map(|(it, weight)| if it < 0.0 { -2.0 * it } else { weight * it }).sum())
    }

    /// Each width over that of `other`.
    #[inline]
    fn ratios(self, other: Self) -> [f32; 3] {
        // The thickness of a sheet may be 0, and matters little beside its length.
        let padded = |Self([greatest, mean, least])| [greatest, mean, least + 0.2 * greatest];
        let (ours, theirs) = (padded(self), padded(other));
        std::array::from_fn(|width| ours[width] / theirs[width])
    }
}

/// A Fibonacci spiral of directions.
fn hemisphere(index: usize) -> Vec3A {
    let height = (index as f32 + 0.5) / DIRECTIONS as f32;
    let (sin, cos) = (index as f32 * 2.399_963).sin_cos();
    let radius = (1.0 - height * height).sqrt();
    Vec3A::new(radius * cos, radius * sin, height)
}

#[simd]
fn width<S: Simd>(simd: S, points: &[Lanes], direction: Vec3) -> f32 {
    let (mut low, mut high) = (f32x8::splat(simd, f32::MAX), f32x8::splat(simd, f32::MIN));
    for points in points {
        let along = points.load(simd).dot(Vec3x8::splat(simd, direction));
        (low, high) = (low.min(along), high.max(along));
    }
    high.reduce_max() - low.reduce_min()
}

/// The points that lie farthest along and against each direction, measured from `origin`.
#[simd]
fn extremes<S: Simd>(
    simd: S,
    points: &[Vec3],
    origin: Vec3,
    directions: &[Vec3A; DIRECTIONS],
) -> Vec<Vec3> {
    // An irregular stride does not fall in step with the corners of a soup.
    let count = points.len().min(MAX_POINTS);
    let jitter = |at: usize| at.wrapping_mul(0x9E37_79B9) % (points.len() / count);
    let some: Vec<Vec3> = match count == points.len() {
        true => points.iter().map(|point| point - origin).collect(),
        false => {
            (0..count).map(|at| points[at * points.len() / count + jitter(at)] - origin).collect()
        }
    };
    let mut rim = Vec::<Vec3>::with_capacity(2 * DIRECTIONS);
    for ways in directions.as_chunks::<LANES>().0 {
        let lanes = Lanes::from_fn(|lane| ways[lane].into()).load(simd);
        // For each side, how far the chunks reach and which one reaches farthest.
        let mut best = [(f32x8::splat(simd, f32::MIN), f32x8::splat(simd, 0.0)); 2];
        for (number, chunk) in some.chunks(CHUNK).enumerate() {
            let (mut low, mut high) = (f32x8::splat(simd, f32::MAX), f32x8::splat(simd, f32::MIN));
            for &point in chunk {
                let along = lanes.dot(Vec3x8::splat(simd, point));
                (low, high) = (low.min(along), high.max(along));
            }
            for ((most, chunk), reach) in best.iter_mut().zip([-low, high]) {
                *chunk = reach.simd_gt(*most).select(f32x8::splat(simd, number as f32), *chunk);
                *most = most.max(reach);
            }
        }
        // Only that chunk is looked through for the point that does.
        for ((reach, chunk), sign) in best.into_iter().zip([-1.0, 1.0]) {
            for (lane, &way) in ways.iter().enumerate() {
                let mut points = some[CHUNK * chunk[lane] as usize..].iter();
                rim.extend(points.find(|it| sign * it.dot(way.into()) == reach[lane]));
            }
        }
    }
    rim.sort_by_key(|point| point.to_array().map(f32::to_bits));
    rim.dedup();
    rim
}

/// The least width that a pattern search finds from a width and its direction.
fn descend((mut least, mut direction): (f32, Vec3A), width: impl Fn(Vec3A) -> f32) -> f32 {
    let (mut step, mut angle) = (0.2, 0.0_f32);
    while step > FINEST_STEP {
        // The pattern keeps turning, so that it finds the way along a crease.
        angle += 1.0;
        let (u, v) = direction.any_orthonormal_pair();
        let (sin, cos) = angle.sin_cos();
        let (u, v) = (cos * u + sin * v, cos * v - sin * u);
        let tries = [u, v, -u, -v].map(|way| (direction + step * way).normalize());
        let best = tries.map(|it| (width(it), it)).into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        match best.filter(|best| best.0 < 0.999 * least) {
            Some(best) => (least, direction) = best,
            None => step *= 0.6,
        }
    }
    least
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    #[test]
    fn a_turned_box_has_its_diagonal_half_the_sum_of_its_sides_and_its_thickness() {
        for turn in 0..20 {
            let turn = Quat::from_scaled_axis(Vec3::new(0.3, 0.7, 0.2) * turn as f32);
            let corner = |at: i32| Vec3::from([1, 2, 4].map(|bit| (at & bit != 0) as u8 as f32));
            let corners = (0..8).map(|at| turn * (corner(at) * Vec3::new(12.0, 4.0, 3.0)));
            let measured = Calipers::of(&Vec::from_iter(corners));
            let errors = measured.ratios(Calipers([13.0, 9.5, 3.0])).map(f32::ln);
            assert!(errors.iter().all(|error| error.abs() < 0.03), "{measured:?}");
        }
    }
}
