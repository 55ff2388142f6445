//! Tells an object from the litter around it: far specks, a floor, and print supports with their raft.
//!
//! What a model looks like is decided without these, and whether it is a copy with them. Each rule
//! holds however the model is turned or scaled, and is strict, since an object that loses a part of
//! itself is found less well than one that keeps some litter.

mod floor;
mod groups;
mod specks;
mod supports;

use std::borrow::Cow;

use akin3d_mesh::glam::Vec3;
use akin3d_mesh::{Mesh, Moments, weld};

/// Above this many triangles, a mesh is welded only if it has long triangles.
const DENSE: usize = 50_000;
/// A long triangle's side, against the model's radius of gyration.
const LONG: f64 = 0.1;
/// The least share of the area that a floor or supports have.
const MIN_LONG_SHARE: f64 = 0.03;

/// A mesh without its litter.
pub struct Object<'a> {
    /// What is left. It is borrowed if there was no litter.
    pub mesh: Cow<'a, Mesh>,
    /// The moments of what is left.
    pub moments: Moments,
}

impl<'a> Object<'a> {
    /// The object in `mesh`, whose moments are given.
    pub fn of(mesh: &'a Mesh, moments: &Moments) -> Self {
        let mut object = Self { mesh: Cow::Borrowed(mesh), moments: *moments };
        if let Some(litter) = specks::find(mesh, moments) {
            object.remove(&litter);
        }
        if object.mesh.triangles.len() > DENSE && !object.has_long_triangles() {
            return object;
        }
        let welded = weld(&object.mesh);
        if let Some(litter) = floor::find(&welded, object.moments.area).or_else(|| supports::find(&welded)) {
            object.remove(&litter);
            // A speck that lay above a wide floor is far from what stood on it.
            if let Some(litter) = specks::find(&object.mesh, &object.moments) {
                object.remove(&litter);
            }
        }
        object
    }

    fn remove(&mut self, litter: &[bool]) {
        let Mesh { origin, vertices, triangles } = &*self.mesh;
        let kept = triangles.iter().zip(litter).filter_map(|(&it, litter)| (!litter).then_some(it));
        let mut mesh = Mesh { origin: *origin, vertices: vertices.clone(), triangles: kept.collect() };
        mesh.drop_unused_vertices();
        if let Some(moments) = Moments::of(&mesh) {
            *self = Self { mesh: Cow::Owned(mesh), moments };
        }
    }

    fn has_long_triangles(&self) -> bool {
        let covariance = self.moments.covariance;
        let variance = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
        let long = (LONG * LONG * variance) as f32;
        let is_long = |[a, b, c]: &[Vec3; 3]| {
            a.distance_squared(*b) > long || a.distance_squared(*c) > long
        };
        let area: f32 = self.mesh.corners().filter(is_long).map(groups::area).sum();
        f64::from(area) > MIN_LONG_SHARE * self.moments.area
    }
}
