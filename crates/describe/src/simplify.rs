//! A lighter mesh that looks like a dense one, for display.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{Vec3, Vec3A};

use crate::reduce::{cluster, collapse};

/// The most cells that a side of the clustering grid can have.
const MAX_CELLS: f32 = 1023.0;
/// A surface crosses about 1.5 cells for each cell face of its area, and gets two triangles a cell.
const TRIANGLES_PER_CELL_FACE: f64 = 3.0;

/// A simplified mesh, with the map from the original's vertices to its own.
#[derive(Clone, Debug)]
pub struct Simplified {
    /// In the original's coordinates. A wire that has collapsed to a line has triangles `[a, b, b]`.
    pub mesh: Mesh,
    /// For each original vertex, the vertex that replaces it.
    pub vertex_of: Vec<u32>,
}

/// `mesh` in at most `max` triangles. A mesh within that limit is kept as it is.
pub fn simplify(mesh: Mesh, max: usize) -> Simplified {
    if mesh.triangles.len() <= max {
        return Simplified { vertex_of: (0..mesh.vertices.len() as u32).collect(), mesh };
    }
    let finest = mesh.bounds().size().max_element() / MAX_CELLS;
    let by_area = (TRIANGLES_PER_CELL_FACE * mesh.area() / max as f64).sqrt() as f32;
    let mut cell = by_area.max(finest);
    loop {
        let points = mesh.vertices.iter().map(|vertex| vertex.to_vec3a());
        let (vertices, vertex_of) = cluster(points, |_| Vec3A::splat(cell.recip()));
        let (triangles, _) = collapse(&mesh.triangles, &vertex_of, |_| Some(Vec3::ZERO));
        if triangles.len() <= max {
            let mesh = Mesh { origin: mesh.origin, vertices, triangles };
            return Simplified { mesh, vertex_of };
        }
        cell *= 1.1 * (triangles.len() as f32 / max as f32).sqrt();
    }
}
