//! Distances from a point to four triangles at once.

use std::ops::Sub;

use akin3d_mesh::glam::{Vec3A, Vec4};

/// Four vectors, a coordinate to a register.
#[derive(Clone, Copy, Default)]
pub struct Wide(pub [Vec4; 3]);

impl Wide {
    pub fn new(lanes: [Vec3A; 4]) -> Self {
        Self([0, 1, 2].map(|axis| Vec4::from_array(lanes.map(|lane| lane[axis]))))
    }

    #[inline(always)]
    pub fn splat(point: Vec3A) -> Self {
        Self([Vec4::splat(point.x), Vec4::splat(point.y), Vec4::splat(point.z)])
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Vec4 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub fn squared(self) -> Vec4 {
        self.dot(self)
    }

    /// Combines the two, coordinate by coordinate.
    #[inline(always)]
    pub fn with(self, other: Self, combine: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([combine(a, x), combine(b, y), combine(c, z)])
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline(always)]
    fn times(self, factor: Vec4) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.with(other, Vec4::sub)
    }
}

/// Four triangles.
pub struct Packet {
    corners: [Wide; 3],
    /// Of unit length, or zero for a triangle so thin that its edges stand for it.
    normals: Wide,
}

impl Packet {
    pub fn new(triangles: [[Vec3A; 3]; 4]) -> Self {
        let normal = |corners: [Vec3A; 3]| {
            // Single precision would tilt the normal of a sliver.
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            let (normal, side) =
                ((b - a).cross(c - a), a.distance_squared(b) + a.distance_squared(c));
            let is_line = normal.length_squared() <= 1e-12 * side;
            if is_line { Vec3A::ZERO } else { normal.normalize().as_vec3a() }
        };
        Self {
            corners: [0, 1, 2].map(|corner| Wide::new(triangles.map(|corners| corners[corner]))),
            normals: Wide::new(triangles.map(normal)),
        }
    }

    #[inline]
    pub fn triangle(&self, lane: usize) -> [Vec3A; 3] {
        [self.corners[0].lane(lane), self.corners[1].lane(lane), self.corners[2].lane(lane)]
    }

    pub fn normal(&self, lane: usize) -> Vec3A {
        self.normals.lane(lane)
    }

    /// For one edge of each triangle: the way from it to `point`, and a number that is positive if
    /// the point is on the triangle's side of it.
    #[inline(always)]
    fn edge(&self, point: Wide, start: usize) -> (Wide, Vec4) {
        let along = self.corners[(start + 1) % 3] - self.corners[start];
        let offset = point - self.corners[start];
        let share = offset.dot(along) / (along.dot(along) + f32::MIN_POSITIVE);
        let away = offset - along.times(share.max(Vec4::ZERO).min(Vec4::ONE));
        (away, along.cross(offset).dot(self.normals))
    }

    #[inline(always)]
    pub fn distances_squared(&self, point: Wide) -> Vec4 {
        let [(u, side_u), (v, side_v), (w, side_w)] =
            [self.edge(point, 0), self.edge(point, 1), self.edge(point, 2)];
        let height = (point - self.corners[0]).dot(self.normals);
        let above = side_u.min(side_v).min(side_w).cmpgt(Vec4::ZERO);
        Vec4::select(above, height * height, u.dot(u).min(v.dot(v)).min(w.dot(w)))
    }

    /// The lane of the triangle nearest to `point`.
    pub fn nearest(&self, point: Vec3A) -> usize {
        self.distances_squared(Wide::splat(point)).min_position()
    }

    /// The way to `point` from the nearest point of one triangle.
    pub fn offset(&self, point: Vec3A, lane: usize) -> Vec3A {
        let edges = [0, 1, 2].map(|start| self.edge(Wide::splat(point), start));
        if edges.iter().all(|(_, side)| side[lane] > 0.0) {
            return self.normal(lane) * self.normal(lane).dot(point - self.corners[0].lane(lane));
        }
        let shorter =
            |a: Vec3A, b: Vec3A| if a.length_squared() <= b.length_squared() { a } else { b };
        let [u, v, w] = edges.map(|(away, _)| away.lane(lane));
        shorter(shorter(u, v), w)
    }
}
