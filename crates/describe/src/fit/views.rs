//! Fits the projection of `views` in the basis that its distance needs: the irreducible
//! representations of the square's symmetry group. A symmetry then only changes the sign of a
//! scalar, or swaps and negates the components of a 2D vector (an arrow).

use akin3d_vector::view_set::{ARROWS, NUMBERS, SIGNED};
use rayon::prelude::*;

use super::algebra::{Matrix, Samples, covariance, eigen, projection, shrunk, whitener};
use super::training::Features;
use crate::dot::dot;
use crate::fitted::views::{FEATURES, GRID};
use crate::pooling::square_symmetries;
use crate::projection::Projection;

pub fn fit(kinds: &[Vec<Features>]) -> Projection {
    let symmetries = square_symmetries(GRID).map(|depth| {
        let shade = depth.iter().map(|source| source + FEATURES / 2);
        depth.iter().copied().chain(shade).collect::<Vec<_>>()
    });
    let samples = Samples::new(FEATURES, kinds.iter().flatten().map(|shape| &shape.views));
    let mean = samples.mean();
    let mean: Vec<f32> = (0..FEATURES)
        .map(|place| symmetries.iter().map(|from| mean[from[place]]).sum::<f32>() / 8.0)
        .collect();
    let symmetric = |plain: Matrix| {
        symmetries.iter().map(|from| plain.select_rows(from).select_columns(from)).sum::<Matrix>()
    };
    let total = symmetric(covariance(&samples.less(&mean)));
    let bases = bases(&symmetries);

    let plain = projection(&blockwise(&bases, &total, None, 0.35), &mean);
    let pairs = kinds.par_iter().flat_map_iter(|kind| kind.chunks_exact(2));
    let differences: Vec<_> = pairs
        .map(|pair| differences(&pair[0].views, &pair[1].views, &symmetries, &plain))
        .collect();
    let within = shrunk(symmetric(covariance(&Samples::new(FEATURES, differences))), 0.3);
    projection(&blockwise(&bases, &total, Some(&within), 0.15), &mean)
}

/// Orthonormal bases of the four one-dimensional representations, and of the arrows' x and y.
fn bases(symmetries: &[Vec<usize>; 8]) -> [Matrix; 6] {
    let moves =
        symmetries.each_ref().map(|from| Matrix::identity(FEATURES, FEATURES).select_rows(from));
    let range = |weights: [f64; 8]| {
        let (values, axes) =
            eigen(moves.iter().zip(weights).map(|(matrix, weight)| matrix * weight).sum());
        axes.columns(0, values.iter().filter(|&&value| value > 0.5).count()).into_owned()
    };
    let [a, b, c, d] =
        [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(rotation, flip): (f64, f64)| {
            range(std::array::from_fn(|symmetry| {
                rotation.powi(symmetry as i32 % 4) * flip.powi(symmetry as i32 / 4)
            }))
        });
    let x = range([1.0, 0.0, -1.0, 0.0, -1.0, 0.0, 1.0, 0.0]);
    let y = &moves[1] * &x;
    [a, b, c, d, x, y]
}

/// Whitens each representation's block separately. The arrows' x and y share their axes.
fn blockwise(bases: &[Matrix; 6], total: &Matrix, within: Option<&Matrix>, power: f64) -> Matrix {
    let mut matrix = Matrix::zeros(FEATURES, NUMBERS);
    for (block, run) in SIGNED.into_iter().chain(ARROWS).enumerate() {
        let basis = &bases[block.min(SIGNED.len())];
        let inside = |covariance: &Matrix| basis.transpose() * covariance * basis;
        let axes = whitener(&inside(total), within.map(inside), run.len(), power);
        matrix.columns_range_mut(run).copy_from(&(&bases[block] * axes));
    }
    matrix
}

/// How each view of one shape differs from the view of another that it would be matched with.
fn differences(
    own: &[f32],
    other: &[f32],
    symmetries: &[Vec<usize>; 8],
    plain: &Projection,
) -> Vec<f32> {
    let turned = other
        .chunks_exact(FEATURES)
        .flat_map(|view| symmetries.iter().flatten().map(|&source| view[source]));
    let turned: Vec<f32> = turned.collect();
    let (projected, candidates) = (plain.directions(own), plain.directions(&turned));
    let views = own.chunks_exact(FEATURES).zip(projected.chunks_exact(NUMBERS));
    let difference = |(view, projected): (&[f32], &[f32])| {
        let scores = candidates.chunks_exact(NUMBERS).map(|candidate| dot(projected, candidate));
        let (_, best) = scores
            .zip(turned.chunks_exact(FEATURES))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("a shape has views");
        view.iter().zip(best).map(|(view, best)| view - best).collect::<Vec<_>>()
    };
    views.flat_map(difference).collect()
}
