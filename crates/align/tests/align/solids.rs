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

/// A drilled hole in a cell of [`plate`].
#[derive(Clone, Copy)]
pub struct Hole {
    pub cell: [u8; 2],
    pub diameter: f64,
    /// Along x, from the middle of the cell.
    pub offset: f64,
}

pub fn hole(cell: [u8; 2], diameter: f64) -> Hole {
    Hole { cell, diameter, offset: 0.0 }
}

/// A plate of 4 x 3 cells of 20 mm. Its holes have `sides`, which is a multiple of 8.
pub fn plate(thickness: f64, sides: usize, holes: &[Hole]) -> Mesh {
    let mut points = Vec::new();
    let mut quad = |[a, b, c, d]: [DVec3; 4]| points.extend([a, b, c, a, c, d]);
    let up = thickness * DVec3::Z;
    for cell in (0..4).flat_map(|x| (0..3).map(move |y| [x, y])) {
        let middle =
            DVec3::new(cell[0].into(), cell[1].into(), 0.0) * 20.0 + DVec3::new(10.0, 10.0, 0.0);
        let hole = holes.iter().find(|it| it.cell == cell).copied().unwrap_or(hole(cell, 0.0));
        for side in 0..sides {
            let ways =
                [side, (side + 1) % sides].map(|step| at(step as f64 / sides as f64, 1.0, 0.0));
            let [a, b] =
                ways.map(|way| middle + hole.offset * DVec3::X + way * hole.diameter / 2.0);
            let [p, q] = ways.map(|way| middle + way * 10.0 / way.abs().max_element());
            quad([a, b, q, p]);
            quad([a + up, p + up, q + up, b + up]);
            quad([b, a, a + up, b + up]);
            let between = p.midpoint(q);
            if between.x.min(between.y).min(80.0 - between.x).min(60.0 - between.y) < 1e-9 {
                quad([p, q, q + up, p + up]);
            }
        }
    }
    let triangles = (0..points.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]);
    Mesh::from_points(&points, triangles.collect())
}

/// A plate with holes that no rotation or reflection maps onto themselves, and `more`.
pub fn drilled(sides: usize, more: &[Hole]) -> Mesh {
    plate(6.0, sides, &[more, &[hole([0, 0], 3.2), hole([1, 0], 8.0), hole([3, 2], 5.0)]].concat())
}

/// A cylinder whose ends are fans of slivers from the corner `apex`.
pub fn fanned(sides: u32, apex: u32) -> Mesh {
    let rim = |height| (0..sides).map(move |i| at(f64::from(i) / f64::from(sides), 10.0, height));
    let side = |i: u32| {
        [[i, (i + 1) % sides, i + sides], [(i + 1) % sides, (i + 1) % sides + sides, i + sides]]
    };
    let ends = |i: u32| {
        let [a, b, c] = [apex, (apex + i) % sides, (apex + i + 1) % sides];
        [[a, c, b], [a + sides, b + sides, c + sides]]
    };
    let triangles = (0..sides).flat_map(side).chain((1..sides - 1).flat_map(ends));
    Mesh::from_points(&Vec::from_iter(rim(0.0).chain(rim(5.0))), triangles.collect())
}
