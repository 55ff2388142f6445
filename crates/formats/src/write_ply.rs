//! Writing binary PLY.

use akin3d_mesh::Mesh;

/// The bytes of a binary PLY file of `mesh`, with 64-bit numbers so that nothing is lost.
pub fn write_ply(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n\
         property double x\nproperty double y\nproperty double z\n\
         element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        mesh.vertices.len(),
        mesh.triangles.len()
    )
    .into_bytes();
    bytes.reserve_exact(24 * mesh.vertices.len() + 13 * mesh.triangles.len());
    for point in mesh.points() {
        bytes.extend_from_slice(point.to_array().map(f64::to_le_bytes).as_flattened());
    }
    for triangle in &mesh.triangles {
        bytes.push(3);
        bytes.extend_from_slice(triangle.map(u32::to_le_bytes).as_flattened());
    }
    bytes
}
