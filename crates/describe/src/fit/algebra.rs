//! The linear algebra of fitting: covariances, and the maps that whiten them.

use nalgebra::{DMatrix, DVector};

use crate::projection::Projection;

pub type Matrix = DMatrix<f64>;

/// Vectors of one length, one a column.
pub struct Samples(pub DMatrix<f32>);

impl Samples {
    /// Each of `runs` holds any number of vectors.
    pub fn new(length: usize, runs: impl IntoIterator<Item = impl AsRef<[f32]>>) -> Self {
        let mut numbers = Vec::new();
        runs.into_iter().for_each(|run| numbers.extend_from_slice(run.as_ref()));
        Self(DMatrix::from_vec(length, numbers.len() / length, numbers))
    }

    pub fn mean(&self) -> Vec<f32> {
        self.0.column_mean().data.into()
    }

    pub fn less(&self, centre: &[f32]) -> Self {
        Self(self.0.map_with_location(|row, _, number| number - centre[row]))
    }
}

/// The mean outer product of the samples, about zero.
pub fn covariance(Samples(samples): &Samples) -> Matrix {
    (samples * samples.transpose()).cast() / samples.ncols() as f64
}

/// Eigenvalues, largest first, and their eigenvectors as columns.
pub fn eigen(symmetric: Matrix) -> (DVector<f64>, Matrix) {
    let found = symmetric.symmetric_eigen();
    let mut order: Vec<usize> = (0..found.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| found.eigenvalues[b].total_cmp(&found.eigenvalues[a]));
    (found.eigenvalues.select_rows(&order), found.eigenvectors.select_columns(&order))
}

/// The first `count` principal axes of `total`, each divided by its variance to `power`.
///
/// With `within`, the within-class covariance, the axes are Fisher's linear discriminants.
pub fn whitener(total: &Matrix, within: Option<Matrix>, count: usize, power: f64) -> Matrix {
    if let Some(within) = within {
        let whitening = whitener(&within, None, within.ncols(), 0.5);
        return &whitening
            * whitener(&(whitening.transpose() * total * &whitening), None, count, power);
    }
    let (variances, axes) = eigen(total.clone());
    axes.columns(0, count)
        * Matrix::from_diagonal(&variances.rows(0, count).map(|variance| variance.powf(-power)))
}

/// Shrinkage: `within`, scaled to a mean variance of 1, plus `shrinkage` times the identity. Real
/// models vary in more ways than generated ones.
pub fn shrunk(within: Matrix, shrinkage: f64) -> Matrix {
    let size = within.ncols();
    &within * (size as f64 / within.trace()) + Matrix::identity(size, size) * shrinkage
}

/// The projection with `matrix`'s columns as its outputs, applied after subtracting `centre`.
pub fn projection(matrix: &Matrix, centre: &[f32]) -> Projection {
    let columns: Vec<Vec<f32>> = matrix
        .column_iter()
        .map(|column| column.iter().map(|&weight| weight as f32).collect())
        .collect();
    Projection::new(&columns, centre, &vec![0.0; columns.len()])
}
