//! Eigenvectors of a symmetric 3×3 matrix, by Jacobi rotations.

use glam::{DMat3, DVec3};

const MAX_SWEEPS: usize = 16;

/// The eigenvalues of a symmetric matrix, largest first, and their unit eigenvectors as columns.
///
/// A diagonal matrix keeps the coordinate axes, also where eigenvalues are equal.
pub fn principal_axes(symmetric: DMat3) -> (DVec3, DMat3) {
    let (mut matrix, mut axes) = (symmetric, DMat3::IDENTITY);
    for _ in 0..MAX_SWEEPS {
        let before = matrix;
        for (p, q) in [(0, 1), (0, 2), (1, 2)] {
            let (pp, qq, pq) = (matrix.col(p)[p], matrix.col(q)[q], matrix.col(p)[q]);
            if pq.abs() <= 1e-14 * (pp.abs() + qq.abs()) {
                continue;
            }
            let (sin, cos) = (0.5 * (2.0 * pq / (pp - qq)).atan()).sin_cos();
            let mut rotation = DMat3::IDENTITY;
            (rotation.col_mut(p)[p], rotation.col_mut(p)[q]) = (cos, sin);
            (rotation.col_mut(q)[p], rotation.col_mut(q)[q]) = (-sin, cos);
            matrix = rotation.transpose() * matrix * rotation;
            axes *= rotation;
        }
        if matrix == before {
            break;
        }
    }
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| matrix.col(b)[b].total_cmp(&matrix.col(a)[a]));
    let [x, y, z] = order.map(|axis| axes.col(axis));
    (DVec3::from(order.map(|axis| matrix.col(axis)[axis])), DMat3::from_cols(x, y, z))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turned_diagonal_matrix_gives_back_its_diagonal_and_the_turn() {
        let rotation = DMat3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
        let matrix =
            rotation * DMat3::from_diagonal(DVec3::new(1.0, 9.0, 4.0)) * rotation.transpose();
        let (values, axes) = principal_axes(matrix);
        assert!(values.abs_diff_eq(DVec3::new(9.0, 4.0, 1.0), 1e-12));
        for (found, expected) in [(0, 1), (1, 2), (2, 0)] {
            assert!((axes.col(found).dot(rotation.col(expected)).abs() - 1.0).abs() < 1e-12);
        }
    }
}
