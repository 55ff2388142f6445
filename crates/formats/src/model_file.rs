//! Parses a model's bytes, in a worker process where its format needs one.

use std::path::{Path, PathBuf};

use akin3d_mesh::Scene;

use crate::memory::{check_room, memory_for_instances, memory_needed};
use crate::placeholder::{misnamed, refuse_placeholders};
use crate::readers::read_here;
use crate::{Error, Format, SideFiles, worker};

/// A model's bytes and the source of its side files, not yet parsed.
pub struct ModelFile {
    /// Where it came from. The extension gives the format.
    pub path: PathBuf,
    /// The content.
    pub bytes: Vec<u8>,
    /// The folder or archive around it.
    pub side_files: Box<dyn SideFiles + Send>,
}

impl ModelFile {
    /// The scene in it.
    pub fn read(&mut self) -> Result<Scene, Error> {
        read(&self.bytes, &self.path, &mut *self.side_files)
    }
}

/// The scene in `bytes`, whose format is told by the extension of `name`.
///
/// A scene that is returned has at least one triangle with an area.
pub fn read(bytes: &[u8], name: &Path, side_files: &mut dyn SideFiles) -> Result<Scene, Error> {
    let format = Format::of(name)?;
    refuse_placeholders(bytes)?;
    let scene = worker::read(format, bytes, side_files)
        .unwrap_or_else(|| {
            check_room(memory_needed(format, bytes).saturating_sub(bytes.len() as u64))?;
            read_here(format, bytes, side_files)
        })
        .map_err(|cause| misnamed(format, bytes).unwrap_or(cause))?;
    check_room(memory_for_instances(&scene)).and(Ok(scene))
}
