//! Scene graphs, and flattening them into placements within the limits.

use akin3d_mesh::{Mesh, Part, Placement, Scene, Unit};
use glam::{DAffine3, DVec3};

use crate::{
    Error,
    limits::{self, Limit},
    precision::Precision,
    surface::{Faces, LARGEST, Points},
};

/// A node, and the transform from its coordinates to its parent's.
pub(crate) type Child = (usize, DAffine3);

/// Nodes that may have any number of parents.
#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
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

/// What a node becomes when every instance under it is counted.
#[derive(Clone, Copy, Default)]
struct Size {
    triangles: u64,
    placements: u64,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    Under,
    Done(Size),
}

impl Tree {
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
        let mut visits = vec![Visit::NotYet; self.nodes.len()];
        let size = self.measure(root.0, 0, &mut visits)?;
        // A cycle can keep itself out of the root's reach.
        (0..self.nodes.len()).try_for_each(|node| self.measure(node, 0, &mut visits).map(drop))?;
        limits::check_triangles(size.triangles)?;
        if size.placements > limits::PLACEMENTS {
            return Err(Limit::Placements.into());
        }
        // Nodes that show nothing can multiply too.
        let shows = |node: usize| matches!(visits[node], Visit::Done(size) if size.triangles > 0);
        self.nodes.iter_mut().for_each(|node| node.children.retain(|&(child, _)| shows(child)));

        let mut scene = Scene { unit, partial: self.partial, ..Scene::default() };
        let mut parts = vec![None; self.nodes.len()];
        let mut pending = vec![root];
        while let Some((index, transform)) = pending.pop() {
            let node = &mut self.nodes[index];
            pending
                .extend(node.children.iter().rev().map(|&(child, own)| (child, transform * own)));
            if !node.mesh.triangles.is_empty() {
                let (name, mesh) = (std::mem::take(&mut node.name), std::mem::take(&mut node.mesh));
                parts[index] = Some((scene.parts.len(), Precision::magnitude(&mesh)));
                scene.parts.push(Part { name, mesh });
            }
            let Some((part, magnitude)) = parts[index] else { continue };
            let axes = transform.matrix3.to_cols_array_2d().map(|axis| DVec3::from(axis).length());
            let reach = axes.iter().sum::<f64>() * magnitude + transform.translation.length();
            if reach < LARGEST {
                let stretched = node.rounding * DVec3::from(axes).max_element();
                let moved = if transform == DAffine3::IDENTITY { 0.0 } else { reach };
                scene.rounding = scene.rounding.max(stretched + moved * f64::from(f32::EPSILON));
                scene.placements.push(Placement { part, transform });
            } else {
                scene.partial = true;
            }
        }
        Ok(scene)
    }

    fn measure(&self, node: usize, level: usize, visits: &mut [Visit]) -> Result<Size, Error> {
        // A mesh hangs one level below the file's deepest node.
        let too_deep = |depth| level + depth > limits::TREE_DEPTH + 1;
        match visits[node] {
            Visit::Under => return Err(Error::Cycle),
            Visit::Done(size) if !too_deep(size.depth) => return Ok(size),
            Visit::NotYet if !too_deep(0) => visits[node] = Visit::Under,
            _ => return Err(Limit::TreeDepth.into()),
        }
        let triangles = self.nodes[node].mesh.triangles.len() as u64;
        let mut size = Size { triangles, placements: triangles.min(1), depth: 0 };
        for &(child, _) in &self.nodes[node].children {
            let below = self.measure(child, level + 1, visits)?;
            size.triangles = size.triangles.saturating_add(below.triangles);
            size.placements = size.placements.saturating_add(below.placements);
            size.depth = size.depth.max(below.depth + 1);
        }
        visits[node] = Visit::Done(size);
        Ok(size)
    }
}
