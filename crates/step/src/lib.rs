//! Reads STEP files (ISO 10303-21; AP203, AP214 and AP242) as scenes in millimetres.
//!
//! `stepmesh` parses the text, evaluates curves and surfaces, and samples edges. This crate follows
//! the product structure, collects each part's faces and meshes them one by one, so that an open
//! shell or one bad face does not cost the whole file.

mod assembly;
mod brep;
mod curve;
mod error;
mod exchange;
mod face;
mod fineness;
mod part;
mod placement;
mod product;
mod skin;
mod surface;
mod tessellated;
mod trimming;
mod units;

use std::io;
use std::path::Path;

use akin3d_mesh::Scene;

pub use error::Error;

/// Gives the bytes of a part file, by its path from the folder of the file being read.
pub type PartFiles<'a> = dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'a;

/// The parts of a STEP file, meshed and placed.
pub fn read(bytes: &[u8], part_files: &mut PartFiles) -> Result<Scene, Error> {
    assembly::read(bytes, part_files)
}
