//! What one file holds: named parts and where each is placed.

use glam::DAffine3;

use crate::{Mesh, Up};

/// What a scene's numbers measure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Unit {
    /// The file does not say; it is taken as millimetres.
    #[default]
    Undeclared,
    /// One unit is this many millimetres.
    Millimetres(f64),
}

impl Unit {
    /// The length of one unit in millimetres.
    pub fn in_millimetres(self) -> f64 {
        match self {
            Unit::Undeclared => 1.0,
            Unit::Millimetres(length) => length,
        }
    }
}

/// A mesh that a scene may place any number of times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// The name in the file; empty where it has none.
    pub name: String,
    /// The surface, in the part's own coordinates.
    pub mesh: Mesh,
}

/// One instance of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// An index into the scene's parts.
    pub part: usize,
    /// From the part's coordinates to the scene's.
    pub transform: DAffine3,
}

/// The parts of one file and their placements, with any tree of nodes flattened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The distinct meshes.
    pub parts: Vec<Part>,
    /// Every instance.
    pub placements: Vec<Placement>,
    /// What the coordinates measure.
    pub unit: Unit,
    /// Which way is up, if the file says. The coordinates are left as they are.
    pub up: Option<Up>,
    /// How far the rounding of the file's numbers may have moved a point, in the scene's unit.
    pub rounding: f64,
    /// For exact CAD surfaces, how far the triangles may lie from them; otherwise 0.
    pub meshing_tolerance: f64,
    /// Whether some of the file's faces could not be meshed and are left out.
    pub partial: bool,
    /// The image files that it names, from its own folder. They are no part of its shape.
    pub textures: Vec<String>,
}

impl Scene {
    /// How many triangles the scene shows, every instance counted.
    pub fn triangle_count(&self) -> u64 {
        self.placements
            .iter()
            .map(|placed| self.parts[placed.part].mesh.triangles.len() as u64)
            .sum()
    }

    /// Every instance in one mesh, in the scene's unit.
    pub fn to_mesh(&self) -> Mesh {
        let mut whole = Mesh::default();
        for placed in &self.placements {
            whole.append(&self.parts[placed.part].mesh, placed.transform);
        }
        whole
    }

    /// Like [`Scene::to_mesh`], but a single mesh with the identity transform is not copied.
    pub fn into_mesh(mut self) -> Mesh {
        match self.placements[..] {
            [Placement { part, transform }] if transform == DAffine3::IDENTITY => {
                self.parts.swap_remove(part).mesh
            }
            _ => self.to_mesh(),
        }
    }
}

impl From<Mesh> for Scene {
    fn from(mesh: Mesh) -> Self {
        Self {
            parts: vec![Part { name: String::new(), mesh }],
            placements: vec![Placement { part: 0, transform: DAffine3::IDENTITY }],
            ..Self::default()
        }
    }
}
