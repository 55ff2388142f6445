//! Points spread over a surface by a low-discrepancy sequence, so that every prefix is even too.

use akin3d_mesh::glam::Vec3A;

use crate::bvh::Bvh;
use crate::triangle;

/// Enough to measure a share to about 0.01.
pub const AREA_SAMPLES: usize = 2048;
/// There is one detail sample for this many area samples.
const DETAIL_RATIO: usize = 6;

#[derive(Clone, Copy)]
pub struct Sample {
    pub point: Vec3A,
    pub normal: Vec3A,
    pub triangle: usize,
}

pub struct Samples {
    /// Spread by area.
    pub area: Vec<Sample>,
    /// Spread by triangle, so they crowd on holes and edges, which tell similar poses apart.
    detail: Vec<Sample>,
    /// Two sets of both kinds, in the order of their triangles.
    pub few: Vec<Sample>,
    pub many: Vec<Sample>,
}

impl Samples {
    pub fn new(bvh: &Bvh) -> Self {
        let detail = spread(bvh, AREA_SAMPLES / DETAIL_RATIO, |it| triangle::has_area(it).into());
        let samples =
            Self { area: by_area(bvh, AREA_SAMPLES), detail, few: Vec::new(), many: Vec::new() };
        let [few, many] = [144, 768].map(|count| {
            let mut some = Vec::from_iter(samples.mixed(count).copied());
            some.sort_by_cached_key(|sample| sample.triangle as u32);
            some
        });
        Self { few, many, ..samples }
    }

    /// The area samples in the order of their triangles, so that each lies near the one before.
    pub fn in_order(&self) -> impl Iterator<Item = &Sample> {
        let unused_bits = usize::BITS - AREA_SAMPLES.ilog2();
        (0..AREA_SAMPLES).map(move |place| &self.area[place.reverse_bits() >> unused_bits])
    }

    /// `count` area samples, and the detail samples that go with them.
    pub fn mixed(&self, count: usize) -> impl Iterator<Item = &Sample> + Clone {
        self.area[..count].iter().chain(&self.detail[..count / DETAIL_RATIO])
    }
}

pub fn by_area(bvh: &Bvh, count: usize) -> Vec<Sample> {
    spread(bvh, count, triangle::area)
}

fn spread(bvh: &Bvh, count: usize, weight: impl Fn([Vec3A; 3]) -> f32) -> Vec<Sample> {
    let mut total = 0.0;
    let add = |corners| {
        total += f64::from(weight(corners));
        total
    };
    let sums: Vec<f64> = bvh.triangles().map(add).collect();
    let sample = |index: u32| {
        // The van der Corput sequence picks the triangle, and the R2 sequence the point in it.
        let share = f64::from(index.reverse_bits()) / 2f64.powi(32) + 0.25 / count as f64;
        let triangle = sums.partition_point(|&sum| sum <= share * total).min(sums.len() - 1);
        let [u, v] = [0.754_877_666_2, 0.569_840_291]
            .map(|step: f64| (0.5 + step * f64::from(index)).fract() as f32);
        let [a, b, c] = bvh.triangle(triangle);
        Sample { point: a.lerp(b.lerp(c, u), v.sqrt()), normal: bvh.normal(triangle), triangle }
    };
    (0..count as u32).map(sample).collect()
}
