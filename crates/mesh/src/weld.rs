//! Joins the vertices that have equal coordinates.

use glam::Vec3;

use crate::Mesh;

/// The same triangles over one vertex for each place.
pub fn weld(mesh: &Mesh) -> Mesh {
    const EMPTY: u32 = u32::MAX;
    let mut slots = vec![EMPTY; (2 * mesh.vertices.len()).next_power_of_two()];
    let mask = slots.len() - 1;
    let mut vertices = Vec::new();
    let number = |vertex: &Vec3| {
        // Adding zero turns -0 into +0.
        let hash = (vertex + 0.0).to_array().iter().fold(0, |hash: u64, coordinate| {
            let mixed =
                (hash ^ u64::from(coordinate.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            mixed ^ (mixed >> 32)
        });
        let mut slot = hash as usize & mask;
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
