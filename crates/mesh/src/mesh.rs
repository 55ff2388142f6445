//! An indexed triangle mesh.

use glam::{DAffine3, DVec3, Vec3};

use crate::{Bounds, steady_origin};

/// Triangles over shared vertices. It may be open, non-manifold or inconsistently wound.
///
/// Every index names a vertex, every vertex is finite, and every vertex is used by a triangle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// What to add to a vertex to get its position. It lets 32-bit vertices hold a small model that
    /// lies far from zero.
    pub origin: DVec3,
    /// Positions relative to `origin`.
    pub vertices: Vec<Vec3>,
    /// Indices into `vertices`, anticlockwise seen from outside where the source says so.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A mesh over `points`, without those that no triangle uses.
    ///
    /// # Panics
    /// If an index is out of range.
    pub fn from_points(points: &[DVec3], triangles: Vec<[u32; 3]>) -> Self {
        let origin = Self::origin_for(&triangles, |index| points[index]);
        let vertices = points.iter().map(|point| (point - origin).as_vec3()).collect();
        let mut mesh = Self { origin, vertices, triangles };
        mesh.drop_unused_vertices();
        mesh
    }

    /// The origin that keeps most detail of `triangles`, whose corners `point` gives.
    pub fn origin_for(triangles: &[[u32; 3]], point: impl Fn(usize) -> DVec3) -> DVec3 {
        let corners = |triangle: usize| triangles[triangle].map(|index| point(index as usize));
        let first = if triangles.is_empty() { DVec3::ZERO } else { corners(0)[0] };
        steady_origin(first, triangles.len(), corners)
    }

    /// `first`, or a typical vertex if `first` is an outlier. Both are relative to the origin.
    pub fn steady(&self, first: Vec3) -> DVec3 {
        steady_origin(first.as_dvec3(), self.triangles.len(), |triangle| {
            self.triangles[triangle].map(|index| self.vertices[index as usize].as_dvec3())
        })
    }

    /// Removes the vertices that no triangle uses; the rest keep their order.
    ///
    /// # Panics
    /// If an index is out of range.
    pub fn drop_unused_vertices(&mut self) {
        let mut used = vec![false; self.vertices.len()];
        for &index in self.triangles.as_flattened() {
            used[index as usize] = true;
        }
        if !used.contains(&false) {
            return;
        }
        let mut kept = 0;
        let mut renumbered = Vec::with_capacity(used.len());
        for (index, used) in used.into_iter().enumerate() {
            renumbered.push(kept as u32);
            self.vertices[kept] = self.vertices[index];
            kept += usize::from(used);
        }
        self.vertices.truncate(kept);
        for index in self.triangles.as_flattened_mut() {
            *index = renumbered[*index as usize];
        }
    }

    /// The three corners of each triangle, relative to the origin.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone + '_ {
        let vertex = |index: u32| self.vertices[index as usize];
        self.triangles.iter().map(move |&[a, b, c]| [vertex(a), vertex(b), vertex(c)])
    }

    /// The position of each vertex, origin included.
    pub fn points(&self) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
        self.vertices.iter().map(|vertex| self.origin + vertex.as_dvec3())
    }

    /// The area of all triangles.
    pub fn area(&self) -> f64 {
        let doubled = self.corners().map(|[a, b, c]| {
            let a = a.as_dvec3();
            (b.as_dvec3() - a).cross(c.as_dvec3() - a).length()
        });
        doubled.sum::<f64>() / 2.0
    }

    /// The box around the vertices, relative to the origin.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(&self.vertices)
    }

    /// Adds `other` under `transform`. A reflection reverses the winding, so outside stays outside.
    pub fn append(&mut self, other: &Mesh, transform: DAffine3) {
        if other.triangles.len() > self.triangles.len() {
            let place = |vertex: DVec3| transform.transform_point3(other.origin + vertex);
            let first = if self.vertices.is_empty() {
                place(other.vertices[0].into())
            } else {
                self.origin
            };
            let origin = steady_origin(first, other.triangles.len(), |triangle| {
                other.triangles[triangle].map(|index| place(other.vertices[index as usize].into()))
            });
            let shift = self.origin - origin;
            self.vertices
                .iter_mut()
                .for_each(|vertex| *vertex = (vertex.as_dvec3() + shift).as_vec3());
            self.origin = origin;
        }
        let (origin, first) = (self.origin, self.vertices.len() as u32);
        self.vertices
            .extend(other.points().map(|p| (transform.transform_point3(p) - origin).as_vec3()));
        let mirrored = transform.matrix3.determinant() < 0.0;
        self.triangles.extend(other.triangles.iter().map(|&[a, b, c]| {
            let wound = if mirrored { [a, c, b] } else { [a, b, c] };
            wound.map(|index| first + index)
        }));
    }

    /// A copy under `transform`.
    pub fn transformed(&self, transform: DAffine3) -> Mesh {
        let mut copy = Mesh::default();
        copy.append(self, transform);
        copy
    }

    /// The same surface with each triangle cut into four.
    pub fn subdivided(&self) -> Mesh {
        let mut vertices = self.vertices.clone();
        let mut triangles = Vec::with_capacity(4 * self.triangles.len());
        for (&[a, b, c], [p, q, r]) in self.triangles.iter().zip(self.corners()) {
            let [ab, bc, ca] = [0, 1, 2].map(|offset| vertices.len() as u32 + offset);
            vertices.extend([p.midpoint(q), q.midpoint(r), r.midpoint(p)]);
            triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        Mesh { origin: self.origin, vertices, triangles }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn far_triangle() -> Mesh {
        let far = DVec3::splat(1e9);
        let points = [DVec3::ZERO, far, far + 0.25 * DVec3::X, far + DVec3::Y];
        Mesh::from_points(&points, vec![[1, 2, 3]])
    }

    #[test]
    fn a_far_model_keeps_its_size_and_loses_its_unused_vertices() {
        let mesh = far_triangle();
        assert_eq!(mesh.area(), 0.125);
        assert_eq!(mesh.bounds().size(), Vec3::new(0.25, 1.0, 0.0));
    }

    #[test]
    fn a_reflection_keeps_the_outside_outside() {
        let mirrored = far_triangle().transformed(DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)));
        let [a, b, c] = mirrored.corners().next().unwrap();
        assert!((b - a).cross(c - a).z > 0.0);
    }

    #[test]
    fn subdivision_keeps_the_area() {
        let fine = far_triangle().subdivided();
        assert_eq!((fine.triangles.len(), fine.area()), (4, 0.125));
    }
}
