//! Specks so far from a model that single precision cannot hold them together with it.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DVec3, Vec3};

/// A stray lies this many times the square root of the area from the rest.
const MIN_DISTANCE: f64 = 200.0;
/// The share of the area that strays may have.
const MAX_SHARE: f64 = 0.05;

fn area_of(corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length() / 2.0
}

/// The body of `mesh` and its stray triangles, if it has any. `area` is that of the whole.
pub fn split_off(mesh: &Mesh, area: f64) -> Option<(Mesh, Vec<[Vec3; 3]>)> {
    let reach = (MIN_DISTANCE * area.sqrt()) as f32;
    if mesh.bounds().size().length() <= reach {
        return None;
    }
    let largest = mesh.corners().max_by(|&a, &b| area_of(a).total_cmp(&area_of(b)))?[0];
    let (mut triangles, mut strays) = (Vec::new(), Vec::new());
    for (&triangle, corners) in mesh.triangles.iter().zip(mesh.corners()) {
        if corners.iter().all(|corner| corner.distance(largest) <= reach) {
            triangles.push(triangle);
        } else if area_of(corners) > 0.0 {
            strays.push(corners);
        }
    }
    if strays.iter().copied().map(area_of).sum::<f64>() > MAX_SHARE * area {
        return None;
    }
    let mut body = Mesh { origin: mesh.origin, vertices: mesh.vertices.clone(), triangles };
    body.drop_unused_vertices();
    Some((body, strays))
}

/// What no rigid transform changes about stray triangles: the sorted lengths of their sides, then
/// the sorted distances of their corners from `centre`.
pub fn lengths(strays: &[[Vec3; 3]], centre: DVec3) -> impl Iterator<Item = f64> {
    let strays = strays.iter().map(|corners| corners.map(|corner| corner.as_dvec3()));
    let sides = strays.clone().flat_map(|[a, b, c]| [a.distance(b), b.distance(c), c.distance(a)]);
    let distances = strays.flatten().map(|corner| corner.distance(centre));
    [Vec::from_iter(sides), Vec::from_iter(distances)].into_iter().flat_map(|mut lengths| {
        lengths.sort_by(f64::total_cmp);
        lengths
    })
}
