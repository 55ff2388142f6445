//! A mesh prepared for any number of comparisons.

use std::sync::OnceLock;

use akin3d_mesh::glam::{DAffine3, DMat3, DVec3, Vec3, Vec3A};
use akin3d_mesh::{Mesh, Moments, Scene, principal_axes};
use rayon::prelude::*;

use crate::sphere::{enclosing_diameter, greatest};
use crate::tree::Tree;
use crate::weld::weld;
use crate::{Precision, Signature, strays};

const AREA_SAMPLES: usize = 48;
const VERTEX_SAMPLES: usize = 24;

/// Why a model cannot be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is nothing to align.
    #[error("its triangles have no area, so there is no surface to compare")]
    NoArea,
    /// A verdict on what is left could be wrong about the whole.
    #[error(
        "some of it could not be read or meshed, so no verdict on its shape would be sure; \
         export it as a mesh and compare that"
    )]
    Partial,
}

/// A surface with its centroid at zero, its principal axes along x, y and z, and a radius of
/// gyration of 1.
pub struct Surface {
    /// Welded, and without the vertices that only triangles with no area use.
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) area: f64,
    pub(crate) diameter: f64,
    /// The variances along the axes, which sum to 1.
    pub(crate) variances: Vec3,
    /// The length of 1 in millimetres.
    pub(crate) millimetres: f64,
    pub(crate) rounding: f64,
    pub(crate) meshing: f64,
    /// Twice the volume over the area, which is a sheet's thickness; 0 if the surface is open.
    pub(crate) wall: f64,
    /// The [`strays::lengths`] of the triangles that are left out for lying very far off.
    pub(crate) strays: Vec<f64>,
    /// From the file's coordinates to these.
    pub(crate) from_file: DAffine3,
    mesh: Mesh,
    signature: Signature,
    tree: OnceLock<Tree>,
    samples: OnceLock<Vec<Vec3A>>,
}

impl Surface {
    /// Everything that `scene` shows.
    pub fn of(scene: Scene) -> Result<Self, Error> {
        if scene.partial {
            return Err(Error::Partial);
        }
        let precision = Precision::of(&scene);
        Self::new(&scene.into_mesh(), precision)
    }

    /// One mesh, whose numbers `precision` describes.
    pub fn new(mesh: &Mesh, precision: Precision) -> Result<Self, Error> {
        let moments = Moments::of(mesh).ok_or(Error::NoArea)?;
        let split = strays::split_off(mesh, moments.area);
        let (mesh, strays, moments) = match &split {
            Some((body, strays)) => (body, &strays[..], Moments::of(body).ok_or(Error::NoArea)?),
            None => (mesh, &[][..], moments),
        };
        let signature = Signature::of_body(mesh, &moments, precision).ok_or(Error::NoArea)?;
        let (variances, axes) = principal_axes(moments.covariance);
        let radius = variances.element_sum().sqrt();
        let axes = DMat3::from_cols(axes.x_axis, axes.y_axis, axes.x_axis.cross(axes.y_axis));
        let linear = axes.transpose() / radius;
        let from_file = DAffine3::from_mat3(linear)
            * DAffine3::from_translation(-mesh.origin - moments.centroid);

        let mut mesh = weld(mesh);
        mesh.origin = DVec3::ZERO;
        for vertex in &mut mesh.vertices {
            *vertex = (linear * (vertex.as_dvec3() - moments.centroid)).as_vec3();
        }
        let mut solid = vec![false; mesh.vertices.len()];
        for (triangle, corners) in mesh.triangles.iter().zip(mesh.corners()) {
            if has_area(corners.map(Vec3::to_vec3a)) {
                triangle.iter().for_each(|&index| solid[index as usize] = true);
            }
        }
        let vertices: Vec<Vec3> =
            mesh.vertices.iter().zip(solid).filter_map(|(&v, solid)| solid.then_some(v)).collect();
        if vertices.is_empty() {
            return Err(Error::NoArea);
        }
        Ok(Self {
            area: moments.area / (radius * radius),
            diameter: enclosing_diameter(&vertices),
            variances: (variances / (radius * radius)).as_vec3(),
            millimetres: radius * precision.unit,
            rounding: precision.rounding / radius,
            meshing: precision.meshing / radius,
            wall: mean_wall(&mesh),
            strays: strays::lengths(strays, moments.centroid).map(|it| it / radius).collect(),
            from_file,
            vertices,
            mesh,
            signature,
            tree: OnceLock::new(),
            samples: OnceLock::new(),
        })
    }

    /// The numbers that shortlist it.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.mesh.triangles.len()
    }

    /// How far each vertex of `mesh` is from this surface, as a share of this surface's diameter.
    ///
    /// `transform` takes the mesh into the coordinates of this surface's file.
    pub fn distances(&self, mesh: &Mesh, transform: DAffine3) -> Vec<f32> {
        let (tree, map) = (self.tree(), self.from_file * transform);
        let distance = |hint: &mut usize, vertex: &Vec3| {
            let point = map.transform_point3(mesh.origin + vertex.as_dvec3()).as_vec3a();
            tree.distance(point, 1e-6, hint) / self.diameter as f32
        };
        mesh.vertices.par_iter().with_min_len(4096).map_init(|| 0, distance).collect()
    }

    pub(crate) fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(&self.mesh))
    }

    /// A few points that stand for the surface: its extremes, then a spread of vertices, which
    /// crowd where the detail is, then points spread by area.
    pub(crate) fn samples(&self) -> &[Vec3A] {
        self.samples.get_or_init(|| {
            let directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let extremes = directions.map(|way| greatest(&self.vertices, |vertex| vertex.dot(way)));
            let count = self.vertices.len();
            let spread = (0..VERTEX_SAMPLES.min(count))
                .map(|index| self.vertices[(golden(index) * count as f32) as usize % count]);
            let mut samples: Vec<Vec3A> = extremes.chain(spread).map(Vec3A::from).collect();
            let (mut taken, mut due) = (0, 0.5);
            for [a, b, c] in self.tree().triangles() {
                due += f64::from((b - a).cross(c - a).length()) / 2.0 / self.area
                    * AREA_SAMPLES as f64;
                while taken < due as usize {
                    taken += 1;
                    samples.push(a.lerp(b.lerp(c, golden(taken * taken)), golden(taken).sqrt()));
                }
            }
            samples
        })
    }
}

fn mean_wall(mesh: &Mesh) -> f64 {
    let (mut volume, mut area, mut opening) = (0.0, 0.0, DVec3::ZERO);
    for corners in mesh.corners() {
        let [a, b, c] = corners.map(DVec3::from);
        let normal = (b - a).cross(c - a) / 2.0;
        volume += normal.dot(a) / 3.0;
        area += normal.length();
        opening += normal;
    }
    if opening.length() < 1e-3 * area { 2.0 * volume.abs() / area } else { 0.0 }
}

/// A sequence that fills 0 to 1 evenly.
fn golden(index: usize) -> f32 {
    (index as f32 * 0.618_034).fract()
}

/// Exporters drop triangles with no area at will, so those need no counterpart.
pub(crate) fn has_area([a, b, c]: [Vec3A; 3]) -> bool {
    const LEAST_HEIGHT: f32 = 2e-6;
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length_squared() > LEAST_HEIGHT * LEAST_HEIGHT * longest
}
