//! Chooses the reader for a format, and checks that its result has a surface.

use akin3d_mesh::Scene;

use crate::error::catch_panic;
use crate::{
    Error, Format, SideFiles, amf, collada, fbx, gltf, obj, off, ply, step, stl, three_mf,
};

/// Reads in this thread.
pub(crate) fn read_here(
    format: Format,
    bytes: &[u8],
    side_files: &mut dyn SideFiles,
) -> Result<Scene, Error> {
    let scene = catch_panic(|| match format {
        Format::Stl => stl::read(bytes),
        Format::Off => off::read(bytes),
        Format::Obj => obj::read(bytes, side_files),
        Format::Ply => ply::read(bytes),
        Format::ThreeMf => three_mf::read(bytes),
        Format::Gltf => gltf::read(bytes, side_files),
        Format::Fbx => fbx::read(bytes),
        Format::Amf => amf::read(bytes),
        Format::Collada => collada::read(bytes),
        Format::Step => step::read(bytes, side_files),
    })?;
    require_surface(scene)
}

fn require_surface(scene: Scene) -> Result<Scene, Error> {
    let has_area = scene.placements.iter().any(|placed| {
        let linear = placed.transform.matrix3;
        scene.parts[placed.part].mesh.corners().any(|corners| {
            let [a, b, c] = corners.map(|corner| linear * corner.as_dvec3());
            (b - a).cross(c - a) != glam::DVec3::ZERO
        })
    });
    match (has_area, scene.triangle_count()) {
        (true, _) => Ok(scene),
        (false, 0) if scene.partial => {
            Err(Error::NoSurface("every face has a coordinate that is NaN or infinite"))
        }
        (false, 0) => Err(Error::NoSurface("it is empty of triangles")),
        (false, _) => Err(Error::NoSurface("all its triangles have zero area")),
    }
}
