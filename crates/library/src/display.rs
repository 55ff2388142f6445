//! Meshes as a viewer needs them: upright, in millimetres, about the origin, and light enough to draw.

use akin3d_align::{CompareOptions, Comparison, Painted, paint};
use akin3d_describe::{Simplified, simplify};
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_mesh::{Mesh, Orientation, Up};
use akin3d_model::{Observer, ReadModel, Result};

use crate::compare::{check_options, compare_surfaces, surfaces};

/// Few enough to turn smoothly without a graphics card.
const MAX_TRIANGLES: usize = 250_000;

/// A surface that is ready to draw.
#[derive(Clone, Debug)]
pub struct DisplayMesh {
    /// In millimetres from the middle of the model's box, with z up.
    pub vertices: Vec<[f32; 3]>,
    /// A wire too thin for a reduced mesh has triangles `[a, b, b]`, to be drawn as lines.
    pub triangles: Vec<[u32; 3]>,
    /// In an overlay, how many millimetres of material were added at each vertex, or removed if below 0.
    pub depths: Vec<f32>,
}

/// Two models, the first moved onto the second.
#[derive(Clone, Debug)]
pub struct DisplayOverlay {
    /// The verdict and the changes.
    pub comparison: Comparison,
    /// The centre of each change, in the coordinates of the meshes.
    pub places: Vec<[f64; 3]>,
    /// The two surfaces.
    pub meshes: [DisplayMesh; 2],
}

impl DisplayMesh {
    /// All that `model` shows, and the direction in its file that was taken to be up.
    pub fn of(model: ReadModel, known: Orientation) -> (Self, Up) {
        let unit = model.scene.unit.in_millimetres();
        let (mesh, up) = model.into_oriented(known);
        let placing = placing(&mesh, unit, up);
        (Self::placed(mesh, placing, &[]), up)
    }

    fn placed(mesh: Mesh, placing: DAffine3, depths: &[f32]) -> Self {
        let Simplified { mesh, vertex_of } = simplify(mesh, MAX_TRIANGLES);
        let mut deepest = vec![0f32; mesh.vertices.len().min(depths.len())];
        for (&depth, vertex) in depths.iter().zip(vertex_of) {
            if depth.abs() > deepest[vertex as usize].abs() {
                deepest[vertex as usize] = depth;
            }
        }
        let place = |point| placing.transform_point3(point).as_vec3().to_array();
        let vertices = mesh.points().map(place).collect();
        Self { vertices, triangles: mesh.triangles, depths: deepest }
    }
}

impl DisplayOverlay {
    /// Aligns two models and marks what changed. They stand as the second does, of which `known` is said.
    pub fn of(
        [a, b]: [ReadModel; 2],
        known: Orientation,
        options: CompareOptions,
        observer: Observer,
    ) -> Result<Self> {
        check_options(options)?;
        let (unit, is_identical) = (b.scene.unit.in_millimetres(), a.content == b.content);
        let (mesh, up) = b.clone().into_oriented(known);
        let placing = placing(&mesh, unit, up);
        drop(mesh);
        let (a, b) = surfaces((a.path, a.scene), (b.path, b.scene))?;
        let comparison = compare_surfaces([&a, &b], is_identical, options, observer)?;
        let meshes = paint(&a, &b, &comparison, options)
            .map(|Painted { mesh, depths }| DisplayMesh::placed(mesh, placing, &depths));
        let centres = comparison.changes.iter().map(|change| DVec3::from(change.centre) / unit);
        let places = centres.map(|centre| placing.transform_point3(centre).into()).collect();
        Ok(Self { comparison, places, meshes })
    }
}

/// From the coordinates of a file to those of the viewer.
fn placing(mesh: &Mesh, unit: f64, up: Up) -> DAffine3 {
    let middle = mesh.origin + mesh.bounds().centre().as_dvec3();
    DAffine3::from_mat3(up.to_z_up() * unit) * DAffine3::from_translation(-middle)
}
