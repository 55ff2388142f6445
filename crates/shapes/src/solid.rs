//! A shape under construction, and the ways to move, repeat and join it. Angles are in degrees.
//!
//! By convention x is forwards, z is up, and the plane of symmetry is y = 0.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DQuat, DVec3, dvec3};

/// Closed parts, wound anticlockwise from outside.
#[derive(Clone, Default)]
pub struct Solid {
    pub points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl Solid {
    /// One closed surface, consistently wound either way round.
    pub fn closed(points: Vec<DVec3>, mut triangles: Vec<[u32; 3]>) -> Self {
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| points[index as usize]);
            a != b && b != c && c != a
        });
        let solid = Self { points, triangles };
        if solid.volume() < 0. { solid.inside_out() } else { solid }
    }

    /// The surface through consecutive rings of `around` points each.
    pub fn skin(points: Vec<DVec3>, around: usize) -> Self {
        let (count, around) = (points.len() as u32, around as u32);
        let quad = |a: u32| {
            let b = a - a % around + (a + 1) % around;
            [[a, b, b + around], [a, b + around, a + around]]
        };
        Self::closed(points, (0..count - around).flat_map(quad).collect())
    }

    pub fn volume(&self) -> f64 {
        let corners = self.triangles.iter().map(|t| t.map(|index| self.points[index as usize]));
        corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.
    }

    fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Moves each point by a map that does not reflect.
    pub fn warped(mut self, map: impl Fn(DVec3) -> DVec3) -> Self {
        self.points.iter_mut().for_each(|point| *point = map(*point));
        self
    }

    pub fn transformed(self, transform: DAffine3) -> Self {
        let moved = self.warped(|point| transform.transform_point3(point));
        if transform.matrix3.determinant() < 0. { moved.inside_out() } else { moved }
    }

    pub fn at(self, x: f64, y: f64, z: f64) -> Self {
        self.warped(|point| point + dvec3(x, y, z))
    }

    pub fn up(self, z: f64) -> Self {
        self.at(0., 0., z)
    }

    pub fn scaled(self, x: f64, y: f64, z: f64) -> Self {
        self.transformed(DAffine3::from_scale(dvec3(x, y, z)))
    }

    pub fn times(self, factor: f64) -> Self {
        self.scaled(factor, factor, factor)
    }

    /// Turns y towards z.
    pub fn roll(self, angle: f64) -> Self {
        self.transformed(DAffine3::from_rotation_x(angle.to_radians()))
    }

    /// Turns z towards x.
    pub fn pitch(self, angle: f64) -> Self {
        self.transformed(DAffine3::from_rotation_y(angle.to_radians()))
    }

    /// Turns x towards y.
    pub fn yaw(self, angle: f64) -> Self {
        self.transformed(DAffine3::from_rotation_z(angle.to_radians()))
    }

    /// Turns z to a unit `direction`.
    pub fn aimed(self, direction: DVec3) -> Self {
        self.transformed(DAffine3::from_quat(DQuat::from_rotation_arc(DVec3::Z, direction)))
    }

    /// The reflection in y = 0.
    pub fn flipped(self) -> Self {
        self.scaled(1., -1., 1.)
    }

    /// This and its reflection in y = 0.
    pub fn pair(self) -> Self {
        self.clone().flipped() + self
    }

    /// This and its reflections in x = 0 and y = 0.
    pub fn four(self) -> Self {
        (self.clone().scaled(-1., 1., 1.) + self).pair()
    }

    /// `count` copies spread evenly about the z axis.
    pub fn ring(self, count: usize) -> Self {
        (0..count).map(|i| self.clone().yaw(360. * i as f64 / count as f64)).sum()
    }

    /// `count` copies spread evenly from here to `span` away.
    pub fn row(self, count: usize, span: [f64; 3]) -> Self {
        let step = DVec3::from(span) / (count.max(2) - 1) as f64;
        (0..count).map(|i| self.clone().warped(|point| point + step * i as f64)).sum()
    }

    /// This, or nothing.
    pub fn when(self, wanted: bool) -> Self {
        if wanted { self } else { Self::default() }
    }

    /// The mesh, centred over the origin and standing on z = 0, whose longest side is `size`.
    pub fn into_mesh(self, size: f64) -> Mesh {
        let low = self.points.iter().copied().fold(DVec3::INFINITY, DVec3::min);
        let high = self.points.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max);
        let (foot, scale) = (low.midpoint(high).with_z(low.z), size / (high - low).max_element());
        self.warped(|point| (point - foot) * scale).in_place()
    }

    /// The mesh, where the solid lies and at its size.
    pub fn in_place(self) -> Mesh {
        Mesh::from_points(&self.points, self.triangles)
    }
}

impl AddAssign for Solid {
    fn add_assign(&mut self, other: Self) {
        let first = self.points.len() as u32;
        self.points.extend(other.points);
        self.triangles.extend(other.triangles.iter().map(|t| t.map(|index| first + index)));
    }
}

impl Add for Solid {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Solid {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
