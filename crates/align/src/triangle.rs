//! Measures of one triangle.

use akin3d_mesh::glam::Vec3A;

pub fn area([a, b, c]: [Vec3A; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

pub fn centroid([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (a + b + c) / 3.0
}

pub fn longest_side([a, b, c]: [Vec3A; 3]) -> f32 {
    a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt()
}

/// Exporters drop triangles with no area at will, so those need no counterpart.
pub fn has_area(corners: [Vec3A; 3]) -> bool {
    const MIN_HEIGHT: f32 = 2e-6;
    2.0 * area(corners) > MIN_HEIGHT * longest_side(corners)
}

/// The corners in an order that starts with the longest side.
pub fn longest_first([a, b, c]: [Vec3A; 3]) -> [Vec3A; 3] {
    let [ab, bc, ca] = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
    if ab >= bc.max(ca) {
        [a, b, c]
    } else if bc >= ca {
        [b, c, a]
    } else {
        [c, a, b]
    }
}

/// The two halves on either side of the middle of the longest side.
pub fn bisect(corners: [Vec3A; 3]) -> [[Vec3A; 3]; 2] {
    let [a, b, c] = longest_first(corners);
    [[a, a.midpoint(b), c], [a.midpoint(b), b, c]]
}

/// Covers a triangle with ones of about `size`. A sliver gives one row of them, where bisection
/// would give a number that is quadratic in its length.
pub fn tile(corners: [Vec3A; 3], size: f32, mut each: impl FnMut([Vec3A; 3])) {
    let [a, b, c] = longest_first(corners);
    if a.distance(b) <= size {
        return each(corners);
    }
    // The altitude from c leaves two right triangles, which are cut into strips parallel to it.
    let foot = a + (c - a).project_onto(b - a);
    for tip in [a, b].into_iter().filter(|tip| tip.distance(foot) > 1e-3 * size) {
        let strips = (tip.distance(foot) / size).ceil();
        for strip in 1..=strips as usize {
            let shares = [strip - 1, strip].map(|end| end as f32 / strips);
            let cells = (shares[1] * foot.distance(c) / size).ceil().max(1.0);
            let at =
                |end: usize, cell: usize| tip.lerp(foot.lerp(c, cell as f32 / cells), shares[end]);
            for cell in 0..cells as usize {
                each([at(0, cell), at(1, cell), at(1, cell + 1)]);
                if strip > 1 {
                    each([at(0, cell), at(1, cell + 1), at(0, cell + 1)]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_have_the_area_of_their_triangle_and_a_sliver_has_few() {
        for (height, max_count) in [(40.0, 4400), (0.01, 200)] {
            let (mut total, mut count) = (0.0, 0);
            tile([Vec3A::ZERO, 100.0 * Vec3A::X, Vec3A::new(30.0, height, 0.0)], 1.0, |corners| {
                (total, count) = (total + area(corners), count + 1);
            });
            assert!(
                (total / (50.0 * height) - 1.0).abs() < 1e-3 && count <= max_count,
                "{total} {count}"
            );
        }
    }
}
