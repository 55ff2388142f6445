//! Meshes as a viewer needs them: in millimetres, about the origin, and light enough to draw.

use akin3d_align::Comparison;
use akin3d_describe::{Simplified, simplify};
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_mesh::{Mesh, Up};
use akin3d_model::{ReadModel, Result};

use crate::compare::{Overlay, overlay};

/// Few enough to turn smoothly without a graphics card.
const MAX_TRIANGLES: usize = 250_000;

/// A surface that is ready to draw.
#[derive(Clone, Debug)]
pub struct DisplayMesh {
    /// In millimetres from the middle of the model's box.
    pub vertices: Vec<[f32; 3]>,
    /// A wire too thin for a reduced mesh has triangles `[a, b, b]`, to be drawn as lines.
    pub triangles: Vec<[u32; 3]>,
    /// In an overlay, each vertex's distance from the other surface, as a share of the diameter.
    pub deviations: Vec<f32>,
}

/// Two models, the first moved onto the second.
#[derive(Clone, Debug)]
pub struct DisplayOverlay {
    /// The verdict.
    pub comparison: Comparison,
    /// The two surfaces.
    pub meshes: [DisplayMesh; 2],
}

impl DisplayMesh {
    /// All that `model` shows, turned so that `up` is along z.
    pub fn of(model: ReadModel, up: Up) -> Self {
        let unit = model.scene.unit.in_millimetres();
        let mesh = model.scene.into_mesh();
        let placing = DAffine3::from_mat3(up.to_z_up()) * centring(&mesh, unit);
        Self::placed(mesh, placing, &[])
    }

    fn placed(mesh: Mesh, placing: DAffine3, deviations: &[f32]) -> Self {
        let Simplified { mesh, vertex_of } = simplify(mesh, MAX_TRIANGLES);
        let mut largest = vec![0f32; mesh.vertices.len().min(deviations.len())];
        for (&deviation, vertex) in deviations.iter().zip(vertex_of) {
            largest[vertex as usize] = largest[vertex as usize].max(deviation);
        }
        let place = |point| placing.transform_point3(point).as_vec3().to_array();
        let vertices = mesh.points().map(place).collect();
        Self { vertices, triangles: mesh.triangles, deviations: largest }
    }
}

impl DisplayOverlay {
    /// Aligns two models, and measures how far each is from the other.
    pub fn of(a: ReadModel, b: ReadModel) -> Result<Self> {
        let unit = b.scene.unit.in_millimetres();
        let Overlay { comparison, meshes: [a, b], deviations: [of_a, of_b] } = overlay(a, b)?;
        let placing = centring(&b, unit);
        let meshes = [
            DisplayMesh::placed(a, placing * comparison.transform, &of_a),
            DisplayMesh::placed(b, placing, &of_b),
        ];
        Ok(Self { comparison, meshes })
    }
}

fn centring(mesh: &Mesh, unit: f64) -> DAffine3 {
    let middle = mesh.origin + mesh.bounds().centre().as_dvec3();
    DAffine3::from_scale(DVec3::splat(unit)) * DAffine3::from_translation(-middle)
}
