//! Joins the vertices that have equal coordinates, and the faces that have equal vertices.

use glam::Vec3;

use crate::Mesh;

#[inline(always)]
fn hash(vertex: Vec3) -> u64 {
    // Adding zero turns -0 into +0.
    let [x, y, z] = (vertex + 0.0).to_array().map(|coordinate| u64::from(coordinate.to_bits()));
    [x << 32 | y, z].into_iter().fold(1, |hash: u64, bits| {
        let product = u128::from(hash ^ bits) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    })
}

/// `mesh` with each face once, if it has any twice. Some exporters write a face for either side.
pub fn without_doubled_faces(mesh: &Mesh) -> Option<Mesh> {
    let mut slots = vec![0; (2 * mesh.triangles.len()).next_power_of_two()];
    let mask = slots.len() - 1;
    let is_first = |[a, b, c]: [Vec3; 3]| {
        // A sum is the same in any order. With 64 bits, two faces do not share one by chance.
        let key = hash(a).wrapping_add(hash(b)).wrapping_add(hash(c));
        let mut slot = key as usize & mask;
        while slots[slot] != 0 && slots[slot] != key {
            slot = (slot + 1) & mask;
        }
        std::mem::replace(&mut slots[slot], key) == 0
    };
    let firsts: Vec<bool> = mesh.corners().map(is_first).collect();
    firsts.contains(&false).then(|| {
        let triangles = mesh.triangles.iter().zip(firsts).filter(|it| it.1).map(|it| *it.0);
        let mut mesh = Mesh {
            origin: mesh.origin,
            vertices: mesh.vertices.clone(),
            triangles: triangles.collect(),
        };
        mesh.drop_unused_vertices();
        mesh
    })
}

/// The same triangles over one vertex for each place.
pub fn weld(mesh: &Mesh) -> Mesh {
    const EMPTY: u32 = u32::MAX;
    let mut slots = vec![EMPTY; (2 * mesh.vertices.len()).next_power_of_two()];
    let mask = slots.len() - 1;
    let mut vertices = Vec::new();
    let number = |vertex: &Vec3| {
        let mut slot = hash(*vertex) as usize & mask;
        while slots[slot] != EMPTY && vertices[slots[slot] as usize] != *vertex {
            slot = (slot + 1) & mask;
        }
        if slots[slot] == EMPTY {
            slots[slot] = vertices.len() as u32;
            vertices.push(*vertex);
        }
        slots[slot]
    };
    let numbers: Vec<u32> = mesh.vertices.iter().map(number).collect();
    let triangles = mesh.triangles.iter().map(|corners| corners.map(|old| numbers[old as usize]));
    Mesh { origin: mesh.origin, vertices, triangles: triangles.collect() }
}
