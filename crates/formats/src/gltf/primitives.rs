//! The faces of glTF's meshes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use akin3d_mesh::Bounds;
use glam::{DVec3, Vec3};

use super::buffers::Buffers;
use super::draco;
use super::schema::{Accessor, Draco, Primitive, item};
use crate::precision::Precision;
use crate::scalar::Scalar;
use crate::scene_graph::SceneGraph;
use crate::surface::{Faces, Points};
use crate::{Error, limits};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

impl Primitive {
    /// The accessor of its positions, unless it is points or lines.
    pub fn surface(&self) -> Option<usize> {
        self.attributes.position.filter(|_| matches!(self.mode, None | Some(TRIANGLES..=FAN)))
    }
}

pub(super) struct Primitives<'a> {
    buffers: &'a Buffers<'a>,
    /// The points of each accessor, kept while primitives that use it are still to come.
    points: HashMap<usize, Vec<DVec3>>,
    uses_left: HashMap<usize, usize>,
}

impl<'a> Primitives<'a> {
    /// Refuses at once if the `primitives` that will be read claim too many triangles.
    pub fn new<'p>(
        buffers: &'a Buffers<'a>,
        primitives: impl Iterator<Item = &'p Primitive>,
    ) -> Result<Self, Error> {
        let (mut uses_left, mut triangles) = (HashMap::new(), 0u64);
        for primitive in primitives {
            let Some(positions) = primitive.surface() else { continue };
            *uses_left.entry(positions).or_default() += 1;
            let corners = primitive.indices.unwrap_or(positions);
            let corners = item(&buffers.document.accessors, corners, "accessor")?.count as u64;
            let per_triangle = if primitive.mode > Some(TRIANGLES) { 1 } else { 3 };
            triangles = triangles.saturating_add(corners / per_triangle);
        }
        limits::check_triangles(triangles)?;
        Ok(Self { buffers, points: HashMap::new(), uses_left })
    }

    pub fn fill(
        &mut self,
        tree: &mut SceneGraph,
        node: usize,
        primitive: &Primitive,
    ) -> Result<(), Error> {
        let Some(positions) = primitive.surface() else { return Ok(()) };
        let accessor = item(&self.buffers.document.accessors, positions, "accessor")?;
        if let Some(packing) = &primitive.extensions.draco {
            return self.fill_from_draco(tree, node, packing, accessor);
        }
        let uses_left = self.uses_left.entry(positions).and_modify(|left| *left -= 1);
        let is_last_use = *uses_left.or_default() == 0;
        let points = match self.points.entry(positions) {
            Entry::Occupied(known) => Points::Shared(known.into_mut()),
            Entry::Vacant(_) if is_last_use && accessor.scalar()? == Scalar::F32 => {
                Points::Own(self.buffers.read(positions, |point| DVec3::from(point).as_vec3())?)
            }
            Entry::Vacant(new) => {
                Points::Shared(new.insert(self.buffers.read(positions, DVec3::from)?))
            }
        };
        let mut corners = match primitive.indices {
            Some(indices) => self.buffers.indices(indices)?,
            None => (0..accessor.count as u32).collect(),
        };
        let mut faces = Faces::default();
        match primitive.mode {
            Some(STRIP) => faces.strip(&corners),
            Some(FAN) => faces.fan(&corners),
            _ => {
                corners.truncate(corners.len() / 3 * 3);
                corners.shrink_to_fit();
                faces.triangles = bytemuck::cast_vec(corners);
            }
        }
        tree.fill(node, faces, points, precision(accessor)?)?;
        if is_last_use {
            self.points.remove(&positions);
        }
        Ok(())
    }

    fn fill_from_draco(
        &self,
        tree: &mut SceneGraph,
        node: usize,
        packing: &Draco,
        accessor: &Accessor,
    ) -> Result<(), Error> {
        let id = packing.attributes.position.map_or(u32::MAX, |id| id as u32);
        let mut faces = Faces::default();
        let coordinates;
        (coordinates, faces.triangles) =
            draco::decode(self.buffers.view(packing.buffer_view)?.0, id)?;
        let stored: &[Vec3] = bytemuck::cast_slice(&coordinates);
        let step = accessor.step()?;
        let points: Vec<_> = stored.iter().map(|point| point.as_dvec3() * step).collect();
        // Encoders quantise positions to 14 bits unless they are told otherwise.
        let range = f64::from(Bounds::around(stored).size().max_element()) * step;
        let grid = if range.is_finite() { range / f64::from(1 << 14) } else { 0.0 };
        tree.fill(node, faces, &points, Precision::Step(grid))
    }
}

fn precision(accessor: &Accessor) -> Result<Precision, Error> {
    Ok(match accessor.scalar()? {
        Scalar::F32 | Scalar::F64 => Precision::Float,
        _ => Precision::Step(accessor.step()?),
    })
}
