//! Scene graphs, and flattening them into placements within the limits.

use std::sync::Mutex;

pub(crate) use akin3d_mesh::instancing::Child;
use akin3d_mesh::{Mesh, Part, Placement, Scene, Unit, instancing};
use glam::{DAffine3, DMat3, DVec3};

use crate::precision::Precision;
use crate::surface::{Faces, MAX_COORDINATE, Points};
use crate::{Error, limits, memory};

/// A few lines of a file can place millions of parts, which no estimate from its size foresees. So
/// threads take turns to list more than this many.
const MANY_PLACEMENTS: usize = 50_000;
static TURN: Mutex<()> = Mutex::new(());

/// A directed acyclic graph of nodes, each of which may have several parents.
#[derive(Default)]
pub(crate) struct SceneGraph {
    nodes: Vec<Node>,
    /// The links, each with its parent, to what the file says is not to be shown.
    hidden: Vec<(usize, Child)>,
    triangles: u64,
    /// Whether some faces are left out.
    pub partial: bool,
}

#[derive(Default)]
struct Node {
    name: String,
    mesh: Mesh,
    rounding: f64,
    children: Vec<Child>,
}

impl SceneGraph {
    /// A new node with nothing in it.
    pub fn add(&mut self) -> usize {
        self.nodes.push(Node::default());
        self.nodes.len() - 1
    }

    /// Names the part that `node` holds, unless it has a name.
    pub fn name(&mut self, node: usize, name: &str) {
        if self.nodes[node].name.is_empty() {
            self.nodes[node].name = name.into();
        }
    }

    pub fn link(&mut self, parent: usize, child: Child) {
        self.nodes[parent].children.push(child);
    }

    /// A hidden child is left out, unless the file shows nothing at all.
    pub fn link_or_hide(&mut self, parent: usize, child: Child, is_shown: bool) {
        if is_shown { self.link(parent, child) } else { self.hidden.push((parent, child)) }
    }

    fn instances(&self, root: Child) -> Result<impl Iterator<Item = Child> + use<>, Error> {
        let shape = |node: &Node| instancing::Node {
            triangles: node.mesh.triangles.len() as u64,
            children: node.children.clone(),
        };
        Ok(instancing::instances(self.nodes.iter().map(shape).collect(), root)?)
    }

    /// Adds faces to the part that `node` holds.
    pub fn fill<'a>(
        &mut self,
        node: usize,
        faces: Faces,
        points: impl Into<Points<'a>>,
        precision: Precision,
    ) -> Result<(), Error> {
        let (mesh, partial) = faces.into_mesh(points.into())?;
        self.partial |= partial;
        self.triangles += mesh.triangles.len() as u64;
        limits::check_triangles(self.triangles)?;
        let node = &mut self.nodes[node];
        node.rounding = node.rounding.max(precision.rounding(&mesh));
        if node.mesh.triangles.is_empty() {
            node.mesh = mesh;
        } else {
            node.mesh.append(&mesh, DAffine3::IDENTITY);
        }
        Ok(())
    }

    /// Every instance under `root`.
    pub fn into_scene(mut self, root: Child, unit: Unit) -> Result<Scene, Error> {
        let mut count = self.instances(root)?.count();
        if count == 0 && !self.hidden.is_empty() {
            std::mem::take(&mut self.hidden).into_iter().for_each(|(to, it)| self.link(to, it));
            count = self.instances(root)?.count();
            self.partial |= count > 0;
        }
        let _turn = (count > MANY_PLACEMENTS).then(|| TURN.lock());
        memory::check_room((count * size_of::<Placement>()) as u64)?;

        let mut scene = Scene { unit, partial: self.partial, ..Scene::default() };
        scene.placements.reserve_exact(count);
        let mut parts = vec![None; self.nodes.len()];
        let mut first_translation = None;
        for (index, transform) in self.instances(root)? {
            let node = &mut self.nodes[index];
            if !node.mesh.triangles.is_empty() {
                let (name, mesh) = (std::mem::take(&mut node.name), std::mem::take(&mut node.mesh));
                parts[index] = Some((scene.parts.len(), Precision::magnitude(&mesh)));
                scene.parts.push(Part { name, mesh });
            }
            let Some((part, magnitude)) = parts[index] else { continue };
            let axes = transform.matrix3.to_cols_array_2d().map(|axis| DVec3::from(axis).length());
            let reach = axes.iter().sum::<f64>() * magnitude + transform.translation.length();
            if reach < MAX_COORDINATE {
                let stretched = node.rounding * DVec3::from(axes).max_element();
                // Rounding a translation that all parts share does not change the shape.
                let is_shared = *first_translation.get_or_insert(transform.translation)
                    == transform.translation;
                let moved = match (is_shared, transform.matrix3 == DMat3::IDENTITY) {
                    (true, true) => 0.0,
                    (true, false) => reach - transform.translation.length(),
                    (false, _) => reach,
                };
                scene.rounding = scene.rounding.max(stretched + moved * f64::from(f32::EPSILON));
                scene.placements.push(Placement { part, transform });
            } else {
                scene.partial = true;
            }
        }
        Ok(scene)
    }
}
