//! Reading a model by its path, which may lead into an archive.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use akin3d_mesh::Scene;

use crate::{Error, Folder, Format, Kind, SideFiles, archive, huge_pages, kind_of, limits};

/// A model's bytes and the way to its side files, not yet parsed.
pub struct ModelFile {
    /// Where it came from. The extension gives the format.
    pub path: PathBuf,
    /// The content.
    pub bytes: Vec<u8>,
    /// The folder or archive around it.
    pub side_files: Box<dyn SideFiles + Send>,
}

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

    /// The scene in it.
    pub fn read(&mut self) -> Result<Scene, Error> {
        crate::read(&self.bytes, &self.path, &mut *self.side_files)
    }
}

/// The scene of the model that [`ModelFile::load`] finds at `path`.
pub fn read_path(path: &Path) -> Result<Scene, Error> {
    ModelFile::load(path)?.read()
}

/// The content of an ordinary file that is within the size limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let size = size_of_file(path)?;
    limits::check_bytes(size)?;
    let mut bytes = huge_pages::vec_for(size as usize);
    fs::File::open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Refuses what is not an ordinary file, since opening a pipe would wait for ever.
pub(crate) fn size_of_file(path: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    let size = metadata.is_file().then_some(metadata.len());
    size.ok_or_else(|| io::Error::other("this is not an ordinary file"))
}
