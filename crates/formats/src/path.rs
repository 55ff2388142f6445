//! Reading a model by its path, which may lead into an archive.

use std::path::Path;

use akin3d_mesh::Scene;

use crate::disk::{read_bytes, size_of_file};
use crate::{Error, Folder, Format, Kind, ModelFile, archive, kind_of};

impl ModelFile {
    /// The model at `path`: a file, a member such as `outer.zip!/inner.stl`, or an archive that
    /// holds only one model.
    pub fn load(path: &Path) -> Result<Self, Error> {
        if let Some(Kind::Archive(_)) = kind_of(path) {
            return archive::load_only_member(path);
        } else if let Some((outer, name)) = archive::split_archive_path(path) {
            return archive::load_member(&outer, &name);
        }
        size_of_file(path)?;
        Format::of(path)?;
        let side_files = Box::new(Folder::beside(path));
        Ok(Self { path: path.into(), bytes: read_bytes(path)?, side_files })
    }
}

/// The scene of the model that [`ModelFile::load`] finds at `path`.
pub fn read_path(path: &Path) -> Result<Scene, Error> {
    ModelFile::load(path)?.read()
}
