//! Faces as a file lists them, and the checks that turn them into sound meshes.

use std::borrow::Cow;

use akin3d_mesh::{Mesh, Part, Placement, Scene};
use glam::{DAffine3, DVec3, Vec3};

use crate::polygon::Triangulator;
use crate::precision::Precision;
use crate::{Error, huge_pages, limits};

/// Larger coordinates count as infinite: their squares would overflow an `f32`.
pub const MAX_COORDINATE: f64 = 1e18;

/// What the indices of faces refer to.
pub(crate) enum Points<'a> {
    /// Points that other parts may use too.
    Shared(&'a [DVec3]),
    /// `f32` points that only one part uses, which become its vertices without a copy.
    Own(Vec<Vec3>),
}

impl<'a> From<&'a Vec<DVec3>> for Points<'a> {
    fn from(points: &'a Vec<DVec3>) -> Self {
        Self::Shared(points)
    }
}

/// Faces whose indices are not checked yet. Polygons wait until the points are all known.
#[derive(Default)]
pub(crate) struct Faces {
    pub triangles: Vec<[u32; 3]>,
    polygon_corners: Vec<u32>,
    polygon_sizes: Vec<u32>,
}

impl Faces {
    pub fn with_capacity(triangles: usize) -> Self {
        Self { triangles: huge_pages::vec_for(triangles), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.polygon_sizes.is_empty()
    }

    /// Adds a face. One of fewer than three corners is a point or a line, and is passed over.
    #[inline(always)]
    pub fn polygon(&mut self, corners: &[u32]) {
        match *corners {
            [] | [_] | [_, _] => {}
            [a, b, c] => self.triangles.push([a, b, c]),
            _ => {
                self.polygon_corners.extend_from_slice(corners);
                self.polygon_sizes.push(corners.len() as u32);
            }
        }
    }

    /// Adds a strip, without the repeated corners that only stitch strips together.
    pub fn strip(&mut self, corners: &[u32]) {
        for (step, &[a, b, c]) in corners.array_windows().enumerate() {
            if a != b && b != c && a != c {
                self.triangles.push(if step % 2 == 0 { [a, b, c] } else { [b, a, c] });
            }
        }
    }

    pub fn fan(&mut self, corners: &[u32]) {
        if let Some((&apex, rim)) = corners.split_first() {
            self.triangles.extend(rim.array_windows().map(|&[b, c]| [apex, b, c]));
        }
    }

    /// Adds a polygon whose first ring is its outline.
    pub fn polygon_with_holes(
        &mut self,
        points: &[DVec3],
        rings: &[Vec<u32>],
    ) -> Result<(), Error> {
        let (mut corners, mut starts) = (Vec::new(), Vec::new());
        for ring in rings.iter().filter(|ring| ring.len() >= 3) {
            starts.push(corners.len() as u32);
            corners.extend_from_slice(ring);
        }
        check_indices(&corners, points.len())?;
        let holes = starts.get(1..).unwrap_or_default();
        Triangulator::default().cut(points, &corners, holes, &mut self.triangles);
        Ok(())
    }

    /// The mesh over `points`, and whether faces were dropped for coordinates that are not finite.
    pub fn into_mesh(self, points: Points) -> Result<(Mesh, bool), Error> {
        let mut vertices = match points {
            Points::Shared(points) => return self.over(points),
            Points::Own(vertices) => vertices,
        };
        let coordinates = bytemuck::cast_slice::<_, f32>(&vertices).iter();
        let finite = coordinates.fold(true, |all, c| all & (c.abs() < MAX_COORDINATE as f32));
        if !finite || !self.polygon_sizes.is_empty() {
            return self.over(&huge_pages::collect(vertices.into_iter().map(DVec3::from)));
        }
        limits::check_triangles(self.triangles.len() as u64)?;
        check_indices(self.triangles.as_flattened(), vertices.len())?;
        let origin = Mesh::origin_for(&self.triangles, |index| vertices[index].into()).as_vec3();
        vertices.iter_mut().for_each(|vertex| *vertex -= origin);
        let mut mesh = Mesh { origin: origin.into(), vertices, triangles: self.triangles };
        mesh.drop_unused_vertices();
        Ok((mesh, false))
    }

    fn over(self, points: &[DVec3]) -> Result<(Mesh, bool), Error> {
        let Self { mut triangles, polygon_corners, polygon_sizes } = self;
        let cut = polygon_corners.len() - 2 * polygon_sizes.len();
        limits::check_triangles((triangles.len() + cut) as u64)?;
        check_indices(triangles.as_flattened(), points.len())?;
        check_indices(&polygon_corners, points.len())?;

        triangles.reserve_exact(cut);
        let (mut triangulator, mut corners) = (Triangulator::default(), &polygon_corners[..]);
        for size in polygon_sizes {
            let polygon;
            (polygon, corners) = corners.split_at(size as usize);
            triangulator.cut(points, polygon, &[], &mut triangles);
        }
        drop(polygon_corners);

        // Many parts may share one list of points, so the work must scale with this part alone.
        let indices = triangles.as_flattened_mut();
        if points.len() > indices.len() {
            let used = own_points(indices, points);
            return Ok(finite_mesh(&used, triangles));
        }
        Ok(finite_mesh(points, triangles))
    }
}

fn check_indices(indices: &[u32], points: usize) -> Result<(), Error> {
    let count = u32::try_from(points).unwrap_or(u32::MAX);
    // With no early exit, the loop is vectorised.
    if indices.iter().fold(false, |outside, &index| outside | (index >= count)) {
        let cause = format!("a face has a vertex index out of range ({count} vertices)");
        return Err(Error::Damaged(cause));
    }
    Ok(())
}

/// A small subset of `points` that includes all those in `indices`, which are renumbered to match.
fn own_points<'a>(indices: &mut [u32], points: &'a [DVec3]) -> Cow<'a, [DVec3]> {
    let (Some(&low), Some(&high)) = (indices.iter().min(), indices.iter().max()) else {
        return Cow::default();
    };
    if (high - low) as usize <= 4 * indices.len() {
        indices.iter_mut().for_each(|index| *index -= low);
        return points[low as usize..=high as usize].into();
    }
    let mut kept = indices.to_vec();
    kept.sort_unstable();
    kept.dedup();
    indices.iter_mut().for_each(|index| *index = kept.partition_point(|k| k < index) as u32);
    kept.iter().map(|&index| points[index as usize]).collect()
}

fn finite_mesh(points: &[DVec3], mut triangles: Vec<[u32; 3]>) -> (Mesh, bool) {
    let finite = |coordinates: &[f64]| {
        coordinates.iter().fold(true, |all, c| all & (c.abs() < MAX_COORDINATE))
    };
    let listed = triangles.len();
    if !finite(bytemuck::cast_slice(points)) {
        triangles.retain(|triangle| {
            triangle.iter().all(|&index| finite(points[index as usize].as_ref()))
        });
    }
    let partial = triangles.len() < listed;
    triangles.shrink_to_fit();
    let origin = Mesh::origin_for(&triangles, |index| points[index]);
    let vertices = huge_pages::collect(points.iter().map(|point| (point - origin).as_vec3()));
    let mut mesh = Mesh { origin, vertices, triangles };
    mesh.drop_unused_vertices();
    (mesh, partial)
}

/// The mesh of polygons that come from no file. They are cut and checked as a file's are.
pub fn mesh_of_polygons<'a>(
    points: &[DVec3],
    polygons: impl Iterator<Item = &'a [u32]>,
) -> Result<Mesh, Error> {
    let mut faces = Faces::default();
    polygons.for_each(|corners| faces.polygon(corners));
    Ok(faces.over(points)?.0)
}

/// The scene of a format that has named groups of faces over one list of points, and no transforms.
pub(crate) fn scene(
    points: &[DVec3],
    groups: impl IntoIterator<Item = (String, Faces)>,
    precision: Precision,
) -> Result<Scene, Error> {
    let parts = groups.into_iter().map(|(name, faces)| {
        faces.over(points).map(|(mesh, partial)| (Part { name, mesh }, partial))
    });
    let scene = side_by_side(parts, precision)?;
    if scene.parts.is_empty() && !scene.partial && !points.is_empty() {
        return Err(Error::PointCloud);
    }
    Ok(scene)
}

/// A scene that places each part once, untransformed. Each part's flag says whether it is partial.
pub(crate) fn side_by_side(
    parts: impl Iterator<Item = Result<(Part, bool), Error>>,
    precision: Precision,
) -> Result<Scene, Error> {
    let mut scene = Scene::default();
    for part in parts {
        let (part, partial) = part?;
        scene.partial |= partial;
        if !part.mesh.triangles.is_empty() {
            scene.rounding = scene.rounding.max(precision.rounding(&part.mesh));
            let transform = DAffine3::IDENTITY;
            scene.placements.push(Placement { part: scene.parts.len(), transform });
            scene.parts.push(part);
        }
    }
    limits::check_triangles(scene.triangle_count())?;
    Ok(scene)
}
