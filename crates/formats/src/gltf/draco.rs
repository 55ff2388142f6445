//! Primitives compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use crate::{Error, limits};

/// The coordinates in the attribute with the id `position`, three a point, and the triangles.
pub(super) fn decode(packed: &[u8], position: u32) -> Result<(Vec<f32>, Vec<[u32; 3]>), Error> {
    // A regular grid takes well under a bit a triangle.
    let max = (packed.len() as u64 * limits::EXPANSION).clamp(1 << 20, limits::TRIANGLES);
    let bounds = DecodeLimits::default().with_max_faces(max).with_max_points(3 * max);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(packed).with_limits(bounds), &mut mesh)
        .map_err(|cause| Error::damaged(format!("its Draco data cannot be decoded ({cause})")))?;
    let positions = mesh.attribute_by_unique_id(position).filter(|p| p.num_components() == 3);
    let positions = positions.ok_or_else(|| Error::damaged("its Draco data has no positions"))?;
    let triangles = mesh.faces().iter().map(|face| face.map(|corner| corner.0));
    Ok((positions.read_f32s(mesh.num_points(), 3), triangles.collect()))
}
