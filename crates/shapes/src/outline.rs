//! Plane outlines and curves, and the solids made from them alone.

use akin3d_mesh::glam::{DVec3, dvec3};

use crate::solid::Solid;

/// The corners of a polygon, in order.
pub type Outline = Vec<[f64; 2]>;

pub fn polar(radius: f64, degrees: f64) -> [f64; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [radius * cos, radius * sin]
}

/// `count` shares from 0 to 1, both included.
pub fn steps(count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |i| i as f64 / (count.max(2) - 1) as f64)
}

/// A regular polygon with a flat side facing x.
pub fn circle([x, y]: [f64; 2], radius: f64, sides: usize) -> Outline {
    let corners = (0..sides).map(|i| polar(radius, (i as f64 + 0.5) * 360. / sides as f64));
    corners.map(|[dx, dy]| [x + dx, y + dy]).collect()
}

pub fn rectangle(x: f64, y: f64) -> Outline {
    vec![[x / 2., y / 2.], [-x / 2., y / 2.], [-x / 2., -y / 2.], [x / 2., -y / 2.]]
}

/// `count` repeats about the origin of (radius, share of one repeat's angle).
pub fn rosette(count: usize, repeat: &[[f64; 2]]) -> Outline {
    let corner =
        |i: usize, [r, share]: [f64; 2]| polar(r, (i as f64 + share) * 360. / count as f64);
    (0..count).flat_map(|i| repeat.iter().map(move |&place| corner(i, place))).collect()
}

/// A half outline followed by its reflection in y = 0, which it must not touch.
pub fn symmetric(half: &[[f64; 2]]) -> Outline {
    half.iter().copied().chain(half.iter().rev().map(|&[x, y]| [x, -y])).collect()
}

/// Chaikin's corner cutting, `rounds` times; the ends stay.
pub fn smooth<const N: usize>(points: &[[f64; N]], rounds: usize) -> Vec<[f64; N]> {
    if rounds == 0 || points.len() < 3 {
        return points.to_vec();
    }
    let mut cut: Vec<[f64; N]> = points
        .windows(2)
        .flat_map(|w| {
            [0.25, 0.75].map(|t| std::array::from_fn(|i| w[0][i] * (1. - t) + w[1][i] * t))
        })
        .collect();
    let last = cut.len() - 1;
    (cut[0], cut[last]) = (points[0], points[points.len() - 1]);
    smooth(&cut, rounds - 1)
}

/// A prism from z = 0 to `height`, with holes right through.
pub fn pierced(outline: &[[f64; 2]], holes: &[Outline], height: f64) -> Solid {
    let (mut corners, mut starts, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    let count = (outline.len() + holes.iter().map(Vec::len).sum::<usize>()) as u32;
    for ring in [outline].into_iter().chain(holes.iter().map(Vec::as_slice)) {
        let (first, length) = (corners.len() as u32, ring.len() as u32);
        let following = ring.iter().cycle().skip(1);
        let area: f64 = ring.iter().zip(following).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum();
        corners.extend_from_slice(ring);
        if (area > 0.) != (first == 0) {
            corners[first as usize..].reverse();
        }
        starts.push(first);
        for (a, b) in (0..length).map(|i| (first + i, first + (i + 1) % length)) {
            triangles.extend([[a, b, b + count], [a, b + count, a + count]]);
        }
    }
    let mut cap: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().copied(), &starts[1..], &mut cap);
    for &[a, b, c] in cap.as_chunks().0 {
        triangles.extend([[a, c, b], [a + count, b + count, c + count]]);
    }
    let level = |z| corners.iter().map(move |&[x, y]| dvec3(x, y, z));
    Solid::closed(level(0.).chain(level(height)).collect(), triangles)
}

/// A prism from z = 0 to `height`.
pub fn plate(outline: &[[f64; 2]], height: f64) -> Solid {
    pierced(outline, &[], height)
}

/// A prism of an (x, z) outline, centred on y = 0.
pub fn side_view(outline: &[[f64; 2]], width: f64) -> Solid {
    plate(outline, width).up(-width / 2.).roll(90.)
}

/// A box that stands on z = 0, centred on the z axis.
pub fn block(x: f64, y: f64, z: f64) -> Solid {
    plate(&rectangle(x, y), z)
}

/// A tapered plate along y whose tip lies `sweep` behind its root.
pub fn wing(span: f64, root: f64, tip: f64, sweep: f64, thickness: f64) -> Solid {
    let corners =
        [[root / 2., 0.], [tip / 2. - sweep, span], [-tip / 2. - sweep, span], [-root / 2., 0.]];
    plate(&corners, thickness).up(-thickness / 2.)
}

/// A (scale, z) profile swept round `section`. It is closed at the axis unless it is a loop.
pub fn loft(profile: &[[f64; 2]], section: &[[f64; 2]]) -> Solid {
    let (first, last) = (profile[0], profile[profile.len() - 1]);
    let cap = |[_, z]: [f64; 2]| (first != last).then_some([0., z]);
    let levels = cap(first).into_iter().chain(profile.iter().copied()).chain(cap(last));
    let points = levels.flat_map(|[r, z]| section.iter().map(move |[x, y]| dvec3(r * x, r * y, z)));
    Solid::skin(points.collect(), section.len())
}

/// A capped tube through (x, y, z, radius) knots.
pub fn sweep(knots: &[[f64; 4]], sides: usize) -> Solid {
    let section = circle([0., 0.], 1., sides);
    let place = |i: usize| DVec3::from_slice(&knots[i.min(knots.len() - 1)]);
    let mut points = vec![place(0); sides];
    let mut across = DVec3::Y;
    for (i, knot) in knots.iter().enumerate() {
        let before = (place(i) - place(i.saturating_sub(1))).normalize_or_zero();
        let along = (before + (place(i + 1) - place(i)).normalize_or_zero()).normalize_or(DVec3::Z);
        // Carrying the frame from knot to knot keeps the tube from twisting.
        across = across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let above = along.cross(across);
        points.extend(section.iter().map(|&[u, v]| place(i) + (across * u + above * v) * knot[3]));
    }
    points.extend(vec![place(knots.len()); sides]);
    Solid::skin(points, sides)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primitives_have_the_volumes_of_their_formulas() {
        let square = rectangle(2., 2.);
        let cases = [
            (block(2., 3., 4.), 24.),
            (pierced(&square, &[rectangle(1., 1.)], 5.), 15.),
            (loft(&[[1., 0.], [0., 3.]], &square), 4.),
            (loft(&[[1., 0.], [2., 0.], [2., 1.], [1., 1.], [1., 0.]], &square), 12.),
            (sweep(&[[0., 0., 0., 1.], [3., 4., 0., 1.]], 4), 10.),
            (block(1., 1., 1.).at(2., 2., 0.).four().ring(3), 12.),
        ];
        for (solid, volume) in cases {
            // Only a closed, consistently wound surface keeps its volume when it moves.
            let found = solid.at(5., 6., 7.).volume();
            assert!((found - volume).abs() < 1e-9, "{found} is not {volume}");
        }
    }
}
