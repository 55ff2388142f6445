//! Reads model files into scenes. A file gives its right shape or an [`Error`] that names the cause.

mod amf;
mod archive;
mod clutter;
mod collada;
mod decimals;
mod error;
mod fbx;
mod gltf;
mod huge_pages;
mod kind;
pub mod limits;
mod memory;
mod mtl;
mod obj;
mod off;
mod path;
mod ply;
mod polygon;
mod precision;
mod scalar;
mod side_files;
mod step;
mod stl;
mod surface;
mod text;
mod three_mf;
mod tree;
mod units;
pub mod worker;
mod write_stl;
mod xml;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use akin3d_mesh::Scene;

pub use archive::{Entry, split_archive_path, visit_archive};
pub use clutter::{QUARANTINE_FOLDER, is_clutter};
pub use error::Error;
pub use kind::{Archive, Format, Kind, kind_of};
pub use memory::memory_needed;
pub use path::{ModelFile, read_bytes, read_path};
pub use side_files::{Folder, NoSideFiles, Recording, SideFiles};
pub use write_stl::write_stl;

/// The scene in `bytes`, whose format is told by the extension of `name`.
///
/// A scene that is returned has at least one triangle with an area.
pub fn read(bytes: &[u8], name: &Path, side_files: &mut dyn SideFiles) -> Result<Scene, Error> {
    let format = Format::of(name)?;
    refuse_stand_ins(bytes)?;
    worker::read(format, bytes, side_files).unwrap_or_else(|| read_here(format, bytes, side_files))
}

/// Reads in this thread.
fn read_here(format: Format, bytes: &[u8], side_files: &mut dyn SideFiles) -> Result<Scene, Error> {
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

/// A library that panics on one file must not end a scan.
fn catch_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::damaged("it made the reader panic")))
}

/// Names what a failed download or checkout leaves under a file's name.
fn refuse_stand_ins(bytes: &[u8]) -> Result<(), Error> {
    const HEAD: usize = 512;
    let head = text::decode(&bytes[..bytes.len().min(HEAD)]).trim_start().to_ascii_lowercase();
    let markup = head.starts_with('<');
    if head.is_empty() && bytes.len() <= HEAD {
        Err(Error::Empty)
    } else if head.starts_with("version https://git-lfs") {
        Err(Error::LfsPointer)
    } else if markup && (head.contains("<!doctype html") || head.contains("<html")) {
        Err(Error::WebPage)
    } else {
        Ok(())
    }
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
