//! Faces as a file lists them, and the checks that turn them into sound meshes.

use akin3d_mesh::{Mesh, Part, Placement, Scene};
use glam::{DAffine3, DVec3};

use crate::{Error, error::POINT_CLOUD, limits, polygon::Triangulator, precision::Precision};

/// Larger coordinates count as infinite: their squares would overflow a single.
pub(crate) const LARGEST: f64 = 1e18;

/// Faces whose indices are not checked yet. Polygons wait until the points are all known.
#[derive(Default)]
pub(crate) struct Faces {
    pub triangles: Vec<[u32; 3]>,
    polygon_corners: Vec<u32>,
    polygon_sizes: Vec<u32>,
}

impl Faces {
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
        if corners.iter().any(|&corner| corner as usize >= points.len()) {
            return Err(no_vertex(points));
        }
        let holes = starts.get(1..).unwrap_or_default();
        Triangulator::default().cut(points, &corners, holes, &mut self.triangles);
        Ok(())
    }

    /// The mesh over `points`, and whether faces were left out for having no finite place.
    pub fn into_mesh(self, points: &[DVec3]) -> Result<(Mesh, bool), Error> {
        let Self { mut triangles, polygon_corners, polygon_sizes } = self;
        let cut = polygon_corners.len() - 2 * polygon_sizes.len();
        limits::check_triangles((triangles.len() + cut) as u64)?;
        let indices = triangles.as_flattened().iter().chain(&polygon_corners);
        let (low, high) = indices.fold((u32::MAX, 0), |(low, high), &i| (low.min(i), high.max(i)));
        if low > high {
            return Ok((Mesh::default(), false));
        }
        let used = points.get(low as usize..=high as usize).ok_or_else(|| no_vertex(points))?;

        triangles.reserve_exact(cut);
        let (mut triangulator, mut corners) = (Triangulator::default(), &polygon_corners[..]);
        for size in polygon_sizes {
            let polygon;
            (polygon, corners) = corners.split_at(size as usize);
            triangulator.cut(points, polygon, &[], &mut triangles);
        }
        drop(polygon_corners);

        // The work must follow this part's size, though many parts may share one list of points.
        let indices = triangles.as_flattened_mut();
        if used.len() > 4 * indices.len() {
            let mut kept = indices.to_vec();
            kept.sort_unstable();
            kept.dedup();
            indices.iter_mut().for_each(|i| *i = kept.partition_point(|k| k < i) as u32);
            let used: Vec<_> = kept.iter().map(|&index| points[index as usize]).collect();
            return Ok(finite_mesh(&used, triangles));
        }
        if low > 0 {
            indices.iter_mut().for_each(|index| *index -= low);
        }
        Ok(finite_mesh(used, triangles))
    }
}

fn no_vertex(points: &[DVec3]) -> Error {
    Error::damaged(format!("a face has a vertex index out of range ({} vertices)", points.len()))
}

fn finite_mesh(points: &[DVec3], mut triangles: Vec<[u32; 3]>) -> (Mesh, bool) {
    let finite = |point: &DVec3| point.abs().cmplt(DVec3::splat(LARGEST)).all();
    let listed = triangles.len();
    if !points.iter().all(finite) {
        triangles.retain(|triangle| triangle.iter().all(|&index| finite(&points[index as usize])));
    }
    let partial = triangles.len() < listed;
    (Mesh::from_points(points, triangles), partial)
}

/// The scene of a format that has named groups of faces over one list of points, and no transforms.
pub(crate) fn scene(
    points: &[DVec3],
    groups: impl IntoIterator<Item = (String, Faces)>,
    precision: Precision,
) -> Result<Scene, Error> {
    let mut scene = Scene::default();
    for (name, faces) in groups {
        let (mesh, partial) = faces.into_mesh(points)?;
        scene.partial |= partial;
        if !mesh.triangles.is_empty() {
            scene.rounding = scene.rounding.max(precision.rounding(&mesh));
            let part = scene.parts.len();
            scene.placements.push(Placement { part, transform: DAffine3::IDENTITY });
            scene.parts.push(Part { name, mesh });
        }
    }
    limits::check_triangles(scene.triangle_count())?;
    if scene.parts.is_empty() && !scene.partial && !points.is_empty() {
        return Err(POINT_CLOUD);
    }
    Ok(scene)
}
