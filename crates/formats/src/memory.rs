//! How much memory reading a file takes, and whether there is that much.

use std::io::Cursor;

use akin3d_mesh::{Mesh, Placement, Scene};

use crate::archive::{Zip, unwrapped_size};
use crate::{Error, Format};

/// Roughly the most bytes in use while `bytes` are read as `format`, those bytes included.
pub fn memory_needed(format: Format, bytes: &[u8]) -> u64 {
    let size = bytes.len() as u64;
    let head = &bytes[..bytes.len().min(1 << 16)];
    let mentions = |word: &str| memchr::memmem::find(head, word.as_bytes()).is_some();
    match format {
        Format::Stl => 2 * size,
        Format::Off | Format::Obj | Format::Ply => 3 * size,
        // Their XML is streamed, and the mesh is under half as large.
        Format::ThreeMf | Format::Amf => {
            size + Zip::new(Cursor::new(bytes)).map_or(size, |zip| zip.unpacked_size()) / 2
        }
        Format::Gltf if mentions("_compression") => 40 * size,
        Format::Gltf | Format::Collada => 4 * size,
        Format::Step => 12 * unwrapped_size(bytes),
        Format::Fbx => 12 * size,
    }
}

/// Roughly the further bytes in use while a scene is described, for the parts that it repeats.
pub fn memory_for_instances(scene: &Scene) -> u64 {
    let bytes = |mesh: &Mesh| (size_of_val(&*mesh.vertices) + size_of_val(&*mesh.triangles)) as u64;
    let placed = scene.placements.iter().map(|it| bytes(&scene.parts[it.part].mesh)).sum::<u64>();
    let distinct = scene.parts.iter().map(|part| bytes(&part.mesh)).sum();
    // Descriptors work on a moved copy of the one mesh that holds every instance.
    2 * placed.saturating_sub(distinct) + (scene.placements.len() * size_of::<Placement>()) as u64
}

/// Asks the system for `bytes` and gives them back untouched, since a failure to allocate them
/// later would end the process.
pub(crate) fn check_room(bytes: u64) -> Result<(), Error> {
    const ALWAYS_THERE: u64 = 64 << 20;
    let mut probe = Vec::<u8>::new();
    let fits = bytes <= ALWAYS_THERE
        || usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(probe);
    if fits { Ok(()) } else { Err(Error::TooLarge(bytes >> 20)) }
}
