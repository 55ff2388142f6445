//! Reduction of dense meshes by vertex clustering (Rossignac and Borrel, 1993).
//!
//! Drawing costs triangles times views, while a view shows only about a hundred pixels a side.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{Affine3A, DAffine3, DVec3, UVec3, Vec3, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells;

/// Below this many triangles, reducing costs more than it saves.
const DENSE: usize = 4000;
/// Clusters along the longest side.
const CELLS: f32 = 112.0;
const RECENT: usize = 1 << 12;
const BLOCK: usize = 256;

/// The triangles of `mesh` that have an area, under `transform`, with their normals; fewer if dense.
pub fn placed(mesh: &Mesh, transform: DAffine3) -> (Mesh, Vec<Vec3>) {
    // Translating first keeps a model far from the origin from losing precision in the rotation.
    let pivot = mesh.vertices[mesh.triangles[0][0] as usize];
    let transform: Affine3A =
        (transform * DAffine3::from_translation(pivot.as_dvec3())).as_affine3a();
    let place = |vertex: Vec3| transform.transform_point3a(vertex.to_vec3a() - pivot.to_vec3a());
    let normal = |triangle: [u32; 3]| {
        let corner = |corner: usize| mesh.vertices[triangle[corner] as usize].to_vec3a();
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let cross = (transform.matrix3 * (b - a)).cross(transform.matrix3 * (c - a));
        cross.try_normalize().map(Vec3::from)
    };
    let (vertices, (triangles, normals)) = if mesh.triangles.len() < DENSE {
        let solid =
            mesh.triangles.iter().filter_map(|&triangle| Some((triangle, normal(triangle)?)));
        (mesh.vertices.iter().map(|&vertex| place(vertex).into()).collect(), solid.unzip())
    } else {
        // An end view magnifies a long model, so its cross-section gets finer cells than its length.
        let grid = |size: Vec3A| {
            let girth = size.y.max(size.z).max(size.x * f32::EPSILON);
            CELLS / Vec3A::new(size.x, girth, girth)
        };
        let (centres, cluster_of) =
            cluster(mesh.vertices.iter().map(|&vertex| place(vertex)), grid);
        (centres, collapse(&mesh.triangles, &cluster_of, normal))
    };
    let mut placed = Mesh { origin: DVec3::ZERO, vertices, triangles };
    placed.drop_unused_vertices();
    (placed, normals)
}

/// The mean of the points in each occupied cell of a grid, and the cell of each point.
/// `grid` takes the size of their box to the cells per unit, for at most 1,023 cells along a side.
pub fn cluster(
    mut points: impl ExactSizeIterator<Item = Vec3A> + Clone,
    grid: impl FnOnce(Vec3A) -> Vec3A,
) -> (Vec<Vec3>, Vec<u32>) {
    let (low, high) =
        points.clone().fold((Vec3A::MAX, Vec3A::MIN), |(low, high), p| (low.min(p), high.max(p)));
    let cells_per_unit = grid(high - low);

    let mut numbers = FxHashMap::default();
    numbers.reserve(points.len().min(1 << 14));
    // For each cluster, the sum of its points' places within the cell, and their count.
    let (mut corners, mut sums) = (Vec::new(), Vec::new());
    let mut cluster_of = Vec::with_capacity(points.len());
    // A direct-mapped cache in front of the hash map: most vertices share a cell with a recent one.
    let mut recent = [(u32::MAX, 0); RECENT];
    // Cells are computed a block ahead, so that a mispredicted cache lookup does not stall them.
    let mut block = Vec::with_capacity(BLOCK);
    while points.len() > 0 {
        block.extend(points.by_ref().take(BLOCK).map(|point| {
            let ([x, y, z], within) = cells::split((point - low) * cells_per_unit);
            (x | y << 10 | z << 20, within)
        }));
        for (key, within) in block.drain(..) {
            let last = &mut recent[key.wrapping_mul(0x9E37_79B9) as usize / (1 << 20) % RECENT];
            if key != last.0 {
                let number = numbers.entry(key).or_insert_with(|| {
                    corners.push((UVec3::new(key, key >> 10, key >> 20) & 0x3FF).as_vec3a());
                    sums.push((Vec3A::ZERO, 0.0));
                    sums.len() as u32 - 1
                });
                *last = (key, *number);
            }
            let (sum, count) = &mut sums[last.1 as usize];
            (*sum, *count) = (*sum + within, *count + 1.0);
            cluster_of.push(last.1);
        }
    }
    let centre = |(corner, (sum, count)): (Vec3A, (Vec3A, f32))| {
        (low + (corner + sum / count) / cells_per_unit).into()
    };
    (corners.into_iter().zip(sums).map(centre).collect(), cluster_of)
}

/// The triangles that still span three clusters, and a degenerate one for each collapsed wire.
pub fn collapse(
    triangles: &[[u32; 3]],
    cluster_of: &[u32],
    normal: impl Fn([u32; 3]) -> Option<Vec3>,
) -> (Vec<[u32; 3]>, Vec<Vec3>) {
    let edge = |a: u32, b: u32| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
    let (mut kept, mut lines) = ((Vec::new(), Vec::new()), Vec::new());
    for &triangle in triangles {
        let [a, b, c] = triangle.map(|index| cluster_of[index as usize]);
        if a != b && b != c && c != a {
            if let Some(normal) = normal(triangle) {
                kept.extend([([a, b, c], normal)]);
            }
        } else if a != b || b != c {
            let other = if a == b { c } else { b };
            if lines.last().is_none_or(|&(from, to, _)| edge(from, to) != edge(a, other)) {
                lines.push((a, other, triangle));
            }
        }
    }
    if lines.is_empty() {
        return kept;
    }
    let mut undrawn =
        FxHashSet::with_capacity_and_hasher(lines.len().min(1 << 15), Default::default());
    for &(a, b, _) in &lines {
        undrawn.insert(edge(a, b));
    }
    for &[a, b, c] in &kept.0 {
        for side in [edge(a, b), edge(b, c), edge(c, a)] {
            undrawn.remove(&side);
        }
    }
    for (a, b, triangle) in lines {
        if let Some(normal) = undrawn.contains(&edge(a, b)).then(|| normal(triangle)).flatten() {
            undrawn.remove(&edge(a, b));
            kept.extend([([a, b, b], normal)]);
        }
    }
    kept
}
