//! Shapes whose symmetries defeat principal axes.

use std::f64::consts::{PI, TAU};

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};

/// The surface through a grid of points that closes on itself both ways.
fn grid(around: usize, along: usize, point: impl Fn(usize, usize) -> DVec3) -> Mesh {
    let cells = || (0..around).flat_map(|i| (0..along).map(move |j| (i, j)));
    let number = |i: usize, j: usize| (i % around * along + j % along) as u32;
    let quad = |(i, j)| {
        let [a, b, c, d] = [number(i, j), number(i + 1, j), number(i + 1, j + 1), number(i, j + 1)];
        [[a, b, c], [a, c, d]]
    };
    let points: Vec<DVec3> = cells().map(|(i, j)| point(i, j)).collect();
    let has_area = |&[a, b, c]: &[u32; 3]| {
        let [a, b, c] = [a, b, c].map(|index| points[index as usize]);
        (b - a).cross(c - a) != DVec3::ZERO
    };
    Mesh::from_points(&points, cells().flat_map(quad).filter(has_area).collect())
}

fn at(share: f64, radius: f64, height: f64) -> DVec3 {
    DVec3::new(radius * (TAU * share).cos(), radius * (TAU * share).sin(), height)
}

/// A closed profile of radii and heights, turned about z.
pub fn turned(sides: usize, profile: &[[f64; 2]]) -> Mesh {
    grid(sides, profile.len(), |i, j| at(i as f64 / sides as f64, profile[j][0], profile[j][1]))
}

pub fn tube(sides: usize, [inner, outer]: [f64; 2], height: f64) -> Mesh {
    turned(sides, &[[inner, 0.0], [outer, 0.0], [outer, height], [inner, height]])
}

pub fn cube() -> Mesh {
    tube(4, [0.0, 0.5f64.sqrt()], 1.0)
}

pub fn sphere(sides: usize) -> Mesh {
    let latitude = |step: usize| PI * step as f64 / (sides / 2) as f64;
    let profile = (0..=sides / 2).map(|step| [latitude(step).sin(), latitude(step).cos()]);
    turned(sides, &profile.collect::<Vec<_>>())
}

/// A gear whose top is `twist` of a turn ahead of its bottom.
pub fn gear(teeth: usize, twist: f64) -> Mesh {
    grid(4 * teeth, 4, |i, j| {
        let radius = if j % 3 == 0 { 4.0 } else { [18.0, 18.0, 20.0, 20.0][i % 4] };
        let top = (j / 2) as f64;
        at(i as f64 / (4 * teeth) as f64 + twist * top, radius, 6.0 * top)
    })
}

/// `mesh` with a small cube at `place`.
pub fn with_boss(mut mesh: Mesh, place: DVec3, size: f64) -> Mesh {
    mesh.append(&cube(), DAffine3::from_translation(place) * enlarged(size));
    mesh
}

pub fn enlarged(scale: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::splat(scale))
}

pub fn reflection() -> DAffine3 {
    DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))
}
