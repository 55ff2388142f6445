//! The smallest sphere around some points, by pivoting on the farthest point.

use akin3d_mesh::glam::{DMat3, DVec3, Vec3};

const MAX_PIVOTS: usize = 100;

/// The diameter of the smallest sphere around `points`, of which there is at least one.
pub fn enclosing_diameter(points: &[Vec3]) -> f64 {
    let mut support = vec![points[0].as_dvec3()];
    let (mut centre, mut radius) = (support[0], 0.0);
    for _ in 0..MAX_PIVOTS {
        let from = centre.as_vec3();
        let farthest = greatest(points, |point| point.distance_squared(from)).as_dvec3();
        if farthest.distance(centre) <= radius * (1.0 + 1e-6) {
            break;
        }
        // The new sphere touches the new point and at most three of the old.
        let spheres = (1..1u32 << support.len()).filter_map(|chosen| {
            let kept = support.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1);
            let touched: Vec<DVec3> = kept.map(|(_, &point)| point).chain([farthest]).collect();
            let centre = equidistant(&touched)?;
            let distances = support.iter().chain([&farthest]).map(|point| point.distance(centre));
            Some((distances.fold(0.0, f64::max), centre, touched))
        });
        let Some(smallest) = spheres.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        (radius, centre, support) = smallest;
    }
    2.0 * radius
}

/// The first of `points` with the greatest `measure`.
pub fn greatest(points: &[Vec3], measure: impl Fn(Vec3) -> f32) -> Vec3 {
    let measured = points.iter().map(|&point| (measure(point), point));
    measured.reduce(|best, next| if next.0 > best.0 { next } else { best }).unwrap_or_default().1
}

/// The centre of the smallest sphere through two, three or four points.
fn equidistant(points: &[DVec3]) -> Option<DVec3> {
    let solve = |u: DVec3, v: DVec3, w: DVec3, along_w: f64| {
        let rows = DMat3::from_cols(u, v, w).transpose();
        let halves = DVec3::new(u.length_squared(), v.length_squared(), along_w) / 2.0;
        (rows.determinant() != 0.0).then(|| points[0] + rows.inverse() * halves)
    };
    let centre = match *points {
        [a, b] => Some(a.midpoint(b)),
        [a, b, c] => solve(b - a, c - a, (b - a).cross(c - a), 0.0),
        [a, b, c, d] => solve(b - a, c - a, d - a, a.distance_squared(d)),
        _ => None,
    };
    centre.filter(|centre| centre.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_a_triangle_and_a_tetrahedron_have_their_known_diameters() {
        let diameter = |points: &[[f32; 3]]| {
            enclosing_diameter(&points.iter().copied().map(Vec3::from).collect::<Vec<_>>())
        };
        assert_eq!(diameter(&[[1.0, 1.0, 0.0], [0.0; 3], [8.0, 0.0, 0.0]]), 8.0);
        let triangle = diameter(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
        assert!((triangle - 2.0 * (2f64 / 3.0).sqrt()).abs() < 1e-9);
        let corners = [[0.0; 3], [1.0; 3], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        assert!((diameter(&corners) - 2.0 * 3f64.sqrt()).abs() < 1e-9);
    }
}
