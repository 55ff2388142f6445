//! Splits a scene into parts and shells.

use std::collections::BTreeMap;

use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_mesh::{Bounds, Mesh, Scene, weld};
use petgraph::unionfind::UnionFind;

use crate::signature::{Precision, Signature};

/// Fewer triangles enclose nothing: they are litter, not a part.
const MIN_TRIANGLES: usize = 4;

/// A part of a scene, or one separate shell of a part.
pub struct Piece {
    /// The part's name in the file; empty where it has none.
    pub name: String,
    /// The surface at its first placement, in the scene's coordinates.
    pub mesh: Mesh,
    /// From the first placement to each one.
    pub placements: Vec<DAffine3>,
    /// The numbers that shortlist it.
    pub signature: Signature,
}

/// Each part of `scene`, followed by its shells if it has several. The cost is linear in its size.
pub fn split(scene: &Scene) -> Vec<Piece> {
    // Placements that stretch or mirror a part alike show the same shape.
    let mut alike = BTreeMap::<_, Vec<DAffine3>>::new();
    for placed in &scene.placements {
        let linear = placed.transform.matrix3;
        let stretch = (linear.transpose() * linear).to_cols_array();
        let size = stretch[0] + stretch[4] + stretch[8];
        let key = (
            stretch.map(|term| (term / size * 1e6).round() as i64),
            (size.ln() * 1e6).round() as i64,
        );
        alike
            .entry((placed.part, linear.determinant() < 0.0, key))
            .or_default()
            .push(placed.transform);
    }
    let mut pieces = Vec::new();
    for ((part, ..), transforms) in alike {
        let (part, first) = (&scene.parts[part], transforms[0]);
        if first.matrix3.determinant() == 0.0 {
            continue;
        }
        let placements: Vec<DAffine3> = transforms.iter().map(|&to| to * first.inverse()).collect();
        let mesh = part.mesh.transformed(first);
        let shells = shells(&mesh);
        pieces.extend([mesh].into_iter().chain(shells).filter_map(|mesh| {
            let signature = Signature::of(&mesh, Precision::of(scene))?;
            Some(Piece { name: part.name.clone(), mesh, placements: placements.clone(), signature })
        }));
    }
    pieces
}

/// The sets of triangles that share no point with each other; none if there is only one.
pub(crate) fn shells(mesh: &Mesh) -> Vec<Mesh> {
    let mesh = weld(mesh);
    let mut sets = UnionFind::<u32>::new(mesh.vertices.len());
    let mut count = mesh.vertices.len();
    for &[a, b, c] in &mesh.triangles {
        for other in [b, c] {
            count -= usize::from(sets.union(a, other));
        }
    }
    if count == 1 {
        return Vec::new();
    }
    let mut shells: Vec<Mesh> = Vec::with_capacity(count);
    // The shell of each vertex, and its number there.
    let mut homes: Vec<(usize, u32)> = Vec::with_capacity(mesh.vertices.len());
    let mut shell_of_set = vec![None; mesh.vertices.len()];
    for (index, &vertex) in mesh.vertices.iter().enumerate() {
        let shell = *shell_of_set[sets.find_mut(index as u32) as usize].get_or_insert(shells.len());
        if shell == shells.len() {
            shells.push(Mesh { origin: mesh.origin, ..Mesh::default() });
        }
        homes.push((shell, shells[shell].vertices.len() as u32));
        shells[shell].vertices.push(vertex);
    }
    for triangle in &mesh.triangles {
        let shell = &mut shells[homes[triangle[0] as usize].0];
        shell.triangles.push(triangle.map(|index| homes[index as usize].1));
    }
    shells.retain(|shell| shell.triangles.len() >= MIN_TRIANGLES);
    // What is left beside faces with no area is the part itself.
    if matches!(&shells[..], [only] if only.area() >= mesh.area()) {
        return Vec::new();
    }
    without_voids(shells)
}

/// A void is a closed shell inside another that is wound the other way. It is no part.
fn without_voids(mut shells: Vec<Mesh>) -> Vec<Mesh> {
    let mut solids =
        Vec::from_iter(shells.iter().map(|shell| (closed_volume(shell), shell.bounds())));
    let measures = solids.clone();
    let outward =
        solids.iter().map(|it| it.0).fold(0.0, |a: f64, b| if b.abs() > a.abs() { b } else { a });
    solids.retain(|(volume, _)| volume * outward > 0.0);
    let mut is_void = measures.into_iter().map(|(volume, inner)| {
        let encloses =
            |outer: &Bounds| outer.low.cmple(inner.low).all() && inner.high.cmple(outer.high).all();
        volume * outward < 0.0 && solids.iter().any(|(_, outer)| encloses(outer))
    });
    shells.retain(|_| is_void.next() == Some(false));
    shells
}

/// Negative if it is wound inside out, and 0 if it is open.
fn closed_volume(shell: &Mesh) -> f64 {
    let (mut volume, mut opening, pivot) = (0.0, DVec3::ZERO, shell.vertices[0]);
    for corners in shell.corners() {
        let [a, b, c] = corners.map(|corner| (corner - pivot).as_dvec3());
        let normal = (b - a).cross(c - a) / 2.0;
        (volume, opening) = (volume + normal.dot(a) / 3.0, opening + normal);
    }
    if opening.length() < 1e-3 * shell.area() { volume } else { 0.0 }
}
