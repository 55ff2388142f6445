//! Joins the vertices that have equal coordinates, and the faces that have equal vertices.

use glam::Vec3;
use rustc_hash::FxHashSet;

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
    // A sum is the same in any order. With 64 bits, two faces do not share one by chance.
    let key = |[a, b, c]: [Vec3; 3]| hash(a).wrapping_add(hash(b)).wrapping_add(hash(c));
    let keys = Vec::from_iter(mesh.corners().map(key));
    // A table of all keys would not fit in the cache. Two bits, for keys that are seen once and
    // twice, leave only a few to look up.
    let mut seen = vec![[0u32; 2]; keys.len() / 2 + 1];
    let words = seen.len() as u64;
    let place = |key: u64| ((((key >> 32) * words) >> 32) as usize, 1 << (key % 32));
    for (word, bit) in keys.iter().copied().map(place) {
        let [once, twice] = seen[word];
        seen[word] = [once | bit, twice | once & bit];
    }
    let mut met = FxHashSet::with_capacity_and_hasher(keys.len() / 14, Default::default());
    let is_first = |key| {
        let (word, bit) = place(key);
        seen[word][1] & bit == 0 || met.insert(key)
    };
    let firsts = Vec::from_iter(keys.into_iter().map(is_first));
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
