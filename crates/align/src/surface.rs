//! A mesh prepared for any number of comparisons.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use akin3d_fingerprint::{Fingerprint, Hinges};
use akin3d_mesh::glam::{DAffine3, DMat3, DVec3, Vec3, Vec3A};
use akin3d_mesh::{Mesh, Moments, Scene, Up, principal_axes, weld, without_doubled_faces};
use rayon::prelude::*;

use crate::bvh::{Bvh, span};
use crate::convex::Convex;
use crate::datums::{self, Frame};
use crate::facets::Facets;
use crate::pose::scale_of;
use crate::samples::{self, Samples};
use crate::signature::{Precision, Signature, tolerance};
use crate::sphere::{enclosing_diameter, greatest};
use crate::strays;
use crate::triangle::has_area;

const AREA_LANDMARKS: usize = 48;
const VERTEX_LANDMARKS: usize = 24;
/// With less of its area flat and square, a model has no axes of its own.
const MIN_FLAT_SHARE: f32 = 0.1;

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
    /// The area of the faces that are left out for being listed twice.
    pub(crate) doubled_area: f64,
    pub(crate) diameter: f64,
    /// The variances along the axes, which sum to 1.
    pub(crate) variances: Vec3,
    /// The length of 1 in millimetres.
    pub(crate) millimetres: f64,
    /// The length of the file's unit in millimetres.
    pub(crate) unit: f64,
    pub(crate) rounding: f64,
    pub(crate) meshing: f64,
    /// Twice the volume over the area, which is a sheet's thickness; 0 if the surface is open.
    pub(crate) wall: f64,
    /// -1 if the triangles are wound inside out, and otherwise 1.
    pub(crate) outward: f32,
    /// The [`strays::lengths`] of the triangles that are left out for lying very far off.
    pub(crate) strays: Vec<f64>,
    /// From the file's coordinates to these.
    pub(crate) from_file: DAffine3,
    /// Which way is up in the file, for pictures.
    pub(crate) up: Up,
    mesh: Mesh,
    signature: Signature,
    is_abandoned: AtomicBool,
    bvh: OnceLock<Bvh>,
    facets: OnceLock<Facets>,
    frames: OnceLock<Vec<Frame>>,
    diagonal: OnceLock<f64>,
    samples: OnceLock<Samples>,
    hinges: OnceLock<Hinges>,
    landmarks: OnceLock<Vec<Vec3A>>,
}

impl Surface {
    /// Everything that `scene` shows.
    pub fn of(scene: Scene) -> Result<Self, Error> {
        if scene.partial {
            return Err(Error::Partial);
        }
        let (precision, up) = (Precision::of(&scene), scene.up.unwrap_or_default());
        Ok(Self { up, ..Self::new(&scene.into_mesh(), precision)? })
    }

    /// One mesh, whose numbers `precision` describes.
    pub fn new(mesh: &Mesh, precision: Precision) -> Result<Self, Error> {
        let listed = mesh;
        let distinct = without_doubled_faces(mesh);
        let mesh = distinct.as_ref().unwrap_or(mesh);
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
        // A face with two corners in one place is a line in every copy. One with three corners in a
        // row stays, since rounding may give it some area in another copy, which must then match it.
        mesh.triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
            [a - b, b - c, c - a].iter().all(|side| side.length_squared() > 1e-14)
        });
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
        let (wall, is_closed) = mean_wall(&mesh);
        Ok(Self {
            area: moments.area / (radius * radius),
            doubled_area: distinct.as_ref().map_or(0.0, |it| listed.area() - it.area())
                / (radius * radius),
            diameter: enclosing_diameter(&vertices),
            variances: (variances / (radius * radius)).as_vec3(),
            millimetres: radius * precision.unit,
            rounding: precision.rounding / radius,
            meshing: precision.meshing / radius,
            wall: if is_closed { wall.abs() } else { 0.0 },
            outward: if wall < 0.0 { -1.0 } else { 1.0 },
            unit: precision.unit,
            strays: strays::lengths(strays, moments.centroid).map(|it| it / radius).collect(),
            from_file,
            up: Up::Z,
            vertices,
            mesh,
            signature,
            is_abandoned: AtomicBool::new(false),
            bvh: OnceLock::new(),
            facets: OnceLock::new(),
            frames: OnceLock::new(),
            diagonal: OnceLock::new(),
            hinges: OnceLock::new(),
            landmarks: OnceLock::new(),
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
        let (bvh, map) = (self.bvh(), self.from_file * transform);
        let distance = |hint: &mut usize, vertex: &Vec3| {
            let point = map.transform_point3(mesh.origin + vertex.as_dvec3()).as_vec3a();
            bvh.distance(point, 1e-6, hint) / self.diameter as f32
        };
        mesh.vertices.par_iter().with_min_len(4096).map_init(|| 0, distance).collect()
    }

    /// Builds now what alignment would build on first use.
    pub(crate) fn prepare(&self) {
        self.diagonal();
        self.samples();
    }

    pub(crate) fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Makes any comparison with this surface end soon, with a result that means nothing.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }

    /// Those of the object in it, since floors and supports are shared by unrelated models.
    pub(crate) fn hinges(&self) -> &Hinges {
        self.hinges
            .get_or_init(|| Hinges::of(&akin3d_litter::object(&self.mesh), Fingerprint::QUERIED))
    }

    pub(crate) fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| Bvh::new(&self.mesh.vertices, &self.mesh.triangles))
    }

    pub(crate) fn facets(&self) -> &Facets {
        self.facets.get_or_init(|| {
            let flatness = tolerance(self.rounding, self.diameter, self.area) as f32;
            Facets::new(self.bvh(), self.mesh.vertices.len(), flatness)
        })
    }

    /// How far meshing may have moved the outline of a triangle.
    pub(crate) fn sag_around(&self, triangle: usize) -> f32 {
        self.facets().sag_around(self.bvh().indices[triangle])
    }

    /// The edges at which flat facets end.
    pub(crate) fn outlines(&self) -> &Bvh {
        self.facets().outlines(&self.mesh.vertices)
    }

    /// The facet of a triangle, if it is a convex fan.
    pub(crate) fn convex_facet(&self, triangle: usize) -> Option<&Convex> {
        self.facets().convex(&self.mesh.vertices, triangle)
    }

    pub(crate) fn samples(&self) -> &Samples {
        self.samples.get_or_init(|| Samples::new(self.bvh()))
    }

    pub(crate) fn frames(&self) -> &[Frame] {
        self.frames.get_or_init(|| datums::frames(self.facets(), self.outward))
    }

    /// The axes of the part's flat faces that are closest to the file's x, y and z, as columns. A
    /// model with few flat faces has the file's own.
    pub(crate) fn part_axes(&self) -> DMat3 {
        let (file, frame) = (self.from_file.matrix3 / scale_of(self.from_file), &self.frames()[0]);
        if frame.flat_share < MIN_FLAT_SHARE {
            return file;
        }
        let mut axes = vec![frame.axes.x_axis, frame.axes.y_axis, frame.axes.z_axis];
        let [z, x] = [file.z_axis, file.x_axis].map(|wanted| {
            axes.sort_by(|a, b| a.dot(wanted).abs().total_cmp(&b.dot(wanted).abs()));
            axes.pop().map_or(wanted, |axis| axis * axis.dot(wanted).signum())
        });
        DMat3::from_cols(x, z.cross(x), z)
    }

    /// The diagonal of the box along the flat faces, or else along the principal axes.
    pub(crate) fn diagonal(&self) -> f64 {
        *self.diagonal.get_or_init(|| {
            let frame = Some(&self.frames()[0]).filter(|it| it.flat_share >= MIN_FLAT_SHARE);
            let turn = frame.map_or(DMat3::IDENTITY, |frame| frame.axes.transpose()).as_mat3();
            let (low, high) = span(self.vertices.iter().map(|vertex| turn * vertex.to_vec3a()));
            low.distance(high).into()
        })
    }

    /// A few points that stand for the surface: its extremes, then a spread of vertices, which
    /// crowd where the detail is, then points spread by area.
    pub(crate) fn landmarks(&self) -> &[Vec3A] {
        self.landmarks.get_or_init(|| {
            let directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let extremes = directions.map(|way| greatest(&self.vertices, |vertex| vertex.dot(way)));
            let step = self.vertices.len().div_ceil(VERTEX_LANDMARKS);
            let vertices = extremes.chain(self.vertices.iter().copied().step_by(step));
            let by_area =
                samples::by_area(self.bvh(), AREA_LANDMARKS).into_iter().map(|it| it.point);
            vertices.map(Vec3A::from).chain(by_area).collect()
        })
    }
}

/// Twice the signed volume over the area, and whether the surface is closed.
fn mean_wall(mesh: &Mesh) -> (f64, bool) {
    let (mut volume, mut area, mut opening) = (0.0, 0.0, DVec3::ZERO);
    for corners in mesh.corners() {
        let [a, b, c] = corners.map(DVec3::from);
        let normal = (b - a).cross(c - a) / 2.0;
        volume += normal.dot(a) / 3.0;
        area += normal.length();
        opening += normal;
    }
    (2.0 * volume / area, opening.length() < 1e-3 * area)
}
