//! Connected groups of triangles, and their measures.

use akin3d_mesh::glam::Vec3;
use akin3d_mesh::{Bounds, Mesh, UnionFind};

pub fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).as_dvec3().cross((c - a).as_dvec3()).length() as f32 / 2.0
}

pub fn corners(mesh: &Mesh, triangle: usize) -> [Vec3; 3] {
    mesh.triangles[triangle].map(|index| mesh.vertices[index as usize])
}

/// The `members` among a welded mesh's triangles, in groups that share no vertex with each other.
pub fn connected(mesh: &Mesh, members: impl Iterator<Item = usize> + Clone) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::new(mesh.vertices.len());
    for triangle in members.clone() {
        let [a, b, c] = mesh.triangles[triangle];
        sets.union(a as usize, b as usize);
        sets.union(a as usize, c as usize);
    }
    let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), vec![u32::MAX; mesh.vertices.len()]);
    for triangle in members {
        let number = &mut numbers[sets.find(mesh.triangles[triangle][0] as usize)];
        if *number == u32::MAX {
            *number = groups.len() as u32;
            groups.push(Vec::new());
        }
        groups[*number as usize].push(triangle);
    }
    groups
}

/// The box around the corners of some triangles, after `turn`.
pub fn bounds(mesh: &Mesh, triangles: &[usize], turn: impl Fn(Vec3) -> Vec3) -> Bounds {
    let points = triangles.iter().flat_map(|&triangle| corners(mesh, triangle)).map(turn);
    let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
    Bounds { low, high }
}

/// Coordinates in which `up` is z.
pub fn upright(up: Vec3) -> impl Fn(Vec3) -> Vec3 + Copy {
    let (x, y) = up.any_orthonormal_pair();
    move |point| Vec3::new(point.dot(x), point.dot(y), point.dot(up))
}
