//! Writing binary STL.

use akin3d_mesh::Mesh;

/// The bytes of a binary STL file of `mesh`. Its 32-bit numbers lose digits far from zero.
pub fn write_stl(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = format!("{:80}", "Binary STL from akin3d").into_bytes();
    bytes.extend((mesh.triangles.len() as u32).to_le_bytes());
    for corners in mesh.corners() {
        let [a, b, c] = corners.map(|corner| mesh.origin + corner.as_dvec3());
        for vector in [(b - a).cross(c - a).normalize_or_zero(), a, b, c] {
            bytes.extend(vector.as_vec3().to_array().map(f32::to_le_bytes).as_flattened());
        }
        bytes.extend([0; 2]);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn a_triangle_is_its_normal_its_corners_and_an_empty_colour() {
        let corners = [dvec3(1.0, 2.0, 3.0), dvec3(5.0, 2.0, 3.0), dvec3(1.0, 4.0, 3.0)];
        let bytes = write_stl(&Mesh::from_points(&corners, vec![[0, 1, 2]]));
        let numbers = bytes[84..].as_chunks().0.iter().map(|&word| f32::from_le_bytes(word));
        assert_eq!((bytes.len(), &bytes[80..84]), (134, &[1, 0, 0, 0][..]));
        assert!(numbers.eq([0u8, 0, 1, 1, 2, 3, 5, 2, 3, 1, 4, 3].map(f32::from)));
    }
}
