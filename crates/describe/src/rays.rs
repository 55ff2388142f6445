//! The farthest hit of rays from the centroid, found by drawing the six faces of a cube map.

use akin3d_mesh::glam::{Vec3, Vec3Swizzles};

use crate::pose::Posed;
use crate::raster::{Canvas, Pixel};

const SIDE: usize = 48;
const FACES: usize = 6;

/// Where one ray last meets the surface; all zero where it never does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hit {
    pub distance: f32,
    /// The absolute cosine between the ray and the normal there.
    pub cosine: f32,
}

pub struct Rays {
    faces: [Vec<Pixel>; FACES],
    /// No point is farther from the centroid.
    radius: f32,
    unit: f32,
}

/// The face of the cube that a direction passes through.
pub fn face_of(direction: Vec3) -> usize {
    let axis = direction.abs().max_position();
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// `point` in the frame whose z axis passes through the middle of `face`.
pub fn seen_through(face: usize, point: Vec3) -> Vec3 {
    let turned = [point.yzx(), point.zxy(), point][face / 2];
    if face.is_multiple_of(2) { turned } else { -turned }
}

/// Pixel coordinates, and 1/z as the depth, since that is linear on the screen.
fn on_screen(point: Vec3) -> Vec3 {
    let depth = point.z.max(1e-4).recip();
    ((point.xy() * depth + 1.0) * (SIDE as f32 / 2.0)).extend(depth)
}

impl Rays {
    /// Distances will be in multiples of `unit`.
    pub fn cast(posed: &Posed, unit: f32) -> Self {
        let mesh = &posed.mesh;
        let radius = mesh.vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max);
        let vertex_faces: Vec<usize> =
            mesh.vertices.iter().map(|&vertex| face_of(vertex)).collect();
        let mut lists: [Vec<([Vec3; 3], f32)>; FACES] = Default::default();
        let (mut polygon, mut spare) = (Vec::new(), Vec::new());
        for ((triangle, corners), normal) in
            mesh.triangles.iter().zip(mesh.corners()).zip(&posed.normals)
        {
            // The distance of a triangle's plane gives the cosine at every pixel of it.
            let shade = (normal.dot(corners[0]).abs() / radius).sqrt();
            let [a, b, c] = triangle.map(|index| vertex_faces[index as usize]);
            if a == b && b == c {
                lists[a].push((corners.map(|corner| on_screen(seen_through(a, corner))), shade));
                continue;
            }
            for (face, list) in lists.iter_mut().enumerate() {
                clip_to_face(
                    corners.map(|corner| seen_through(face, corner)),
                    &mut polygon,
                    &mut spare,
                );
                for pair in polygon.windows(2).skip(1) {
                    list.push(([polygon[0], pair[0], pair[1]].map(on_screen), shade));
                }
            }
        }
        let mut canvas = Canvas::new(SIDE);
        let faces = lists.map(|list| {
            canvas.draw_each(list.into_iter(), 2.0 / SIDE as f32);
            canvas.images().farthest
        });
        Self { faces, radius, unit }
    }

    /// The farthest hit along a unit vector.
    pub fn hit(&self, direction: Vec3) -> Hit {
        let face = face_of(direction);
        let [x, y, stretch] = on_screen(seen_through(face, direction)).to_array();
        let pixel =
            self.faces[face][(y as usize).min(SIDE - 1) * SIDE + (x as usize).min(SIDE - 1)];
        if !pixel.is_covered() {
            return Hit::default();
        }
        let distance = stretch / pixel.depth();
        Hit {
            distance: distance / self.unit,
            cosine: (pixel.shade().powi(2) * self.radius / distance).min(1.0),
        }
    }
}

/// Leaves in `polygon` the part of a triangle inside the pyramid |x| ≤ z, |y| ≤ z.
fn clip_to_face(triangle: [Vec3; 3], polygon: &mut Vec<Vec3>, spare: &mut Vec<Vec3>) {
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].map(|side| side + Vec3::Z);
    polygon.clear();
    if walls.iter().any(|wall| triangle.iter().all(|corner| corner.dot(*wall) <= 0.0)) {
        return;
    }
    polygon.extend(triangle);
    for wall in walls {
        std::mem::swap(polygon, spare);
        polygon.clear();
        for (&from, &to) in spare.iter().zip(spare.iter().cycle().skip(1)) {
            let (before, after) = (from.dot(wall), to.dot(wall));
            if before >= 0.0 {
                polygon.push(from);
            }
            if (before >= 0.0) != (after >= 0.0) {
                polygon.push(from.lerp(to, before / (before - after)));
            }
        }
    }
}
