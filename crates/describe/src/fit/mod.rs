//! Fits the projections of the default descriptors. The training shapes are generated from fixed
//! seeds, so nothing that ships is fitted to anyone's models.

mod algebra;
mod patches;
mod training;
mod views;

use akin3d_vector::cube_field;

use self::algebra::{Matrix, Samples, covariance, eigen, projection, shrunk, whitener};
use self::training::{Features, generate};
use crate::fitted::geodesic;
use crate::projection::Projection;

/// The name and the contents of each file of weights.
pub fn fit() -> Vec<(&'static str, Vec<u8>)> {
    let kinds = generate();
    let all = || kinds.iter().flatten();
    let [patch, words, patches] = patches::fit(&kinds);
    let projections = [
        ("views", views::fit(&kinds)),
        ("patch", patch),
        ("words", words),
        ("patches", patches),
        (
            "normals",
            fit_normals(&Samples::new(cube_field::NUMBERS, all().map(|shape| &shape.normals))),
        ),
        ("geodesic", fit_geodesic(all())),
    ];
    projections.iter().map(|(name, projection)| (*name, projection.to_bytes())).collect()
}

/// ZCA whitening. It does not rotate the axes, so the cube's symmetries stay permutations.
fn fit_normals(samples: &Samples) -> Projection {
    /// Components weaker than this many are mostly sampling noise, and are amplified no further.
    const CLEAR_DIRECTIONS: usize = 160;
    let (terms, reorderings) = (cube_field::terms(), cube_field::reorderings());
    let parity = |place: usize| terms[place].map(cube_field::Term::parity);
    let over_orders = |value: &dyn Fn(&[u16]) -> f64| {
        reorderings.iter().map(|sources| value(sources)).sum::<f64>() / 6.0
    };
    let (size, plain_mean) = (terms.len(), samples.mean());
    let mean = |place| {
        if parity(place) == Some(0) {
            over_orders(&|from| plain_mean[usize::from(from[place])].into()) as f32
        } else {
            0.0
        }
    };
    let mean: Vec<f32> = (0..size).map(mean).collect();
    let plain = covariance(&samples.less(&mean));
    let symmetric =
        Matrix::from_fn(size, size, |row, column| match parity(row) == parity(column) {
            true => over_orders(&|from| plain[(from[row].into(), from[column].into())]),
            false => 0.0,
        });
    let (variances, axes) = eigen(symmetric);
    let floor = variances[CLEAR_DIRECTIONS];
    let gains = variances.map(|variance| (variance.max(0.0) + floor).powf(-0.3));
    let mut matrix = &axes * Matrix::from_diagonal(&gains) * axes.transpose();
    (0..size)
        .filter(|&place| terms[place].is_none())
        .for_each(|place| matrix.column_mut(place).fill(0.0));
    projection(&matrix, &mean)
}

fn fit_geodesic<'a>(shapes: impl Iterator<Item = &'a Features> + Clone) -> Projection {
    /// The largest standard deviation of an output, which leaves room in a byte for rare shapes.
    const DEVIATION: f64 = 0.3;
    let length = shapes.clone().next().map_or(1, |shape| shape.geodesic.len());
    let samples = Samples::new(length, shapes.clone().map(|shape| &shape.geodesic));
    let noise = covariance(&Samples::new(length, shapes.map(|shape| &shape.geodesic_noise)));
    let mean = samples.mean();
    let spread = covariance(&samples.less(&mean));
    let matrix = whitener(&spread, Some(shrunk(noise, 0.05)), geodesic::SPACE.size, 0.15);
    let largest = (matrix.transpose() * spread * &matrix).diagonal().max().sqrt();
    projection(&(matrix * (DEVIATION / largest)), &mean)
}
