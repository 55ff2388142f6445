//! Connected groups of triangles, and their measures.

use akin3d_mesh::glam::{Mat3A, Vec3, Vec3A};
use akin3d_mesh::{Bounds, Mesh};
use petgraph::unionfind::UnionFind;

#[inline(always)]
pub fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b.to_vec3a() - a.to_vec3a()).cross(c.to_vec3a() - a.to_vec3a()).length() / 2.0
}

#[inline(always)]
pub fn corners(mesh: &Mesh, triangle: usize) -> [Vec3; 3] {
    let ([a, b, c], vertices) = (mesh.triangles[triangle], &mesh.vertices);
    [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
}

/// The `members` among a welded mesh's triangles, in groups that share no vertex with each other.
pub fn connected(mesh: &Mesh, members: impl Iterator<Item = usize> + Clone) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::<u32>::new(mesh.vertices.len());
    for triangle in members.clone() {
        let [a, b, c] = mesh.triangles[triangle];
        sets.union(a, b);
        sets.union(a, c);
    }
    let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), vec![u32::MAX; mesh.vertices.len()]);
    for triangle in members {
        let number = &mut numbers[sets.find_mut(mesh.triangles[triangle][0]) as usize];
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
    let (mut low, mut high) = (Vec3A::MAX, Vec3A::MIN);
    for &triangle in triangles {
        for corner in corners(mesh, triangle) {
            let point = turn(corner).to_vec3a();
            (low, high) = (low.min(point), high.max(point));
        }
    }
    Bounds { low: low.into(), high: high.into() }
}

/// Coordinates in which `up` is z.
pub fn upright(up: Vec3) -> impl Fn(Vec3) -> Vec3 + Copy {
    let (x, y) = up.any_orthonormal_pair();
    let turn = Mat3A::from_cols(x.into(), y.into(), up.into()).transpose();
    move |point| turn * point
}
