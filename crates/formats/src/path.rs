//! Reading a model by its path, which may lead into an archive.

use std::path::Path;

use akin3d_mesh::Scene;

use crate::disk::{read_bytes, size_of_file};
use crate::{Error, Folder, Format, Kind, ModelFile, NoSideFiles, archive, kind_of};

impl ModelFile {
    /// The model at `path`: a file, a member such as `outer.zip!/inner.stl`, or an archive that
    /// holds only one model.
    pub fn load(path: &Path) -> Result<Self, Error> {
        if let Some(Kind::Archive(_)) = kind_of(path) {
            return archive::load_only_member(path, None);
        } else if let Some((outer, name)) = archive::split_archive_path(path) {
            return archive::load_member(&outer, &name);
        }
        size_of_file(path)?;
        if kind_of(path) != Some(Kind::Points) {
            Format::of(path)?;
        }
        let side_files = Box::new(Folder::beside(path));
        Ok(Self { path: path.into(), bytes: read_bytes(path)?, side_files })
    }

    /// The model in bytes that have a name but no folder. They may be an archive of one model.
    pub fn in_memory(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        match kind_of(path) {
            Some(Kind::Archive(_)) => archive::load_only_member(path, Some(bytes)),
            _ => Ok(Self { path: path.into(), bytes, side_files: Box::new(NoSideFiles) }),
        }
    }
}

/// The scene of the model that [`ModelFile::load`] finds at `path`.
pub fn read_path(path: &Path) -> Result<Scene, Error> {
    ModelFile::load(path)?.read()
}
